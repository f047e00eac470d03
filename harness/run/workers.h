// Worker processes that compile cases. A crash or a hang fails one case, and no other.
#pragma once

#include "run/batch.h"

typedef struct WorkerOptions {
    uint32_t count;
    double timeout_seconds;   // in place of each case's own; 0 leaves that
    int64_t memory_mebibytes; // likewise, with -1
    uint32_t repeats;         // further compiles of each case, which get their own time
    bool may_stop;            // a worker takes no case until `done` has seen its last one
    bool may_batch;           // the work for several small cases may take turns
    CaseWork job;
} WorkerOptions;

typedef struct CaseEnd {
    const Case *test;
    double seconds;
    const json_t *reply; // what `work` returned; NULL if it did not
    GPtrArray *findings; // then why: a crash or a timeout
} CaseEnd;

typedef struct Workers Workers;

Workers *workers_new(const Config *config, const WorkerOptions *options);
// Ends the processes, then raises any signal that was held back while they ran.
void workers_free(Workers *workers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workers, workers_free)

// Calls `done` for each of the Cases as it ends, and starts no more once that returns false.
bool workers_run(Workers *workers, const GPtrArray *cases,
                 bool (*done)(void *data, const CaseEnd *end), void *data, GError **error);
