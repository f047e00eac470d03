// `invalid`: the format's own validator rejects the output.
#include "check/rules/context.h"

void rule_invalid(RuleContext *context) {
    const Program *program = context->program;
    if (program->invalid)
        rule_report(context, (Place){0}, "this %s is not valid: %s", program->description,
                    program->invalid);
}
