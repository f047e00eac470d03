// What the matrix needs of an `.ll` or `.spvasm` module, before any compiler has read it.
#pragma once

#include "source/source.h"

// The minor version in a first comment such as "; Version: 1.3", or -1.
int spirv_assembly_version(const char *text);

ModuleHeader spirv_assembly_header(const Source *source);
ModuleHeader llvm_ir_header(const Source *source);
