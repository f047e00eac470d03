// Whether a module is valid, as far as the validator at hand can tell.
#pragma once

#include "formats/format.h"
#include "formats/spirv/validator.h"

typedef struct SpirvQuestion {
    // Such as "vulkan1.2". With NULL, a shader gets the rules of the latest Vulkan. An OpenCL
    // kernel always gets those of its own version of SPIR-V.
    const char *environment;
    bool before_legalising;
    bool uses_installed_tools;
} SpirvQuestion;

typedef struct SpirvVerdict {
    char *invalid;         // why, or NULL
    char *unvalidated;     // why there is no telling, or NULL
    const char *validator; // the one that judged it, if that is not the linked one
    uint32_t needs;        // the SpirvAllowance bits without which it would be invalid
} SpirvVerdict;

SpirvVerdict spirv_judge(const SpirvModule *module, SpirvQuestion question);
// The same for bytes that may be no module at all.
SpirvVerdict spirv_judge_bytes(GBytes *bytes, SpirvQuestion question);
void spirv_verdict_clear(SpirvVerdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpirvVerdict, spirv_verdict_clear)

// Adds Vulkan's name for each feature that a verdict needs.
void spirv_add_needed_features(const SpirvVerdict *verdict, GPtrArray *names);

// Whether the validator accepts a module. If not, ERROR_INPUT has its words.
bool spirv_validate(const Artifact *artifact, GError **error);
