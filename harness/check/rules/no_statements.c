// `no-statements`: there are lines, and none is a statement, so no breakpoint can be set.
#include "check/rules/context.h"

void rule_no_statements(RuleContext *context) {
    const Program *program = context->program;
    if (context->input->debug != DEBUG_WANTED || !context->has_lines || !program->marks_statements)
        return;
    for (Cursor at = {.program = program}; cursor_next(&at);)
        if (at.instruction->is_statement && instruction_has_line(at.instruction))
            return;
    rule_report(context, (Place){0},
                "no line of this %s is marked as a statement, so no breakpoint can be set",
                program->description);
}
