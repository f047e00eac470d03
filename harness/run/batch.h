// The cases that a worker gets in one task: how they are asked for, run and answered. Several take
// turns; see base/turns.h.
#pragma once

#include "suite/fixture.h"

enum {
    // No turn starts later than this in a batch.
    BATCH_SECONDS = 1,
};

// What a worker does for the parent. `forget` says that files may have changed, and may be NULL.
typedef struct CaseWork {
    json_t *(*work)(void *data, const Case *test);
    void (*forget)(void *data);
    void *data;
} CaseWork;

// A worker's state. It reads fixtures itself, since it outlives the plan that it was forked with.
typedef struct BatchServer {
    const Config *config;
    CaseWork job;
    uint32_t round;   // of its last task
    Fixture *fixture; // of its last case
} BatchServer;

// Files may change between one round and the next. A case that uses up its time ends the worker
// with SIGALRM before it can put anything in the cache, even while the parent is stopped.
char *batch_request(uint32_t round, double case_seconds, const GPtrArray *cases);
// A pool's Serve, for a BatchServer.
bool batch_serve(void *server, const char *request, GString *reply);

typedef struct BatchAnswer {
    bool is_done; // if not, the case must be run again
    double seconds;
    const json_t *value; // what `work` returned; NULL if the fixture no longer has the case
} BatchAnswer;

// It borrows from the reply.
BatchAnswer batch_answer(const json_t *reply, size_t index);
// From what a worker printed before it died in a batch of several: whose turn it was, or -1. Leaves
// `output` at what was printed in that turn.
int batch_last_turn(const char **output);
