// The parsers that karat has of its own, each behind a function that takes any bytes. `make fuzz`
// feeds them, and the unit tests replay what it found.
#pragma once

#include "model/program.h"

typedef struct Parser {
    const char *name;
    void (*feed)(const uint8_t *bytes, size_t size);
} Parser;

enum { PARSER_TOTAL = 9 };

extern const Parser parsers[PARSER_TOTAL];

// Reads a cubin that a line "== listing ==" and nvdisasm's text follow, so that no tool is needed.
Program *parser_read_cubin(const uint8_t *bytes, size_t size, GError **error);
