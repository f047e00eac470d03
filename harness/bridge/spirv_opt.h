// SPIRV-Tools' optimiser, which has no C API in old releases.
#pragma once

#include "bridge/libspirv.h"
#include <stdbool.h>

#include "bridge/sink.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SpirvOptimiser {
    spv_target_env environment;
    const char *const *flags; // passes as spirv-opt takes them, NULL-terminated
    bool preserve_bindings;
    Sink log;
} SpirvOptimiser;

// Writes the name of each pass that the flags stand for, one a line. False for an unknown flag.
bool bridge_spirv_pass_names(const SpirvOptimiser *optimiser, Sink names);
// Does not validate.
bool bridge_spirv_optimise(const SpirvOptimiser *optimiser, const uint32_t *words, size_t count,
                           Sink output);

#ifdef __cplusplus
}
#endif
