// `unvalidated`: no validator at hand could judge the output.
#include "check/rules/context.h"

void rule_unvalidated(RuleContext *context) {
    const Program *program = context->program;
    if (!program->unvalidated)
        return;
    // The reason may have a version or a path in it, which no golden may.
    Finding *finding =
        rule_report(context, (Place){0}, "this %s could not be validated", program->description);
    finding_append(finding, "%s", program->unvalidated);
}
