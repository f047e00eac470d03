// The integer expressions of `#if` and `#line`, after macros_expand.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Value {
    bool known;
    int64_t number;
} Value;

// Reads an expression, and leaves `text` at what follows it. What cannot be read is unknown.
Value expression_read(const char **text);
