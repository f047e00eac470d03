// `no-lines`: debug info was asked for and no instruction has a line.
#include "check/rules/context.h"

// A kernel that only returns leaves a compiler nothing to give a line to.
static bool only_returns(const Program *program) {
    for (Cursor at = {.program = program}; cursor_next(&at);)
        if (!(at.instruction->ops & OP_HOUSEKEEPING) &&
            at.next_instruction < at.function->instructions->len)
            return false;
    return program->functions->len > 0;
}

void rule_no_lines(RuleContext *context) {
    const Program *program = context->program;
    if (context->input->debug != DEBUG_WANTED || context->has_lines)
        return;
    if ((program->debug_data && only_returns(program)) ||
        (program->invalid && program->functions->len == 0))
        return;
    Finding *finding = rule_report(context, (Place){0}, "no instruction of this %s has a line",
                                   program->description);
    if (program->functions->len == 0)
        finding_append(finding,
                       "it has no function at all; in a suite, a file with only host code belongs "
                       "under `exclude:`");
    else if (program->debug_data)
        finding_append(finding, "it has debug info (%s), but none that places an instruction",
                       program->debug_data);
    else
        finding_append(finding, "the compiler emitted no debug info");
}
