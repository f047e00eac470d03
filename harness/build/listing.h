// A program beside its source, as the HTML report shows it.
#pragma once

#include "source/locator.h"

// Compact JSON text, since a run holds thousands. Files are named relative to `root`.
//     {"description": "AMDGPU ELF",
//      "files":     [{"path", "text"}],            text is null where it cannot be had
//      "frames":    [[function, file, line, column, caller]],
//      "functions": [{"name", "rows": [[text, frame, label]]}]}
// `file`, `caller` and `frame` are indices, the last two -1 for none. Most rows have no label.
char *listing_new(const Program *program, Locator *locator, const char *root);
