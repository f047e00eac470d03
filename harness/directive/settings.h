// A case, resolved: all that decides how it is compiled and checked, as plain data.
#pragma once

#include "model/output_kind.h"
#include "source/source.h"
#include "target/target.h"

typedef enum SpirvDebug {
    SPIRV_DEBUG_AUTO,
    SPIRV_DEBUG_OPLINE,
    SPIRV_DEBUG_NONSEMANTIC,
} SpirvDebug;

enum { OPT_LEVEL_TOTAL = 4, DEFAULT_OPT_LEVEL = 2 };

typedef enum BindKind {
    BIND_TENSOR,
    BIND_TENSOR_MAP,
    BIND_INPLACE,
} BindKind;

// Where a directive is written, for findings about it.
typedef struct Origin {
    const char *file;
    uint32_t line;
} Origin;

typedef struct Bind {
    const char *argument;
    BindKind kind;
    const char *other; // for BIND_INPLACE, the input that it overwrites
    Origin origin;
} Bind;

// An entry of `normalize:` in `karat.yaml`.
typedef struct Normalizer {
    uint32_t kinds; // output_bit
    GRegex *pattern;
    char *replacement;
    Origin origin;
} Normalizer;

// It owns its arrays, and borrows the rest from its fixture and its suite.
typedef struct Settings {
    const char *id;                  // of the case; NULL for an artifact that was built elsewhere
    const char *root;                // the suite's folder, absolute
    const Source *source;            // the fixture; its path is absolute
    const struct Compiler *compiler; // NULL for an artifact that was built elsewhere
    const GPtrArray *languages;      // the suite's own, or NULL
    const GPtrArray *validators;     // of ExternalCompiler, or NULL
    const GPtrArray *normalizers;    // of Normalizer, or NULL

    const Target *target;
    const char *arch;
    bool names_triple; // the fixture is a module, and names a triple of that target
    uint32_t plane;
    uint32_t opt;
    DebugLevel debug;
    bool keep_debug; // a module with no `debug` of its own: leave what it has
    SpirvDebug spirv_debug;

    GPtrArray *defines;         // NAME or NAME=VALUE: the KARAT_* ones, then the user's
    guint own_defines;          // how many of those are the KARAT_* ones
    GPtrArray *includes;        // absolute folders
    GPtrArray *flags;           // as the compiler's command line takes them
    GPtrArray *specializations; // ID=VALUE or NAME=VALUE; of two for one constant the later wins
    const char *stage;    // from `stage:` or the file's name; NULL for a language with no stages
    const char *entry;    // or NULL
    const char *pipeline; // "" for `none`, or NULL

    int64_t cube_dim[3];
    bool states_cube_dim; // a directive gave it
    bool checked;
    uint32_t address_bits;
    GArray *binds; // of Bind
    const char *device_name;
    Device device; // with the target's types, then the named device's overrides

    double timeout_seconds;
    uint64_t memory_mebibytes; // 0 for no limit

    uint32_t goldens;   // the kinds that it has, as output_bit
    bool digest;        // one line of the fixture's `digest` golden stands for those kinds
    bool only_assembly; // it is a test of the back end's text, as under lit: nothing is read back
    const char *const *only_passes; // those in the `passes` golden; NULL or empty for all
    GPtrArray *expectations;        // of Directive, all but the next two
    GPtrArray *errors;              // of Directive: each `error`
    GPtrArray *known_bugs;          // of Directive
    uint64_t allowed;               // the warning rules that it drops, as check_bit
    uint64_t denied;                // those that fail it
} Settings;

// The defaults for that source, target and arch: `lines`, O2, no compiler and no defines.
Settings *settings_new(const Source *source, const Target *target, const char *arch,
                       uint32_t plane);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

// The same for the target's default arch and plane.
Settings *settings_default(const Source *source, const Target *target);

// Puts the KARAT_* macros before the user's, once all else is set.
void settings_finish_defines(Settings *settings);

static inline bool settings_expect_error(const Settings *settings) {
    return settings->errors->len > 0;
}

// `pipeline: none`
static inline bool settings_skip_optimiser(const Settings *settings) {
    return settings->pipeline && !*settings->pipeline;
}
