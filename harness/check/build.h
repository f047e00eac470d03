// One case, compiled in this process and read back.
#pragma once

#include "artifact/locator.h"
#include "check/interface.h"
#include "passes/trace.h"
#include "suite/fixture.h"

typedef struct BuildOptions {
    // Bits (1 << OutputKind). `ir` and `passes` cost time, and are made only if they are here.
    uint32_t kinds;
    const char *dump_dir; // or NULL
    bool time_passes;
    bool full_debug;          // compile at `debug: full`, whatever the case says
    double timeout_seconds;   // in place of the case's own; 0 leaves that
    const Observer *observer; // in place of the dump, the times and `passes`; or NULL
} BuildOptions;

typedef struct Build {
    const Case *test;
    Settings *settings;
    Trace *trace;
    Compilation *compilation;
    Locator *locator;
    GPtrArray *findings;  // of the compiler and the device at first; checks add theirs
    Interface *interface; // NULL if the compile did not get that far
    Program *program;     // NULL if the compile failed or the device refused it
    char *ir;
    char *outputs[OUTPUT_TOTAL]; // see build_output
} Build;

// Never fails: see `findings`.
Build *build_new(const Case *test, const BuildOptions *options);
// The same with no compile, for an artifact that is there already. The device refuses nothing.
Build *build_from_artifact(const Case *test, const Artifact *artifact);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

// Adds the findings of the rules, as the case's `allow` and `deny` have them. `undebugged` is the
// program of case_undebugged, or NULL. Call it before asking for the `lines` output.
void build_run_rules(Build *build, const Program *undebugged);
