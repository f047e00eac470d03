// The findings of a run, with those that many cases share as one.
#pragma once

#include "model/result.h"

// Borrows from the run.
typedef struct SharedFinding {
    const Finding *finding;
    const CaseResult *first; // the first case that has it
    const CaseResult *last;
    size_t cases;
} SharedFinding;

typedef bool (*FindingFilter)(const CaseResult *result, const Finding *finding);

// An array of SharedFinding, in the order of the cases. Two findings are the same if their check,
// place and first line are.
GPtrArray *run_shared_findings(const RunResult *run, FindingFilter wanted);
