// The compilers that end in LLVM's optimiser and back ends.
#pragma once

#include "compilers/compilation.h"

extern const Compiler opencl_compiler, llvm_ir_compiler;

// Compiles LLVM text or bitcode, from the file `name`, as an `.ll` fixture is compiled.
bool llvm_ir_adopt(Compilation *compilation, GBytes *ir, const char *name);

// Whether a fatal error has left this process unfit for another compile.
bool llvm_gave_up(void);

// Such as "22.1.8".
const char *llvm_version(void);
