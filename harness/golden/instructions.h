// Whether a program still has the instructions of a golden that an earlier format printed.
#pragma once

#include "model/program.h"

// `old` and `fresh` are two `code` or two `ir` texts. `program` is what `fresh` was printed from,
// or NULL for `ir`. They must have the same instructions and labels, up to a consistent renaming,
// and `fresh` must have each constant and decoration of `old`. It may have more of those, and any
// directives. Returns NULL if that holds; else the first line that differs, as "-OLD\n+FRESH".
char *instructions_first_change(const char *old, const char *fresh, const Program *program);
