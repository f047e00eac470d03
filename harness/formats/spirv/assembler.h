// SPIR-V assembly, through SPIRV-Tools' assembler.
#pragma once

#include <stdint.h>

#include "base/error.h"

#define SPIRV_ASSEMBLY_LINE "^[ \\t]*OpCapability[ \\t]"

// The module has the version that the text states, or else the latest of `environment`, which may
// be NULL. A fault is ERROR_INPUT: "LINE:COLUMN: error: why".
GBytes *spirv_assemble(const char *text, const char *environment, GError **error);

// The bytes themselves, unless they are assembly.
GBytes *spirv_binary_of(GBytes *bytes, const char *environment, GError **error);
