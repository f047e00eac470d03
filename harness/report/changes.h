// What a run's golden differences add up to, for every reporter that sums them up.
#pragma once

#include "model/result.h"

// The weightiest thing that differs from a case's goldens.
typedef enum Change {
    CHANGE_CODE,  // `code` or `interface`
    CHANGE_OTHER, // `ir`, `log` or `passes`
    CHANGE_LINES,
    CHANGE_FINDINGS,
    CHANGE_NONE,
} Change;

// Indexed by Change, without CHANGE_NONE: "code", "only lines".
extern const char *const change_names[];

Change case_change(const CaseResult *result);

// A line for each kernel, "name: vgprs 24 -> 40, scratch 0 -> 128"; "" if no figure moved.
char *case_moved_text(const CaseResult *result);

// NULL unless goldens differ and so do the tools that wrote them. Otherwise:
//     {"tools":   [{"tool", "before", "after"}],
//      "changes": [{"change", "cases": [id]}],
//      "figures": [{"figure", "before", "after", "helped", "hurt"}],
//      "helped", "hurt",
//      "worst":   [{"id", "kernel", "figure", "before", "after"}]}
// Figures are summed over the kernels in which they moved; less is better for each. A case is hurt
// if any figure rose, and helped if some fell and none rose. `worst` has at most five cases.
json_t *run_upgrade(const RunResult *run);
