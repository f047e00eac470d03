// Everything that decides how one case is compiled, once its directives have been applied.
#pragma once

#include <glib.h>

#include "artifact/program.h"
#include "source/source.h"
#include "target/target.h"

typedef enum Language {
    LANGUAGE_GLSL,
    LANGUAGE_HLSL,
    LANGUAGE_SPIRV_ASSEMBLY,
    LANGUAGE_OPENCL,
    LANGUAGE_LLVM,
    LANGUAGE_OTHER, // only an external compiler reads it
} Language;

typedef enum DebugLevel {
    DEBUG_NONE,
    DEBUG_LINES,
    DEBUG_FULL,
    DEBUG_LEVEL_TOTAL,
} DebugLevel;

typedef enum SpirvDebug {
    SPIRV_DEBUG_AUTO,
    SPIRV_DEBUG_OPLINE,
    SPIRV_DEBUG_NONSEMANTIC,
} SpirvDebug;

enum { OPT_LEVEL_TOTAL = 4, DEFAULT_OPT_LEVEL = 2 };

// An entry of `compilers:` in `karat.yaml`. Lists are strings_new arrays.
typedef struct ExternalCompiler {
    char *name;
    GPtrArray *command; // with {placeholders}, all known
    Format output;
    GPtrArray *extensions;
    GPtrArray *debug[DEBUG_LEVEL_TOTAL]; // what {debug} stands for; NULL for the level's name
    GPtrArray *opt[OPT_LEVEL_TOTAL];     // what {opt} stands for; NULL for the level's number
    GPtrArray *version;                  // a command, or NULL
    GPtrArray *validate;                 // a command with placeholders, or NULL
    GPtrArray *environment;              // NAME=VALUE
} ExternalCompiler;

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

typedef struct Settings {
    const char *root;     // the suite's folder, absolute
    const Source *source; // the fixture; its path is absolute
    Language language;
    const ExternalCompiler *compiler; // NULL for the built-in ones

    const Target *target;
    const char *arch;
    uint32_t plane;
    uint32_t opt;
    DebugLevel debug;
    bool keep_debug; // `.ll` or `.spvasm` with no `debug` of its own: leave what the module has
    SpirvDebug spirv_debug;

    GPtrArray *defines;   // NAME or NAME=VALUE: the KARAT_* ones, then the user's
    GPtrArray *includes;  // absolute folders
    GPtrArray *flags;     // as the compiler's command line takes them
    const char *entry;    // or NULL
    const char *pipeline; // or NULL

    int64_t cube_dim[3];
    bool checked;
    uint32_t address_bits;
    GArray *binds; // of Bind
    Device device; // with the target's types, then the named device's overrides

    double timeout_seconds;
    uint64_t memory_mebibytes;
} Settings;

// Indexed by DebugLevel, and NULL-terminated.
extern const char *const debug_level_names[];

// The defaults for that source and target: `lines`, O2, the target's arch and plane, no defines.
Settings *settings_new(const Source *source, Language language, const Target *target);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)
