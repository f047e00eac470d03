// Checking a plan's cases on warm workers, as often as asked.
#pragma once

#include "check/checker.h"
#include "report/terminal.h"
#include "run/run_plan.h"
#include "run/workers.h"

typedef struct SessionOptions {
    uint32_t jobs;
    int64_t memory_mebibytes; // -1 leaves each case's own
    uint64_t cache_mebibytes; // 0 for no cache
    bool fail_fast;
    uint32_t channels;
    CheckOptions check;
} SessionOptions;

typedef struct Session {
    const Config *config;
    SessionOptions options;
    Terminal *terminal;
    Checker checker; // used in the workers
    Workers *workers;
    // If not NULL, gets the watched_files of each case: id -> GStrv.
    GHashTable *dependencies;
} Session;

Session *session_new(const Config *config, const SessionOptions *options, Terminal *terminal);
// As workers_free.
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

// Sees each result before it joins the run, and may change it. An error ends the run.
typedef bool (*ResultHook)(void *data, CaseResult *result, GError **error);

// Takes the plan's failures over. With an error there may still be a result, of what did run.
RunResult *session_run(Session *session, RunPlan *plan, ResultHook hook, void *data,
                       GError **error);
