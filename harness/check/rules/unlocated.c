// `unlocated`: unoptimised, a load, store, call or conditional branch has no line.
#include "check/rules/context.h"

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
static bool should_have_lines(RuleContext *context, const Function *function) {
    for (guint i = 0; i < function->instructions->len; i++)
        if (instruction_has_line(function_instruction(function, i)))
            return true;
    const SourceName *symbol = source_names_find(context_names(context), function->name);
    return symbol && source_name_is_plain_function(symbol);
}

static void report_gap(RuleContext *context, const Function *function,
                       const Instruction *instruction, const Frame *last) {
    Locator *locator = context->input->locator;
    const Place place = last ? locator_frame_place(locator, last) : (Place){0};
    g_autofree char *where = last ? g_strdup_printf("after `%s`", locator_name(locator, place))
                                  : g_strdup("at its start");
    Finding *finding = rule_report(context, place, "a %s in '%s' has no line, %s",
                                   work_name(instruction->ops), function->name, where);
    if (finding)
        finding_append(finding, "it is `%s`", instruction->text);
}

// Whether the instructions from `first` on only store, up to the start of an inlined call: they
// copy its arguments. `last` is the frame before them.
static bool copies_arguments(const Function *function, guint first, const Frame *last) {
    for (guint i = first; i < function->instructions->len; i++) {
        const Instruction *instruction = function_instruction(function, i);
        if (instruction_has_line(instruction) && instruction->ops != OP_BRANCH)
            return last && instruction->frame->caller && instruction->frame->caller != last->caller;
        if (work_name(instruction->ops & ~(uint32_t)OP_STORE))
            return false;
    }
    return false;
}

// Instructions in a row lose their line together, so each gap is one finding.
static void check_function(RuleContext *context, const Function *function) {
    const Frame *last = NULL;
    bool gap_reported = false;
    for (guint i = 0; i < function->instructions->len; i++) {
        const Instruction *instruction = function_instruction(function, i);
        if (instruction_has_line(instruction)) {
            last = locator_user_frame(context->input->locator, instruction->frame);
            // What a system header leaves out is not the user's to mend.
            gap_reported = last != instruction->frame;
        } else if (!gap_reported && work_name(instruction->ops)) {
            if (!copies_arguments(function, i, last))
                report_gap(context, function, instruction, last);
            gap_reported = true;
        }
    }
}

void rule_unlocated(RuleContext *context) {
    if (!context->input->unoptimized || context->input->debug != DEBUG_WANTED ||
        !context->has_lines)
        return;
    const GPtrArray *functions = context->program->functions;
    for (guint i = 0; i < functions->len; i++)
        if (should_have_lines(context, functions->pdata[i]))
            check_function(context, functions->pdata[i]);
}
