// `argument-number`: a function's argument numbers repeat, or lie outside 1 to its count.
#include <inttypes.h>

#include "check/rules/context.h"

static guint hash_argument(const void *data) {
    const Variable *variable = data;
    return g_direct_hash(variable->scope) * 31U + (guint)variable->argument;
}

static gboolean has_same_number(const void *left_data, const void *right_data) {
    const Variable *left = left_data;
    const Variable *right = right_data;
    return left->scope == right->scope && left->argument == right->argument;
}

static void check_parameter(RuleContext *context, GHashTable *seen, const Variable *variable) {
    const Scope *function = scope_function(variable->scope);
    if (!function)
        return;
    const Place place = context_place(context, variable->declared.file, variable->declared.line);
    const Variable *twin = g_hash_table_lookup(seen, variable);
    if (variable->argument < 1)
        rule_report(context, place, "'%s' is argument %" PRId64 " of '%s', and they count from 1",
                    variable->name, variable->argument, function->name);
    else if (function->parameters != UNKNOWN && variable->argument > function->parameters)
        rule_report(context, place, "'%s' is argument %" PRId64 " of '%s', which has %" PRId64,
                    variable->name, variable->argument, function->name, function->parameters);
    else if (twin && !g_str_equal(twin->name, variable->name))
        rule_report(context, place, "'%s' and '%s' are both argument %" PRId64 " of '%s'",
                    twin->name, variable->name, variable->argument, function->name);
    if (!twin)
        g_hash_table_add(seen, (Variable *)variable);
}

void rule_argument_number(RuleContext *context) {
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_argument, has_same_number);
    const GPtrArray *variables = context->program->variables;
    for (guint i = 0; i < variables->len; i++) {
        const Variable *variable = variables->pdata[i];
        if (variable->argument != UNKNOWN && !variable->is_global)
            check_parameter(context, seen, variable);
    }
}
