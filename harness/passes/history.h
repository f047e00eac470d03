// The code as each pass leaves it, one function at a time.
#pragma once

#include "compilers/observer.h"

typedef struct History History;

History *history_new(bool with_variables);
void history_free(History *history);

typedef struct FunctionChange {
    const Function *before; // NULL for a new function
    const Function *after;  // NULL for one that is gone
} FunctionChange;

// What one pass did. It lasts until the next.
typedef struct Step {
    GArray *changes;        // a FunctionChange for each function whose text or lines differ
    const Program *program; // what was read: the module, or the pass's one function; or NULL
    const char *preamble_before;
    const char *preamble_after;
    bool selects_instructions; // IR has become machine code
} Step;

const Step *history_advance(History *history, const PassEvent *event);
bool step_changed_anything(const Step *step);

// The code after a pass as its own tools print it, and the file extension for that. A pass over one
// function shows that function. NULL if the event has no code.
GBytes *pass_event_text(const PassEvent *event, const char **extension);
