// Every directive is one row here. Its parser and its `apply` are in this folder, and an
// expectation's check is in check/.
#pragma once

typedef enum Role {
    ROLE_ONE,  // one directive decides it for a case
    ROLE_LIST, // its directives add up, within the fixture or within the suite
    ROLE_EACH, // every one counts
} Role;

// X(id, name, role, parse, apply). suite/matrix.c makes the cases from these.
#define AXES(X)                                                                                    \
    X(VARIANTS, "variants", ROLE_ONE, parse_variants, NULL)                                        \
    X(TARGETS, "targets", ROLE_ONE, parse_targets, NULL)                                           \
    X(PLANE, "plane", ROLE_ONE, parse_planes, NULL)                                                \
    X(OPT, "opt", ROLE_ONE, parse_opt_levels, NULL)                                                \
    X(DEBUG, "debug", ROLE_ONE, parse_debug_levels, apply_debug)

// X(id, name, role, parse, apply). `language` and `compiler` are needed before there are settings.
#define SETTINGS(X)                                                                                \
    X(DEFINE, "define", ROLE_LIST, parse_defines, apply_defines)                                   \
    X(SWEEP, "sweep", ROLE_EACH, parse_sweep, NULL) /* see suite/sweep.h */                        \
    X(INCLUDE, "include", ROLE_LIST, parse_list, apply_includes)                                   \
    X(FLAGS, "flags", ROLE_LIST, parse_flags, apply_flags)                                         \
    X(BIND, "bind", ROLE_LIST, parse_bind, apply_bind)                                             \
    X(SPECIALIZE, "specialize", ROLE_LIST, parse_specialize, apply_specialize)                     \
    X(LANGUAGE, "language", ROLE_ONE, parse_language, NULL)                                        \
    X(STAGE, "stage", ROLE_ONE, parse_stage, apply_stage)                                          \
    X(ENTRY, "entry", ROLE_ONE, parse_name, apply_entry)                                           \
    X(PIPELINE, "pipeline", ROLE_ONE, parse_pipeline, apply_pipeline)                              \
    X(CUBE_DIM, "cube-dim", ROLE_ONE, parse_cube_dim, apply_cube_dim)                              \
    X(MODE, "mode", ROLE_ONE, parse_mode, apply_mode)                                              \
    X(ADDRESS, "address", ROLE_ONE, parse_address, apply_address)                                  \
    X(DEVICE, "device", ROLE_ONE, parse_name, apply_device)                                        \
    X(COMPILER, "compiler", ROLE_ONE, parse_name, NULL)                                            \
    X(TIMEOUT, "timeout", ROLE_ONE, parse_timeout, apply_timeout)                                  \
    X(MEMORY, "memory", ROLE_ONE, parse_memory, apply_memory)                                      \
    X(SPIRV_DEBUG, "spirv-debug", ROLE_ONE, parse_spirv_debug, apply_spirv_debug)                  \
    X(GOLDEN, "golden", ROLE_ONE, parse_golden, apply_golden)                                      \
    X(KNOWN_BUG, "known-bug", ROLE_EACH, parse_known_bug, apply_known_bug)                         \
    X(DENY, "deny", ROLE_EACH, parse_denied_rules, apply_deny)                                     \
    X(ALLOW, "allow", ROLE_EACH, parse_allowed_rules, apply_allow)

// X(id, name, quoted, parse, check). `quoted` is whether the value has a text in quotes. A case's
// `error`s are checked together, against its refusal.
#define EXPECTATIONS(X)                                                                            \
    X(MAPS, "maps", true, parse_maps, expect_maps)                                                 \
    X(UNMAPPED, "unmapped", true, parse_unmapped, expect_unmapped)                                 \
    X(VARIABLE, "variable", false, parse_variable, expect_variable)                                \
    X(CONTAINS, "contains", true, parse_search, expect_contains)                                   \
    X(ABSENT, "absent", true, parse_absent, expect_absent)                                         \
    X(COUNT, "count", true, parse_count, expect_count)                                             \
    X(FILECHECK, "filecheck", false, parse_filecheck, expect_filecheck)                            \
    X(ERROR, "error", true, parse_error, NULL)                                                     \
    X(BUDGET, "budget", false, parse_budget, expect_budget)

#define DIRECTIVES(X) AXES(X) SETTINGS(X) EXPECTATIONS(X)

typedef enum DirectiveId {
#define X(id, ...) DIRECTIVE_##id,
    DIRECTIVES(X)
#undef X
        DIRECTIVE_TOTAL
} DirectiveId;
