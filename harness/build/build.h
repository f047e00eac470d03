// A program read back from a compile, or from an artifact that was there already, with its
// settings. It is all that outputs and checks see.
#pragma once

#include "compilers/observer.h"
#include "interface/interface.h"
#include "model/liveness.h"
#include "source/locator.h"

typedef struct BuildOptions {
    // As output_bit. `ir`, `passes`, `debug` and `assembly` cost time, and are made only if they
    // are here.
    uint32_t kinds;
    const char *dump_dir; // or NULL
    bool time_passes;
    bool full_debug;          // compile at `debug: full`, whatever the case says
    double timeout_seconds;   // in place of the case's own; 0 leaves that
    const Observer *observer; // in place of the dump, the times and `passes`; or NULL
} BuildOptions;

typedef struct Build {
    Settings settings; // as the options left them; it borrows their arrays
    Compiled *compiled;
    Locator *locator;
    GPtrArray *findings;         // of the compiler and the device at first; checks add theirs
    Interface *interface;        // NULL if the compile did not get that far
    Program *program;            // NULL if the compile failed or the device refused it
    Liveness *liveness;          // see build_liveness
    char *pass_changes;          // the text of the `passes` golden, or NULL
    json_t *pass_times;          // or NULL
    GHashTable *by_line;         // see build_instructions_on
    char *outputs[OUTPUT_TOTAL]; // see build_output
    json_t *kernels;             // see build_kernels
    bool was_valid;              // it is from the cache, with outputs in place of a valid program
} Build;

// Compiles in this process. Never fails: see `findings`.
Build *build_new(const Settings *settings, const BuildOptions *options);
// The same with no compile. The device refuses nothing.
Build *build_from_artifact(const Settings *settings, const Artifact *artifact);
// One with nothing in it yet.
Build *build_empty(const Settings *settings);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

// Whether its outputs are worth a golden: it is valid, or was refused as expected.
bool build_is_sound(const Build *build);

// interface_json, or an empty array. The build owns it.
json_t *build_kernels(Build *build);

// Of the build's program, made at the first call. The build owns it.
const Liveness *build_liveness(Build *build);

// Whether it has a program, or the assembly where nothing else was wanted.
static inline bool build_succeeded(const Build *build) {
    return build->program || (build->compiled->assembly && !build->compiled->artifact.format);
}

// The fixture's absolute path.
static inline const char *build_path(const Build *build) {
    return source_path(build->settings.source);
}
