// From a command's operand to the cases that it means.
#pragma once

#include "suite/plan.h"

// Adds `--compiler`, which pick_config applies.
void pick_add_options(GOptionContext *context);

// The suite of the working directory.
Config *pick_config(GError **error);

// ERROR_INPUT with the faults of the selected fixtures, if they have any.
bool pick_refuse_broken(const Plan *plan, GError **error);

typedef struct Pick {
    Config *config;
    Plan *plan;
    const GPtrArray *cases; // of Case, at least one; case_settings gives each one's Settings
} Pick;

// The cases of a fixture, a case id or a glob, as `run` selects them. `target` is the value of
// `--target`, or NULL. No case, or a fixture with a fault, is ERROR_INPUT.
Pick *pick_cases(const char *operand, const char *target, GError **error);
void pick_free(Pick *pick);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pick, pick_free)
