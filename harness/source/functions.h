// The functions that a source defines, as far as its tokens show them.
#pragma once

#include "source/tokens.h"

// Each is the index of a token of the code.
typedef struct Definition {
    uint32_t first;
    uint32_t name;
    uint32_t last;
} Definition;

// The Definitions in order. A function within a function is a part of that.
GArray *definitions_find(const Source *source, const GArray *code);

// Whether it has a parameter or a local variable.
bool definition_has_variables(const Source *source, const GArray *code, Definition definition);

// "sum" of "tiles::sum<float>". NULL for "sum<float>::operator()", which is not `sum` itself.
char *name_as_spelt(const char *name);
