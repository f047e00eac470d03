// `variable-scope`: a local outside any function, or a record of one under no scope or under
// another function's.
#include "check/rules/context.h"

static void check_variable(RuleContext *context, const Variable *variable) {
    const Place place = context_place(context, variable->declared.file, variable->declared.line);
    const Scope *function = scope_function(variable->scope);
    if (!function)
        rule_report(context, place, "the local variable '%s' is in no function", variable->name);
    else if (variable->stray_function && !*variable->stray_function)
        rule_report(context, place, "a record of '%s' in '%s' is under no scope", variable->name,
                    function->name);
    else if (variable->stray_function)
        rule_report(context, place, "a record of '%s' in '%s' is under the scope of '%s'",
                    variable->name, function->name, variable->stray_function);
}

void rule_variable_scope(RuleContext *context) {
    const GPtrArray *variables = context->program->variables;
    for (guint i = 0; i < variables->len; i++)
        if (!((const Variable *)variables->pdata[i])->is_global)
            check_variable(context, variables->pdata[i]);
}
