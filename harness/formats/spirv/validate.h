// What the linked SPIRV-Tools says of a module.
#pragma once

#include "bridge/libspirv.h"
#include "formats/format.h"

#include "formats/spirv/module.h"

typedef enum SpirvVerdict {
    SPIRV_VALID,
    SPIRV_INVALID,
    SPIRV_TOO_NEW, // it has something that these tools do not know
} SpirvVerdict;

typedef enum SpirvRules {
    SPIRV_RULES_FINAL,
    SPIRV_RULES_HLSL, // as HLSL compiles, before it is legalised
} SpirvRules;

// Validates for an environment such as "vulkan1.2". NULL means the module's own version of SPIR-V,
// and so does a Vulkan environment for an OpenCL kernel. Unless it is valid, `why` is to g_free.
SpirvVerdict spirv_judge(GBytes *module, const char *environment, SpirvRules rules, char **why);

// Whether a message of the parser is about something that a later SPIR-V may have added.
bool spirv_message_means_newer(const char *message);

// Whether the tools know the version of SPIR-V in a module's header.
bool spirv_version_known(uint32_t version);

// Whether the validator accepts a module. If not, ERROR_INPUT has its words.
bool spirv_validate(const Artifact *artifact, GError **error);
