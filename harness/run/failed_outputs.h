// The real outputs of failed cases, kept for upload: `actual/`, laid out like the golden folder,
// and `accept.patch`, which `git apply` takes.
#pragma once

#include "golden/digest.h"
#include "model/result.h"
#include "suite/config.h"

typedef struct FailedOutputs {
    const Config *config;
    char *folder; // absolute
    DigestEdits *digests;
    bool used;
    GError *error; // the first
} FailedOutputs;

// Takes over `folder`, and removes what an earlier run left there.
void failed_outputs_start(FailedOutputs *outputs, const Config *config, char *folder);
// Writes a result's outputs and frees them.
void failed_outputs_add(FailedOutputs *outputs, CaseResult *result);
// Writes the patch for all that `update --prune` would do, and tells the run where the folder is.
// `toolchain` is the new record, or NULL. False if anything could not be written.
bool failed_outputs_finish(FailedOutputs *outputs, RunResult *run, const char *toolchain,
                           GError **error);
void failed_outputs_clear(FailedOutputs *outputs);
