// The compilers that end in spirv-opt.
#pragma once

#include "compilers/compilation.h"

extern const Compiler glsl_compiler, hlsl_compiler, spirv_assembly_compiler;

// Replaces a module with one in which the constants that `specialize:` and `cube-dim` set are
// fixed. Bytes that are no module stay as they are. False, with a finding, for a bad name or value.
bool spirv_specialise(Compilation *compilation, GBytes **bytes);

// Such as "12.0.0" and "2023.1".
const char *glslang_version(void);
const char *spirv_tools_version(void);
