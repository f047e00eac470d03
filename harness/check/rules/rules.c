#include "check/rules.h"

#include "check/rules/context.h"

typedef struct Rule {
    Check check;
    void (*run)(RuleContext *context);
} Rule;

static const Rule rules[] = {
    {CHECK_INVALID, rule_invalid},
    {CHECK_NO_LINES, rule_no_lines},
    {CHECK_NO_STATEMENTS, rule_no_statements},
    {CHECK_NO_VARIABLES, rule_no_variables},
    {CHECK_STRAY_DEBUG, rule_stray_debug},
    {CHECK_UNVALIDATED, rule_unvalidated},
    {CHECK_UNKNOWN_FILE, rule_unknown_file},
    {CHECK_LINE_RANGE, rule_line_range},
    {CHECK_NOT_CODE, rule_not_code},
    {CHECK_DECLARATION, rule_declaration},
    {CHECK_UNLOCATED, rule_unlocated},
    {CHECK_CALL_SITE, rule_call_site},
    {CHECK_VARIABLE_SCOPE, rule_variable_scope},
    {CHECK_ARGUMENT_NUMBER, rule_argument_number},
    {CHECK_DEBUG_TYPE, rule_debug_type},
    {CHECK_SOURCE_TEXT, rule_source_text},
    {CHECK_DEBUG_CHANGES_CODE, rule_debug_changes_code},
};

void rules_run(const RuleInput *input, GPtrArray *findings) {
    g_autoptr(RuleContext) context = context_new(input, findings);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        context->check = rules[i].check;
        rules[i].run(context);
    }
}
