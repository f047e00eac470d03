// The pool, put to work on cases.
#pragma once

#include "suite/fixture.h"

typedef struct CrewOptions {
    uint32_t workers;
    double timeout_seconds;   // in place of each case's own; 0 leaves that
    int64_t memory_mebibytes; // likewise, with -1
    uint32_t repeats;         // further compiles of each case, which get their own time
    bool may_stop;            // a worker takes no case until `done` has seen its last one
    // These run in a worker. `forget` says that files may have changed, and may be NULL.
    json_t *(*work)(void *data, const Case *test);
    void (*forget)(void *data);
    void *data;
} CrewOptions;

typedef struct CaseEnd {
    const Case *test;
    double seconds;
    const json_t *reply; // what `work` returned; NULL if it did not
    GPtrArray *findings; // then why: a crash or a timeout
} CaseEnd;

typedef struct Crew Crew;

Crew *crew_new(const Config *config, const CrewOptions *options);
// As pool_free.
void crew_free(Crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crew, crew_free)

// Calls `done` for each of the Cases as it ends, and starts no more once that returns false.
bool crew_run(Crew *crew, const GPtrArray *cases, bool (*done)(void *data, const CaseEnd *end),
              void *data, GError **error);
