// One directive, parsed: `[amdgpu,!O0] name: value`.
#pragma once

#include "base/finding.h"
#include "suite/settings.h"

// What a case gives, as a golden or for `contains … in KIND`.
#define OUTPUT_KINDS(X)                                                                            \
    X(CODE, "code")                                                                                \
    X(LINES, "lines")                                                                              \
    X(INTERFACE, "interface")                                                                      \
    X(IR, "ir")                                                                                    \
    X(LOG, "log")                                                                                  \
    X(PASSES, "passes")

typedef enum OutputKind {
#define X(id, name) OUTPUT_##id,
    OUTPUT_KINDS(X)
#undef X
        OUTPUT_TOTAL
} OutputKind;

// Indexed by OutputKind, and NULL-terminated.
extern const char *const output_names[];

typedef enum Role {
    ROLE_ONE,         // an axis or a setting: one directive decides it for a case
    ROLE_LIST,        // a setting whose directives add up, within the fixture or within the suite
    ROLE_EXPECTATION, // every one counts
} Role;

// The axes come first, from the outermost of a case's key to the innermost of the matrix.
#define DIRECTIVES(X)                                                                              \
    X(VARIANTS, "variants", ROLE_ONE, parse_variants)                                              \
    X(TARGETS, "targets", ROLE_ONE, parse_targets)                                                 \
    X(PLANE, "plane", ROLE_ONE, parse_planes)                                                      \
    X(OPT, "opt", ROLE_ONE, parse_opt_levels)                                                      \
    X(DEBUG, "debug", ROLE_ONE, parse_debug_levels)                                                \
    X(DEFINE, "define", ROLE_LIST, parse_defines)                                                  \
    X(INCLUDE, "include", ROLE_LIST, parse_list)                                                   \
    X(FLAGS, "flags", ROLE_LIST, parse_flags)                                                      \
    X(BIND, "bind", ROLE_LIST, parse_bind)                                                         \
    X(ENTRY, "entry", ROLE_ONE, parse_name)                                                        \
    X(PIPELINE, "pipeline", ROLE_ONE, parse_pipeline)                                              \
    X(CUBE_DIM, "cube-dim", ROLE_ONE, parse_cube_dim)                                              \
    X(MODE, "mode", ROLE_ONE, parse_mode)                                                          \
    X(ADDRESS, "address", ROLE_ONE, parse_address)                                                 \
    X(DEVICE, "device", ROLE_ONE, parse_name)                                                      \
    X(COMPILER, "compiler", ROLE_ONE, parse_name)                                                  \
    X(TIMEOUT, "timeout", ROLE_ONE, parse_timeout)                                                 \
    X(MEMORY, "memory", ROLE_ONE, parse_memory)                                                    \
    X(SPIRV_DEBUG, "spirv-debug", ROLE_ONE, parse_spirv_debug)                                     \
    X(GOLDEN, "golden", ROLE_ONE, parse_golden)                                                    \
    X(MAPS, "maps", ROLE_EXPECTATION, parse_maps)                                                  \
    X(UNMAPPED, "unmapped", ROLE_EXPECTATION, parse_unmapped)                                      \
    X(CONTAINS, "contains", ROLE_EXPECTATION, parse_search)                                        \
    X(ABSENT, "absent", ROLE_EXPECTATION, parse_search)                                            \
    X(COUNT, "count", ROLE_EXPECTATION, parse_count)                                               \
    X(FILECHECK, "filecheck", ROLE_EXPECTATION, parse_list)                                        \
    X(ERROR, "error", ROLE_EXPECTATION, parse_error)                                               \
    X(BUDGET, "budget", ROLE_EXPECTATION, parse_budget)                                            \
    X(KNOWN_BUG, "known-bug", ROLE_EXPECTATION, parse_known_bug)                                   \
    X(DENY, "deny", ROLE_EXPECTATION, parse_rules)                                                 \
    X(ALLOW, "allow", ROLE_EXPECTATION, parse_rules)

typedef enum DirectiveId {
#define X(id, name, role, parse) DIRECTIVE_##id,
    DIRECTIVES(X)
#undef X
        DIRECTIVE_TOTAL
} DirectiveId;

enum { AXIS_TOTAL = DIRECTIVE_DEBUG + 1 };

// Indexed by DirectiveId, and NULL-terminated.
extern const char *const directive_names[];
Role directive_role(DirectiveId id);

typedef struct Directive {
    DirectiveId id;
    Origin origin;    // borrows its file
    GPtrArray *scope; // tags, each with "!" before it if it must be absent
    char *value;      // as written

    // What the value says. Each directive uses only some of these.
    GPtrArray *words;   // a list, with an axis's values in canonical form; the frames of `in`
    char *file;         // of `"util.h":"text"`
    char *text;         // a source text, a text to search for, or a pipeline
    GRegex *regex;      // in place of a `text` to search for
    OutputKind kind;    // of `in KIND`
    uint64_t bits;      // (1 << Check), (1 << OutputKind) or an OpClass
    int64_t numbers[3]; // a count, a size, or the index of a keyword
    double seconds;
} Directive;

// Parses what follows "//@". A fault is an ERROR_INPUT with the nearest valid word, and no place.
Directive *directive_parse(const char *text, Origin origin, GError **error);
void directive_free(Directive *directive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Directive, directive_free)

// An array that owns its Directives.
GPtrArray *directives_new(void);

// Adds a directive, unless `directives` decides the same thing for the same scope already.
bool directives_add(GPtrArray *directives, const char *text, Origin origin, GError **error);

// What starts a directive in that source: "//@" or ";@".
const char *directive_marker(const Source *source);

// The directives of a source. Adds a CHECK_DIRECTIVE error for each fault and each near miss.
GPtrArray *directives_read(const Source *source, GPtrArray *findings);
