// What a worker and its parent share. Private to this folder.
#pragma once

#include <sys/types.h>

#include "pool/pool.h"

// Stands before each request and reply.
typedef struct Header {
    uint64_t size;
    uint64_t memory_mebibytes; // of a request
    uint64_t retires;          // of a reply
} Header;

// Both are false if the other side has gone.
bool message_send(int channel, Header header, const char *text);
bool message_receive(int channel, Header *header, GString *text);

typedef struct WorkerStart {
    pid_t parent;
    int channel;
    int output;
    const char *temporary; // its TMPDIR
    Serve serve;
    void *data;
} WorkerStart;

// The life of a worker, from just after the fork.
_Noreturn void worker_main(const WorkerStart *start);
