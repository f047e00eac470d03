// `stray-debug`: debug info where none was asked for.
#include "check/rules/context.h"

void rule_stray_debug(RuleContext *context) {
    const Program *program = context->program;
    if (context->input->debug == DEBUG_UNWANTED && (program->debug_data || context->has_lines))
        rule_report(context, (Place){0}, "the output has debug info (%s) at `debug: none`",
                    program->debug_data ? program->debug_data : "line numbers");
}
