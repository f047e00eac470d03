// What the compilers ask of a module in memory.
#pragma once

#include <llvm-c/Types.h>

#include "model/program.h"

// The Kernels of a module, without the cost of reading its instructions.
GPtrArray *llvm_kernels(LLVMModuleRef module);

// By its calling convention or, on a CPU, by OpenCL's metadata. The function that clang moves a
// kernel's body into is not one.
bool llvm_is_kernel(LLVMValueRef function);

// Turns debug metadata into a program's files and frames, each once.
typedef struct Metadata Metadata;
Metadata *metadata_new(Program *program);
void metadata_free(Metadata *metadata);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Metadata, metadata_free)

// The frame of a DILocation, or NULL for anything else. `in_kernel` leaves out the frame of the
// wrapper that clang puts around a kernel's body.
const Frame *metadata_frame(Metadata *metadata, LLVMMetadataRef location, bool in_kernel);
