// A module without what the linked validator cannot know, so that it can judge the rest.
#pragma once

#include "formats/spirv/module.h"

typedef struct SpirvRest {
    GBytes *module; // NULL if the module is corrupt
    // The first unknown capability or extension, which may change any rule: "capability 6022". NULL
    // if all that was set aside has no meaning to a driver.
    char *unknown;
} SpirvRest;

// With `all_debug_info`, debug info of a version that the validator knows is set aside too.
SpirvRest spirv_set_aside(const SpirvModule *module, bool all_debug_info);
void spirv_rest_clear(SpirvRest *rest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpirvRest, spirv_rest_clear)
