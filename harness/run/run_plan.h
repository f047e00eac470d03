// What one run has to do: its shard's cases, and the failures that need no compile.
#pragma once

#include "model/result.h"
#include "suite/plan.h"

typedef struct Request {
    const char *const *operands; // NULL-terminated, or NULL
    const char *const *targets;  // likewise
    const char *filter;   // Bazel's: operands, between commas, that narrow the others; or NULL
    GHashTable *fixtures; // if not NULL, only the fixtures with these names
    bool only_failed;
    bool with_stale;
    Shard shard;
} Request;

typedef struct RunPlan {
    Plan *suite;         // the selection before sharding; it owns the cases
    GPtrArray *cases;    // of Case
    GPtrArray *failures; // of CaseResult: fixtures at fault and stale goldens
    bool whole;          // it is the whole suite
    Shard shard;
    size_t selected; // before sharding
    char *selection; // a hash of those ids
} RunPlan;

// An empty selection is ERROR_INPUT. An empty shard of one that is not empty is no error.
RunPlan *run_plan_new(const Config *config, const Request *request, GError **error);
void run_plan_free(RunPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunPlan, run_plan_free)
