// `invalid`: the format's own validator rejects the output.
#include "check/rules/survey.h"

void rule_invalid(Survey *survey) {
    const Program *program = survey->program;
    if (program->invalid)
        survey_report(survey, (Place){0}, "this %s is not valid: %s", program->description,
                      program->invalid);
}
