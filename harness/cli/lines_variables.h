// The variables that a debugger would show at the instructions that `karat lines` picked.
#pragma once

#include "base/json.h"
#include "model/program.h"

// For each variable in scope at any of `rows`, which are Cursors in order:
//     {"name", "type", "function", "line", "argument",
//      "locations": [{"storage", "detail", "first", "last"}]}
// The last two are addresses of rows. One with no location cannot be read at any of them.
json_t *variables_at(const Program *program, const GArray *rows);

// The same for a person, under the names of their functions.
void variables_append(GString *text, const json_t *variables, bool has_offsets);
