// SPIRV-Tools' optimiser, which has no C API in old releases, and its validator, which can throw.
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

// Whether the module is valid. `why` gets the validator's last message, or what it threw.
bool bridge_spirv_validate(spv_const_context context, spv_const_validator_options options,
                           spv_const_binary binary, Sink why);

#ifdef __cplusplus
}
#endif
