// `call-site`: a call or inlined-at line that holds no call of that function.
#include "check/rules/survey.h"

static void check_call(Survey *survey, const char *callee, const char *caller, const Frame *at,
                       const char *verb) {
    // An entry wrapper has the name of the function that it calls.
    if (!callee || g_str_equal(callee, caller))
        return;
    const Place place = survey_place(survey, at->file, at->line);
    if (!place.source || place.line > source_line_count(place.source))
        return;
    // Compilers turn one built-in into another, and operators into calls: only the sources' own
    // functions must be called by name.
    const SourceNames *symbols = survey_symbols(survey);
    const Symbol *symbol = source_names_find(symbols, callee);
    if (!symbol || !symbol_is_plain_function(symbol) ||
        source_names_called_at(symbols, symbol, place.source, place.line) ||
        source_names_macro_at(symbols, place.source, place.line))
        return;
    const char *line = *source_line_code(place.source, place.line)
                           ? locator_name(survey->input->locator, place)
                           : "(no code)";
    survey_report(survey, place, "'%s' is %s at `%s`, which holds no call of it", callee, verb,
                  line);
}

void rule_call_site(Survey *survey) {
    for (Cursor at = {.program = survey->program}; cursor_next(&at);) {
        const Instruction *call = at.instruction;
        if ((call->ops & (OP_CALL | OP_HOUSEKEEPING)) == OP_CALL && call->frame)
            check_call(survey, call->callee, at.function->name, call->frame, "called");
    }
    for (guint i = 0; i < survey->sites->len; i++) {
        const Frame *frame = g_array_index(survey->sites, Site, i).frame;
        if (frame->caller)
            check_call(survey, frame->function, frame->caller->function, frame->caller, "inlined");
    }
}
