// A fixture and the cases of its matrix.
#pragma once

#include "suite/config.h"

typedef struct Fixture Fixture;

typedef struct Case {
    const Fixture *fixture;
    const char *variant; // "" if there are none
    const Target *target;
    const char *arch;
    uint32_t plane;
    uint32_t opt;
    DebugLevel debug;
    char *id;        // "debug/nested_calls.cl@amdgpu-gfx1201.p32.O2.lines"
    const char *key; // what follows the "@"
} Case;

struct Fixture {
    const Config *config;
    char *name; // relative to the fixtures folder
    char *path; // absolute
    Language language;
    Source *source; // NULL if it cannot be read
    // What an `.ll` or `.spvasm` says of itself. The target is NULL if it names none.
    const Target *module_target;
    char *module_arch;
    DebugLevel module_debug;
    // Arrays of Directive: each override that matches, then the fixture's own. A later one wins.
    GPtrArray *layers;
    GPtrArray *cases;    // of Case; those that differ only in `debug` are together, `none` first
    GPtrArray *findings; // what is wrong with it; if anything is, it has no cases
};

// The language of a file's extension; LANGUAGE_OTHER if no built-in compiler reads it.
Language language_of(const char *path);

// Never fails: see `findings`.
Fixture *fixture_load(const Config *config, const char *name);
// The same for a source in memory, which it takes over.
Fixture *fixture_from_source(const Config *config, const char *name, Source *source);
// A stand-in for the source of an artifact that was built elsewhere. It has one case, with no id,
// and no directive counts.
Fixture *fixture_for_artifact(const Config *config, Source *source, uint32_t opt, DebugLevel debug);
void fixture_free(Fixture *fixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

const Case *fixture_find_case(const Fixture *fixture, const char *key);

// Whether the directive is the fixture's own, not the suite's.
bool fixture_owns(const Fixture *fixture, const Directive *directive);

// The same case at `debug: none`, if the matrix has it and this is not it.
const Case *case_undebugged(const Case *test);

// The directive that decides an axis or a setting for the case, or NULL.
const Directive *case_directive(const Case *test, DirectiveId id);

// The directives that hold for the case and count, for a list or an expectation, in order.
GPtrArray *case_directives(const Case *test, DirectiveId id);

// NULL for the built-in ones.
const ExternalCompiler *case_compiler(const Case *test);

// The result borrows from the case's fixture.
Settings *case_settings(const Case *test);

// The goldens that the case has, as bits (1 << OutputKind).
uint32_t case_golden_kinds(const Case *test);

// Where the case's golden of that kind is, whether or not it has one.
char *case_golden_path(const Case *test, OutputKind kind);
// Whether an LLVM back end compiles the case, so that it has `ir`.
bool case_has_ir(const Case *test);

// Whether an `error` expectation holds for the case.
bool case_expects_error(const Case *test);

// A shell command that gives the case to one of karat's commands: "karat show ID".
char *case_command(const Case *test, const char *command);
