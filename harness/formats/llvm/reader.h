// The parts of the LLVM reader. LLVM parses and verifies a module; the program is then read from
// one print of it, since printing instructions one by one takes quadratic time.
#pragma once

#include <llvm-c/Core.h>

#include "formats/symbols.h"

// The debug info in a printed module.
typedef struct Metadata Metadata;

// Takes the lines "!N = …" from `lines`, which must outlive it, and adds the files and the
// declarations to the program.
Metadata *metadata_read(Program *program, const GPtrArray *lines);
void metadata_free(Metadata *metadata);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Metadata, metadata_free)

// The frame of location !`node`, or NULL if that is not a location.
const Frame *metadata_frame(Metadata *metadata, uint32_t node, bool in_kernel);

// Adds the preamble and the functions of a printed module.
void llvm_read_code(Program *program, const GPtrArray *lines, Metadata *metadata,
                    GHashTable *symbols);

// The OpClass bits of an instruction's text, from its opcode on. `callee` may be NULL.
uint32_t llvm_ops(const char *opcode, const char *text, const char *callee);

// Adds each function and variable of the module to `symbols`, and each kernel to `kernels`.
void llvm_read_kernels(LLVMModuleRef module, GHashTable *symbols, GPtrArray *kernels);

void llvm_read_arguments(LLVMValueRef function, Kernel *kernel);

// An array of the operands of the function's metadata of that kind; empty if it has none.
GPtrArray *llvm_function_metadata(LLVMValueRef function, const char *kind);

enum { ADDRESS_SPACE_SHARED = 3 };
