// What a compiler gives for one case. It is bytes and data only, so it can be kept and sent.
#pragma once

#include "formats/format.h"
#include "model/finding.h"

typedef enum Stage {
    STAGE_FRONT_END,
    STAGE_OPTIMISER,
    STAGE_VALIDATOR,
    STAGE_BACK_END,
    STAGE_TOTAL,
} Stage;

// Indexed by Stage: "front end", "optimiser", "validator", "back end".
extern const char *const stage_names[];

typedef struct Compiled {
    Artifact artifact; // it owns the bytes, which are NULL if the compile failed or was refused
    char *ir;          // the text of what an LLVM back end got, if that was asked for; or NULL
    char *assembly;    // what the back end prints, if that was asked for and the artifact is binary
    GBytes *module;    // the same as `ir`, whole and as LLVM prints it, if a validator wants it
    struct Scratch *side_files; // a folder with files that the artifact names, or NULL
    bool is_unrepeatable; // something that karat cannot see into had a part in it, as a plugin
    bool validated;       // a validator of the suite has accepted the artifact
    // Where only the compiler can describe them, as their IR says more than their code; or NULL.
    GPtrArray *kernels;

    GString *logs[STAGE_TOTAL]; // each tool's messages, with no source excerpt or caret line
    GPtrArray *commands;        // shell lines that repeat the compile with the stock tools
    GPtrArray *dependencies;    // the absolute paths of the files included, without system headers
    GHashTable *included;       // the same, as a set
    GPtrArray *other_headers;   // those that a dependency file names outside the suite
    bool lists_includes;        // whether those are all of them
    // Why a step failed, as an error of CHECK_COMPILE (at the first message's file and line, with
    // the log), CHECK_INVALID, CHECK_CRASH, CHECK_TIMEOUT or CHECK_MACHINE; and any warnings.
    GPtrArray *findings;
} Compiled;

Compiled *compiled_new(void);
void compiled_free(Compiled *compiled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compiled, compiled_free)

// Once for each path.
void compiled_add_dependency(Compiled *compiled, const char *path);

// All the logs, in order.
char *compiled_log(const Compiled *compiled);
