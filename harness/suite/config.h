// A suite: its folders and what its `karat.yaml` says.
#pragma once

#include "base/inputs.h"
#include "compilers/external/external.h"
#include "suite/config_devices.h"
#include "suite/overrides.h"

#define CONFIG_NAME "karat.yaml"

// Not `Suite`, which Check has.
typedef struct Config {
    char *root; // all four are absolute
    char *path; // of `karat.yaml`, whether or not it exists
    char *fixtures;
    char *golden;
    char *dump_dir; // absolute, or NULL
    Overrides *overrides;
    GPtrArray *excluded;    // patterns
    GPtrArray *normalizers; // of Normalizer
    GPtrArray *devices;     // see config_devices.h
    GPtrArray *compilers;   // of ExternalCompiler
    GPtrArray *validators;  // of ExternalCompiler, with only `validate` and a format
    GPtrArray *languages;   // of Language
    const char *swapped;    // the name that `--compiler` gave, or NULL
    Inputs *inputs;         // the files that it was read from; NULL if there is no `karat.yaml`
} Config;

// The suite of the nearest `karat.yaml` from `folder` up; with none, of `folder` itself. A fault in
// the file is an ERROR_INPUT that starts "file:line: error:".
Config *config_load(const char *folder, GError **error);
// The suite of an absolute folder, as if it had no `karat.yaml`.
Config *config_empty(const char *root);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

// The suite's compiler or the preset of that name, or for "builtin" the language's own. NULL if
// there is none.
const Compiler *config_compiler_named(const Config *config, const char *name,
                                      const Language *language);

// The first of the suite's compilers that claims the file's extension, else the language's own.
// NULL if there is none.
const Compiler *config_compiler_for(const Config *config, const char *path,
                                    const Language *language);

// `--compiler`. An unknown name is ERROR_INPUT.
bool config_swap_compiler(Config *config, const char *name, GError **error);
// That compiler, if there is one and it takes the file; else NULL.
const Compiler *config_swapped_compiler(const Config *config, const char *path,
                                        const Language *language);

// Adds a CHECK_DIRECTIVE error for each unknown tag, device or compiler in `directives`. `layers`
// are the arrays of Directive that declare the variants.
void config_check_names(const Config *config, const GPtrArray *layers, const GPtrArray *directives,
                        GPtrArray *findings);

// A pattern matches a file by its name in the fixtures folder, or by its path from the suite's.
// The Overrides that match, in order.
GPtrArray *config_overrides_of(const Config *config, const char *name);
// Whether `exclude` matches the file or folder.
bool config_excludes(const Config *config, const char *name);
