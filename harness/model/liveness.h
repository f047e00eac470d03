// Where a program's variables can be read: their ranges, set against their scopes' instructions.
// A Liveness borrows its program.
#pragma once

#include "model/program.h"

typedef struct Liveness Liveness;

// Takes time in proportion to the instructions and scopes.
Liveness *liveness_new(const Program *program);
void liveness_free(Liveness *liveness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Liveness, liveness_free)

// Instructions of a variable's scope that are on one line, and alike in how it can be read.
typedef struct Stretch {
    // In the variable's own function: code that is inlined there counts as the call's line. NULL
    // for instructions with no line.
    const Frame *frame;
    const LiveRange *range; // NULL where it is optimised out
} Stretch;

// The Stretches of a variable, in the order of the code. A global has none.
GArray *liveness_stretches(const Liveness *liveness, const Variable *variable);

// The one range that a variable has in the whole of its scope, or NULL.
const LiveRange *liveness_constant_range(const Liveness *liveness, const Variable *variable);

// Adds the instructions of the variable's scope in those functions (a set), and the ones among them
// at which it has a location.
void liveness_count(const Liveness *liveness, const Variable *variable, GHashTable *functions,
                    uint64_t *in_scope, uint64_t *located);

// "register VGPR3", "constant 2", "optimised out" for NULL.
char *live_range_text(const LiveRange *range);
