// `declaration`: a function, variable or member at line 0, or on a line that does not declare it.
#include "check/rules/context.h"

// Built-ins have no declaration, and compilers put them where they like.
static bool is_reserved(const char *name) {
    return !(g_ascii_isalpha(*name) || *name == '_') || g_str_has_prefix(name, "gl_") ||
           g_str_has_prefix(name, "__");
}

static void check_line_zero(RuleContext *context, const Declaration *declaration, Place place) {
    // Some compilers give no member a place at all, and the system's are not the user's to mend.
    const ProgramFile *file = declaration->file;
    Locator *locator = context->input->locator;
    if ((declaration->kind == DECLARATION_MEMBER && (!file || *path_name(file->path) == '<')) ||
        (file && locator_is_system(locator, file)))
        return;
    // A name that the sources never spell is the compiler's own.
    if (context->sources->len > 0 && !source_names_find(context_names(context), declaration->name))
        return;
    rule_report(context, place, "%s '%s' is declared at line 0",
                declaration_kind_name(declaration->kind), declaration->name);
}

static void check_line(RuleContext *context, const Declaration *declaration, Place place) {
    if (!place.source || place.line > source_line_count(place.source))
        return;
    const SourceNames *names = context_names(context);
    const SourceName *symbol = source_names_find(names, declaration->name);
    if (!symbol || source_names_declared_at(names, symbol, place.source, place.line) ||
        source_names_macro_at(names, place.source, place.line) ||
        context_misfiled(context, declaration))
        return;
    Finding *finding = rule_report(context, place, "%s '%s' is on a line that does not declare it",
                                   declaration_kind_name(declaration->kind), declaration->name);
    if (finding)
        finding_append(finding, "the line is `%s`", locator_name(context->input->locator, place));
}

void rule_declaration(RuleContext *context) {
    const GArray *declarations = context->program->declarations;
    for (guint i = 0; i < declarations->len; i++) {
        const Declaration *declaration = &g_array_index(declarations, Declaration, i);
        if (is_reserved(declaration->name))
            continue;
        const Place place = context_place(context, declaration->file, declaration->line);
        if (declaration->line == 0)
            check_line_zero(context, declaration, place);
        else
            check_line(context, declaration, place);
    }
}
