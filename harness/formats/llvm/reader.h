// The parts of the LLVM reader. LLVM parses and verifies a module; its code is then read from
// one print of it, since printing instructions one by one takes quadratic time.
#pragma once

#include <llvm-c/Core.h>

#include "formats/symbols.h"

// Adds the preamble and the functions of a printed module. They have no frames yet.
void llvm_read_code(Program *program, const GPtrArray *lines, GHashTable *symbols);

// Adds to the program's `debug.others`.
void llvm_read_other_debug_fields(Program *program, const GPtrArray *lines);

// The OpClass bits of an instruction's text, from its opcode on. `callee` may be NULL.
uint32_t llvm_ops(const char *opcode, const char *text, const char *callee);

// Adds each function and variable of the module to `symbols`, and each kernel to `kernels`.
void llvm_read_kernels(LLVMModuleRef module, GHashTable *symbols, GPtrArray *kernels);

void llvm_read_arguments(LLVMValueRef function, Kernel *kernel);

// An array of the operands of the function's metadata of that kind; empty if it has none.
GPtrArray *llvm_function_metadata(LLVMValueRef function, const char *kind);

enum { ADDRESS_SPACE_SHARED = 3 };
