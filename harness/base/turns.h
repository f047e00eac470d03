// Pieces of work that take turns on one thread, each on a stack of its own. A stage of a compiler
// is more code than a processor's caches hold beside the next, so small cases are much faster when
// each stage runs for several in a row.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { MOST_TURN_TAKERS = 16 };

typedef struct Turns {
    size_t count; // at most MOST_TURN_TAKERS
    void (*work)(void *data, size_t index);
    // Before each turn, with the time of its earlier ones. False ends them all.
    bool (*may_take)(void *data, size_t index, gint64 microseconds);
    void *data;
} Turns;

// False if the caller's own stack is the smaller, so that work could end in a turn and not alone.
bool turns_are_fair(void);

// Runs the work for each index; a single one runs on the caller's stack. `microseconds` gets the
// time of each, or -1 if it did not end. Returns false if one was left half done: what it holds is
// lost, and the process should end.
bool turns_run(const Turns *turns, gint64 *microseconds);

// Lets the others have a turn, if there are any. They may change whatever is static, so the caller
// must hold nothing that is borrowed from there, and be in no call from a library.
void turn_pass(void);

// Whether a fault at this address means that the stack of the present turn is used up.
bool turn_overflowed(const void *address);
