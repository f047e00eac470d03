// glslang's C API has no include callback or entry point in old releases, and misfiles the lines
// after an `#include` in new ones. Its C++ API is right in both.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "bridge/sink.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum GlslangSwitch {
    GLSLANG_HLSL = 1 << 0,
    GLSLANG_DEBUG = 1 << 1,        // OpLine, with the source text
    GLSLANG_NON_SEMANTIC = 1 << 2, // with GLSLANG_DEBUG
    GLSLANG_MAP_BINDINGS = 1 << 3,
    GLSLANG_16_BIT_TYPES = 1 << 4,
    GLSLANG_KEEP_UNCALLED = 1 << 5,
    GLSLANG_RELAXED = 1 << 6,
    GLSLANG_NO_WARNINGS = 1 << 7,
    GLSLANG_MAP_LOCATIONS = 1 << 8,
} GlslangSwitch;

typedef struct GlslangFile {
    const char *name; // NULL if there is no such file; `text` then says why
    const char *text;
} GlslangFile;

typedef struct GlslangInput {
    GlslangFile file;
    const char *preamble;
    const char *stage; // by its extension: "frag"
    const char *entry;
    uint32_t vulkan_minor;
    uint32_t spirv_minor;
    uint32_t switches; // GlslangSwitch bits
    // `includer` is NULL for `#include <name>`. The result must last until the compile ends.
    GlslangFile (*include)(void *data, const char *name, const char *includer, size_t depth);
    void *data;
} GlslangInput;

// Compiles a shader, without optimising or validating it.
bool bridge_glslang_compile(const GlslangInput *input, Sink module, Sink log);

#ifdef __cplusplus
}
#endif
