// The parsers and appliers that the table names.
#pragma once

#include "directive/directive.h"

// Fills in a directive's `value` from its `text`, which is not empty.
typedef bool ValueParser(Directive *directive, GError **error);
typedef void ValueApplier(const Directive *directive, Settings *settings);

// axis_values.c
ValueParser parse_variants, parse_sweep, parse_targets, parse_planes, parse_opt_levels,
    parse_debug_levels;
ValueApplier apply_debug;

// setting_values.c
ValueParser parse_defines, parse_flags, parse_language, parse_stage, parse_specialize, parse_bind,
    parse_pipeline, parse_cube_dim, parse_mode, parse_address, parse_timeout, parse_memory,
    parse_spirv_debug;
ValueApplier apply_defines, apply_includes, apply_flags, apply_stage, apply_specialize, apply_bind,
    apply_entry, apply_pipeline, apply_cube_dim, apply_mode, apply_address, apply_device,
    apply_timeout, apply_memory, apply_spirv_debug;

// verdict_values.c
ValueParser parse_golden, parse_known_bug, parse_denied_rules, parse_allowed_rules;
ValueApplier apply_golden, apply_known_bug, apply_deny, apply_allow;

// expectation_values.c
ValueParser parse_maps, parse_unmapped, parse_variable, parse_search, parse_absent, parse_count,
    parse_filecheck, parse_error, parse_budget;
ValueApplier apply_expectation;

// values.c
ValueParser parse_list, parse_name;
// An array for a Directive's `owned`.
GArray *owned_new(void);
// Each hands something over to the directive, and returns it. NULL gives NULL.
void *value_keep(Directive *directive, void *thing, GDestroyNotify destroy);
const char *value_keep_text(Directive *directive, char *text);
GPtrArray *value_keep_list(Directive *directive, GPtrArray *list);
// The words of the directive's text, which it owns; or NULL.
const GPtrArray *value_words(Directive *directive, GError **error);
