// What the matrix needs of an `.ll` or `.spvasm` module, before any compiler has read it.
#pragma once

#include "source/source.h"

ModuleHeader spirv_assembly_header(const Source *source);
ModuleHeader llvm_ir_header(const Source *source);
