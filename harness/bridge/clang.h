// clang's driver and front end, as far as unoptimised IR.
#pragma once

#include <llvm-c/Types.h>

#include "bridge/passes.h"

#ifdef __cplusplus
extern "C" {
#endif

// What clang does before the first line of any file: the driver's answer, and its own macros and
// OpenCL's base header, parsed.
typedef struct ClangPrelude ClangPrelude;

typedef struct ClangInput {
    const char *const *arguments; // the driver's command line, NULL-terminated
    const char *folder;           // the working directory
    const char *file;             // the last of the arguments
    const char *text;             // its contents
    size_t size;
    const ClangPrelude *prelude; // made with the same arguments but for the file; or NULL
    // Called for each `#include` outside the system's headers; `depth` is 1 for one in the input.
    // Returns NULL, or why the compile must stop.
    const char *(*include)(void *data, const char *path, unsigned depth);
    // Called before clang opens a file, or asks whether it is there. The path may be relative.
    // It is NULL where clang asks the clock, or lists a folder.
    void (*look)(void *data, const char *path);
    void *data;
} ClangInput;

// Messages go to `sink`. NULL if there was an error.
// Sets `tuning` to what the command line asks of the optimiser and the back end.
LLVMModuleRef bridge_clang_compile(const ClangInput *input, LLVMContextRef context, Tuning *tuning,
                                   Sink sink);

// NULL if clang has anything to say about it.
ClangPrelude *bridge_clang_prelude(const ClangInput *input);
void bridge_clang_prelude_free(ClangPrelude *prelude);

// Writes each argument that the driver gives `clang -cc1`, and a NUL after it. Nothing if it fails.
void bridge_clang_arguments(const char *const *arguments, Sink sink);

#ifdef __cplusplus
}
#endif
