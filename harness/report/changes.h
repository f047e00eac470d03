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

// More is better for a coverage, and less for every other figure.
bool figure_is_worse(const char *figure, long long before, long long after);

// A line for each kernel, "name: vgprs 24 -> 40, scratch 0 -> 128"; "" if no figure moved.
char *case_moved_text(const CaseResult *result);

// NULL unless goldens differ and so do the tools that wrote them. Otherwise:
//     {"tools":   [{"tool", "before", "after"}],
//      "changes": [{"change", "cases": [id]}],
//      "figures": [{"figure", "before", "after", "kernels", "helped", "hurt"}],
//      "helped", "hurt",
//      "worst":   [{"id", "kernel", "figure", "before", "after"}]}
// Each figure is summed over the "kernels" in which it moved and has a bound; a coverage is their
// mean. A case is hurt if any figure got worse, else helped if any moved. `worst` has at most five.
json_t *run_upgrade(const RunResult *run);
