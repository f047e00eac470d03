// `unlocated`: unoptimised, a load, store, call or conditional branch has no line.
#include "check/rules/survey.h"

// What it is, if it is work that a debugger stops at; else NULL.
static const char *work_name(uint32_t ops) {
    if (ops & OP_HOUSEKEEPING)
        return NULL;
    if (ops & OP_CALL)
        return "call";
    if (ops & OP_STORE)
        return "store";
    if (ops & OP_LOAD)
        return "load";
    return ops & OP_CONDITIONAL ? "conditional branch" : NULL;
}

// A function with no line at all is a library's, unless the sources have it.
static bool should_have_lines(Survey *survey, const Function *function) {
    for (guint i = 0; i < function->instructions->len; i++)
        if (instruction_has_line(function_instruction(function, i)))
            return true;
    const Symbol *symbol = source_names_find(survey_symbols(survey), function->name);
    return symbol && symbol_is_plain_function(symbol);
}

static void report_gap(Survey *survey, const Function *function, const Instruction *instruction,
                       const Frame *last) {
    Locator *locator = survey->input->locator;
    const Place place = last ? locator_place(locator, last->file, last->line) : (Place){0};
    g_autofree char *where = last ? g_strdup_printf("after `%s`", locator_name(locator, place))
                                  : g_strdup("at its start");
    Finding *finding = survey_report(survey, place, "a %s in '%s' has no line, %s",
                                     work_name(instruction->ops), function->name, where);
    if (finding)
        finding_append(finding, "it is `%s`", instruction->text);
}

// Instructions in a row lose their line together, so each gap is one finding.
static void check_function(Survey *survey, const Function *function) {
    const Frame *last = NULL;
    bool gap_reported = false;
    for (guint i = 0; i < function->instructions->len; i++) {
        const Instruction *instruction = function_instruction(function, i);
        if (instruction_has_line(instruction)) {
            last = instruction->frame;
            gap_reported = false;
        } else if (!gap_reported && work_name(instruction->ops)) {
            report_gap(survey, function, instruction, last);
            gap_reported = true;
        }
    }
}

void rule_unlocated(Survey *survey) {
    if (!survey->input->unoptimized || survey->input->debug != DEBUG_WANTED || !survey->has_lines)
        return;
    const GPtrArray *functions = survey->program->functions;
    for (guint i = 0; i < functions->len; i++)
        if (should_have_lines(survey, functions->pdata[i]))
            check_function(survey, functions->pdata[i]);
}
