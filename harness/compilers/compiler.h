// The Compiler table. Each built-in compiler is a file in a folder here and one row of
// `builtin_compilers`; a suite adds its own through external/.
#pragma once

#include "compilers/compilation.h"

// The built-in compiler of that name, or NULL. `name` may be NULL.
const Compiler *compiler_builtin(const char *name);

bool compiler_reaches(const Compiler *compiler, const Target *target);

// Whether an LLVM back end follows it, so that its cases have `ir`.
bool compiler_has_ir(const Compiler *compiler);

// Runs the compiler of the settings, in this process. Never fails: see the result's `findings`.
Compiled *compile(Compilation compilation);

// Whether the case must have a process in which nothing was compiled before.
bool compile_needs_new_process(const Settings *settings);

bool compile_forks(const Settings *settings);

// Whether the case has changed this process for good. That is also so once LLVM has given up with a
// fatal error, which leaves its memory behind.
bool compile_spoiled_process(const Settings *settings);

// A library that karat is linked with.
typedef struct LinkedTool {
    const char *name;             // as in the tag `llvm-22`, and in TOOLCHAIN
    const char *(*version)(void); // such as "22.1.8"
    bool is_recorded;             // in TOOLCHAIN
} LinkedTool;

// Up to one with no name.
extern const LinkedTool linked_tools[];
