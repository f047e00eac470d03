// What the compilers ask of a module in memory.
#pragma once

#include <glib.h>
#include <llvm-c/Types.h>

// The Kernels of a module, without the cost of reading its instructions.
GPtrArray *llvm_kernels(LLVMModuleRef module);
