// Failures, grouped by cause: changes that are the same but for names and places, equal errors, a
// deleted fixture's goldens. A case may have several causes, and every failed case has one.
#pragma once

#include "model/result.h"

// It borrows from the results.
typedef struct Cause {
    char *summary;    // one line
    GPtrArray *cases; // of CaseResult, in the order given
    CaseResult *example;
    const Finding *finding; // the example's, for an error; else NULL
    GPtrArray *edits;       // for a change, the text of each Edit; else empty
} Cause;

// The Causes of those CaseResults that failed, the largest first.
GPtrArray *causes_find(const GPtrArray *results);

// Differences of the example that show the change: a hunk for each of its edits, or all hunks if
// the example has no other change. They have no `actual`.
GPtrArray *cause_excerpts(const Cause *cause);

// [{"summary", "cases": [id], "example": id}], and `with_excerpts` each one's "differences".
json_t *causes_to_json(const GPtrArray *causes, bool with_excerpts);
