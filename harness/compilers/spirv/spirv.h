// The compilers that end in spirv-opt.
#pragma once

#include "compilers/compilation.h"

extern const Compiler glsl_compiler, hlsl_compiler, spirv_assembly_compiler;

// Such as "12.0.0" and "2023.1".
const char *glslang_version(void);
const char *spirv_tools_version(void);
