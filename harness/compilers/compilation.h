// One case on its way through a compiler, and what all compilers share. No result depends on what
// was compiled before.
#pragma once

#include "bridge/sink.h"
#include "compilers/observer.h"
#include "directive/settings.h"

typedef struct Compilation {
    const Settings *settings;
    const Observer *observer; // may be NULL
    bool wants_ir;
    bool wants_assembly;
    bool wants_module;
    bool only_assembly; // no artifact is wanted
    // Asked before a back end runs, so that a device can refuse a kernel before the back end fails
    // on it in its own words. If it says no, the compile ends there with no finding. May be NULL.
    bool (*admits)(GPtrArray *kernels, const Settings *settings);
    Compiled *compiled; // what the compiler fills in
} Compilation;

typedef struct Compiler {
    const char *name;
    const Format *output;                      // NULL for that of the case's target
    bool (*compile)(Compilation *compilation); // returns whether it made the artifact
    bool lists_includes;                       // it knows every file that a compile included
    bool keeps_triple; // a module that names a target is compiled for no other, unless asked
    // Whether the case changes the process for good, as `-mllvm` does. May be NULL.
    bool (*sets_options)(const Settings *settings);
    // Whether a step of it runs in a copy of the process. May be NULL.
    bool (*forks)(const Settings *settings);
    // A line for TOOLCHAIN, from a command run in `root`; a failure is ERROR_MACHINE. It is NULL
    // for the built-in compilers, whose versions are those of `linked_tools`.
    char *(*version)(const struct Compiler *compiler, const char *root, GError **error);
    const struct ExternalCompiler *external; // NULL for a built-in one
} Compiler;

// Adds a CHECK_COMPILE error, and returns false. It stands at the first error in the logs that
// reads "file:line[:column]: error: …" or "ERROR: file:line: …", else at the fixture; a relative
// file is under the suite's root. Its first line is `summary`, or if that is NULL the first error's
// words. The whole log follows.
bool compilation_fail(Compilation *compilation, const char *summary);

// How a tool is given a file or folder: from the suite's root, so that no output has the root.
char *compile_path(const Settings *settings, const char *path);
// The refusal of an include past MAX_INCLUDE_DEPTH.
char *compile_too_deep(const char *name);
Sink sink_into(GString *string);
