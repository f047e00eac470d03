// A pool of worker processes that stay warm from task to task. It knows nothing of the work.
// A worker that crashes or hangs fails its own task and is replaced. None outlives the parent.
#pragma once

#include <stdint.h>

#include "base/process.h"

// What a worker prints as it dies of that.
#define STACK_OVERFLOWED "the stack overflowed"

// Answers a request, in a worker. Returns false if the process is of no further use.
typedef bool (*Serve)(void *data, const char *request, GString *reply);

typedef struct Task {
    const void *tag;
    char *request; // the pool frees it
    double timeout_seconds;
    uint64_t memory_mebibytes; // on top of what the worker has; 0 for no limit
    bool needs_new_worker;
} Task;

typedef struct TaskEnd {
    const void *tag;
    double seconds;
    const GString *reply; // NULL if the worker died
    // For a worker that died.
    ProcessEnd end;
    int code;
    const char *output; // the end of what it printed during the task
} TaskEnd;

typedef struct PoolClient {
    // Gives the next task for the worker of that number, or returns false.
    bool (*next)(void *data, uint32_t worker, Task *task);
    void (*done)(void *data, const TaskEnd *end);
    void *data;
    // `done` comes before that worker's `next`. Else the worker does not wait for it.
    bool in_step;
} PoolClient;

typedef struct Pool Pool;

// Workers are forked when a task needs them, and see this process's memory as it is then. While the
// pool exists, SIGINT, SIGTERM, SIGHUP and SIGPIPE only set pool_interrupted.
Pool *pool_new(uint32_t size, Serve serve, void *data);
// Ends the workers and removes their temporary files, then raises any signal that was held back.
void pool_free(Pool *pool);

// Runs until there is no task left, or a signal comes. Fails if a worker cannot be started.
bool pool_run(Pool *pool, const PoolClient *client, GError **error);
bool pool_interrupted(void);
