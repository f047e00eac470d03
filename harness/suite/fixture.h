// A fixture and the cases of its matrix.
#pragma once

#include "suite/config.h"
#include "suite/scope.h"

typedef struct Fixture Fixture;

typedef struct Case {
    const Fixture *fixture;
    Axes axes;
    const Compiler *compiler;
    char *id;                      // "debug/nested_calls.cl@amdgpu-gfx1201.p32.O2.lines"
    const char *key;               // what follows the "@"
    const struct Case *undebugged; // see case_undebugged
    Settings *settings;            // see case_settings
    bool expects_error;
} Case;

struct Fixture {
    const Config *config;
    char *name;     // relative to the fixtures folder
    char *path;     // absolute
    Source *source; // NULL if it cannot be read
    // What a module says of itself. The target is NULL if it names none.
    const Target *module_target;
    const char *module_arch;
    DebugLevel module_debug;
    // Arrays of Directive: each override that matches, then the fixture's own. A later one wins.
    GPtrArray *layers;
    GPtrArray *cases;    // of Case; those that differ only in `debug` are together, `none` first
    GHashTable *by_key;  // the same
    GPtrArray *findings; // what is wrong with it; if anything is, it has no cases
};

// One with no source and no cases, to hold findings.
Fixture *fixture_new(const Config *config, const char *name);
// Never fails: see `findings`.
Fixture *fixture_load(const Config *config, const char *name);
// The same for a source in memory, which it takes over.
Fixture *fixture_from_source(const Config *config, const char *name, Source *source);
void fixture_free(Fixture *fixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

const Case *fixture_find_case(const Fixture *fixture, const char *key);

// What the directives mean for the case. They are resolved at the first call; the case owns them.
const Settings *case_settings(const Case *test);

// The same case at `debug: none`, if the matrix has it and this is not it.
const Case *case_undebugged(const Case *test);

// Where the case's golden of that kind is, whether or not it has one.
char *case_golden_path(const Case *test, OutputKind kind);

// A shell command that gives the case to one of karat's commands: "karat show ID".
char *case_command(const Case *test, const char *command);
