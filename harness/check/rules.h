// Rules find faults in debug info with no expectation written.
#pragma once

#include "model/finding.h"
#include "source/locator.h"

typedef enum DebugWanted {
    DEBUG_WANTED,
    DEBUG_UNWANTED,
} DebugWanted;

typedef struct RuleInput {
    const Program *program;
    Locator *locator;
    const char *path; // where a finding with no line of its own is reported
    DebugWanted debug;
    bool wants_variables; // `debug: full`, in a form of debug info that can have them
    bool unoptimized;
    const GPtrArray *includes; // absolute paths of what the compile included; NULL if unknown
    const GPtrArray *defines;  // the compile's NAME or NAME=VALUE; NULL if unknown
    const Program *undebugged; // the same case at `debug: none`, or NULL
} RuleInput;

// Adds the findings of every rule but `unstable`, in an order that comments do not change. One
// fault gives one finding, however many instructions show it.
void rules_run(const RuleInput *input, GPtrArray *findings);
