// A program beside its source, as the HTML report shows it.
#pragma once

#include "model/finding.h"
#include "source/locator.h"

typedef struct ListingInput {
    const Program *program; // NULL if there is none, which leaves the source
    Locator *locator;
    const char *root;
    const char *fixture;       // its absolute path, or NULL
    const GPtrArray *findings; // whose files are listed too; or NULL
} ListingInput;

// Compact JSON text, since a run holds thousands. Files are named relative to `root`.
//     {"description": "AMDGPU ELF",
//      "files":     [{"path", "text"}],            text is null where it cannot be had
//      "frames":    [[function, file, line, column, caller]],
//      "functions": [{"name", "rows": [[text, frame, label]]}],
//      "variables": [[name, type, [[frame, how it can be read on that line]]]]}
// `file`, `caller` and `frame` are indices, the last two -1 for none. Most rows have no label.
char *listing_new(const ListingInput *input);
