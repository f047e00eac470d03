// The parsers that karat has of its own, each behind a function that takes any bytes. `make fuzz`
// feeds them, and the unit tests replay what it found.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Parser {
    const char *name;
    void (*feed)(const uint8_t *bytes, size_t size);
} Parser;

enum { PARSER_TOTAL = 7 };

extern const Parser parsers[PARSER_TOTAL];
