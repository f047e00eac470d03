// A suite: its folders and what its `karat.yaml` says.
#pragma once

#include "suite/directive.h"

#define CONFIG_NAME "karat.yaml"

typedef enum Tool {
    TOOL_LLVM,
    TOOL_CLANG,
    TOOL_GLSLANG,
    TOOL_SPIRV_TOOLS,
    TOOL_TOTAL,
} Tool;

// Directives for the fixtures whose names match. `defaults` is one whose pattern is "*".
typedef struct Override {
    char *pattern;
    uint32_t line;
    GPtrArray *directives;
} Override;

typedef struct Normalizer {
    uint32_t kinds; // bit (1 << OutputKind)
    GRegex *pattern;
    char *replacement;
} Normalizer;

typedef struct NamedDevice {
    char *name;
    GPtrArray *properties; // each a strings_new array: the property's name, then its values
} NamedDevice;

// Not `Suite`, which Check has.
typedef struct Config {
    char *root; // all four are absolute
    char *path; // of `karat.yaml`, whether or not it exists
    char *fixtures;
    char *golden;
    char *dump_dir;                   // absolute, or NULL
    GPtrArray *overrides;             // of Override; a later one wins
    GPtrArray *normalizers;           // of Normalizer
    GPtrArray *devices;               // of NamedDevice
    GPtrArray *compilers;             // of ExternalCompiler
    uint32_t tool_majors[TOOL_TOTAL]; // for tags such as `llvm-22`; the caller fills them in
} Config;

// The suite of the nearest `karat.yaml` from `folder` up; with none, of `folder` itself. A fault in
// the file is an ERROR_INPUT that starts "file:line: error:".
Config *config_load(const char *folder, GError **error);
// The suite of an absolute folder, as if it had no `karat.yaml`.
Config *config_empty(const char *root);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

// Applies a named device's overrides. "offline" has none. An unknown name is ERROR_INPUT.
bool config_apply_device(const Config *config, const char *name, Device *device, GError **error);

// The compiler of that name; NULL for "builtin". An unknown name is ERROR_INPUT.
bool config_find_compiler(const Config *config, const char *name, const ExternalCompiler **compiler,
                          GError **error);

// The first compiler that claims the file's extension, or NULL.
const ExternalCompiler *config_compiler_for(const Config *config, const char *path);

// Whether the pattern matches the fixture's name, or its path from the suite's folder.
bool override_matches(const Config *config, const Override *override, const char *fixture);
