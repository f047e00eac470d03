// `declaration`: a function, variable or member at line 0, or on a line that does not declare it.
#include "check/rules/survey.h"

// Built-ins have no declaration, and compilers put them where they like.
static bool is_reserved(const char *name) {
    return !(g_ascii_isalpha(*name) || *name == '_') || g_str_has_prefix(name, "gl_") ||
           g_str_has_prefix(name, "__");
}

static void check_line_zero(Survey *survey, const Declaration *declaration, Place place) {
    // A name that the sources never spell is the compiler's own.
    if (survey->sources->len > 0 && !source_names_find(survey_symbols(survey), declaration->name))
        return;
    survey_report(survey, place, "%s '%s' is declared at line 0",
                  declaration_kind_name(declaration->kind), declaration->name);
}

static void check_line(Survey *survey, const Declaration *declaration, Place place) {
    if (!place.source || place.line > source_line_count(place.source))
        return;
    const SourceNames *symbols = survey_symbols(survey);
    const Symbol *symbol = source_names_find(symbols, declaration->name);
    if (!symbol || source_names_declared_at(symbols, symbol, place.source, place.line) ||
        source_names_macro_at(symbols, place.source, place.line) ||
        survey_misfiled(survey, declaration))
        return;
    Finding *finding = survey_report(survey, place, "%s '%s' is on a line that does not declare it",
                                     declaration_kind_name(declaration->kind), declaration->name);
    if (finding)
        finding_append(finding, "the line is `%s`", locator_name(survey->input->locator, place));
}

void rule_declaration(Survey *survey) {
    const GArray *declarations = survey->program->declarations;
    for (guint i = 0; i < declarations->len; i++) {
        const Declaration *declaration = &g_array_index(declarations, Declaration, i);
        if (is_reserved(declaration->name))
            continue;
        const Place place = survey_place(survey, declaration->file, declaration->line);
        if (declaration->line == 0)
            check_line_zero(survey, declaration, place);
        else
            check_line(survey, declaration, place);
    }
}
