// One run of SPIRV-Tools' validator: the linked one, or a newer `spirv-val` on the PATH.
#pragma once

#include "formats/spirv/module.h"

// What a run allows beyond the environment's own rules. All but the last are features of Vulkan.
typedef enum SpirvAllowance {
    SPIRV_UNIFORM_STANDARD_LAYOUT = 1 << 0,
    SPIRV_WORKGROUP_SCALAR_LAYOUT = 1 << 1,
    SPIRV_SCALAR_LAYOUT = 1 << 2,
    SPIRV_LOCAL_SIZE_ID = 1 << 3,
    SPIRV_BEFORE_LEGALISING = 1 << 4, // as HLSL compiles
} SpirvAllowance;

typedef struct SpirvValidator {
    const char *program;       // NULL for the linked one
    const char *name;          // for messages: "spirv-val 2026.4"
    const char *latest_vulkan; // as an environment
} SpirvValidator;

const SpirvValidator *spirv_linked_validator(void);
// NULL unless the PATH has one that is newer than the linked one.
const SpirvValidator *spirv_installed_validator(void);

typedef struct SpirvValidation {
    const SpirvValidator *validator;
    const char *environment; // as `--target-env` takes it
    uint32_t allowed;        // SpirvAllowance bits
} SpirvValidation;

// Why the module is invalid, to g_free. A validator that throws, crashes or hangs has rejected it.
// NULL if it is valid, or with ERROR_MACHINE if the validator cannot be run. Its words are aligned.
char *spirv_validator_run(const SpirvValidation *validation, GBytes *module, GError **error);

// What the linked tools know.
bool spirv_environment_known(const char *environment);
bool spirv_version_known(uint32_t header_word);
bool spirv_extension_known(const SpirvRecord *extension);

// Whether a message of the parser is about something that a later SPIR-V may have added.
bool spirv_message_means_newer(const char *message);
