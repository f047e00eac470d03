// The parsers that DIRECTIVES names. Each fills in a directive from its `value`, which is not
// empty.
#pragma once

#include "suite/directive.h"

typedef bool ValueParser(Directive *directive, GError **error);

// In setting_values.c.
ValueParser parse_variants, parse_targets, parse_planes, parse_opt_levels, parse_debug_levels,
    parse_defines, parse_list, parse_flags, parse_bind, parse_name, parse_pipeline, parse_cube_dim,
    parse_mode, parse_address, parse_timeout, parse_memory, parse_spirv_debug, parse_golden;

// In expectation_values.c.
ValueParser parse_maps, parse_unmapped, parse_search, parse_count, parse_error, parse_budget,
    parse_known_bug, parse_rules;

// Reads "amdgpu" or "amdgpu:gfx1201". `arch` is NULL if it names none.
bool target_parse(const char *word, const Target **target, const char **arch, GError **error);
