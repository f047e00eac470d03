// `stray-debug`: debug info where none was asked for.
#include "check/rules/survey.h"

void rule_stray_debug(Survey *survey) {
    const Program *program = survey->program;
    if (survey->input->debug == DEBUG_UNWANTED && (program->debug_data || survey->has_lines))
        survey_report(survey, (Place){0}, "the output has debug info (%s) at `debug: none`",
                      program->debug_data ? program->debug_data : "line numbers");
}
