// A case's differences, taken apart into what other cases may have too.
#pragma once

#include "model/result.h"

typedef struct Edit {
    char *text; // the same in each case that has it: "code: + OpDecorate _ NonWritable"
    const Difference *difference;
    const char *hunk; // the first in its diff that shows it, or NULL if there is no diff
} Edit;

// An array of Edit, each text once. It is empty only if no difference fails the case.
GArray *case_edits(const CaseResult *result);
