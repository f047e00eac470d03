// Follows every source line through a compile, to name the pass that took its last instruction.
#pragma once

#include "compilers/observer.h"
#include "passes/loss.h"
#include "source/locator.h"

typedef struct Blame Blame;

Blame *blame_new(void);
void blame_free(Blame *blame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blame, blame_free)
const Observer *blame_observer(Blame *blame);

// A line that had an instruction at some time.
typedef struct Followed {
    SourceLine line;
    int64_t instructions; // after the last pass
    uint32_t lost_at;     // the number of the pass that last left it with none, as dumps count
    const char *pass;     // interned; NULL if none did
    Stage stage;
    Loss loss;
} Followed;

// What is known of a physical line; NULL if it never had an instruction.
const Followed *blame_find(const Blame *blame, Locator *locator, Place line);

// The pass since which a SPIR-V module has been invalid, with the validator's words; else NULL.
const char *blame_breaker(const Blame *blame, const char **why);
