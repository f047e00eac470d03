// `call-site`: a call or inlined-at line that holds no call of that function.
#include "check/rules/context.h"

static void check_call(RuleContext *context, const char *callee, const char *caller,
                       const Frame *at, const char *verb) {
    // An entry wrapper has the name of the function that it calls.
    if (!callee || g_str_equal(callee, caller))
        return;
    Place place = context_place(context, at->file, at->line);
    place.function = at->function;
    if (!place.source || place.line > source_line_count(place.source))
        return;
    // Compilers turn one built-in into another, and operators into calls: only the sources' own
    // functions must be called by name.
    const SourceNames *names = context_names(context);
    const SourceName *symbol = source_names_find(names, callee);
    if (!symbol || !source_name_is_plain_function(symbol) ||
        source_names_called_at(names, symbol, place.source, place.line) ||
        source_names_macro_at(names, place.source, place.line))
        return;
    const char *line = *source_line_code(place.source, place.line)
                           ? locator_name(context->input->locator, place)
                           : "(no code)";
    rule_report(context, place, "'%s' is %s at `%s`, which holds no call of it", callee, verb,
                line);
}

void rule_call_site(RuleContext *context) {
    for (Cursor at = {.program = context->program}; cursor_next(&at);) {
        const Instruction *call = at.instruction;
        if ((call->ops & (OP_CALL | OP_HOUSEKEEPING)) == OP_CALL && call->frame)
            check_call(context, call->callee, at.function->name, call->frame, "called");
    }
    for (guint i = 0; i < context->sites->len; i++) {
        const Frame *frame = g_array_index(context->sites, Site, i).frame;
        if (frame->caller)
            check_call(context, frame->function, frame->caller->function, frame->caller, "inlined");
    }
}
