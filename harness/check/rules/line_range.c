// `line-range`: a line past the end of its file, or a column past the end of its line.
#include "check/rules/context.h"

static bool past_last_line(Place place) {
    return place.source && place.line > source_line_count(place.source);
}

// Up to the end of the code, so that a comment after it hides nothing.
static size_t code_width(Place place) {
    enum { TAB_COLUMNS = 8, BOM_BYTES = 3 };
    const char *text = source_line_text(place.source, place.line);
    const char *comment = source_line_comment(place.source, place.line);
    const char *close = comment ? strstr(comment, "*/") : NULL;
    const bool trailing = comment && (g_str_has_prefix(comment, "//") || !close ||
                                      close[2 + strspn(close + 2, " \t")] == '\0');
    size_t length = trailing ? (size_t)(comment - text) : strlen(text);
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;
    // Compilers differ on how wide a tab and a byte order mark are: take the widest.
    size_t width = place.line == 1 ? BOM_BYTES : 0;
    for (size_t i = 0; i < length; i++)
        width += text[i] == '\t' ? TAB_COLUMNS : 1;
    return width;
}

static void check_place(RuleContext *context, Place place, uint32_t column, const char *subject,
                        const char *name) {
    if (past_last_line(place)) {
        Finding *finding = rule_report(context, place, "%s '%s' is past the end of %s", subject,
                                       name, path_name(place.path));
        if (finding)
            finding_append(finding, "it is at line %u, and the file has %u", place.line,
                           source_line_count(place.source));
        return;
    }
    const char *code = place.source ? source_line_code(place.source, place.line) : "";
    // The code is never wider than its line, so most columns pass with no measuring.
    if (!*code || strnlen(code, column) == column || column <= code_width(place) + 1)
        return;
    Finding *finding = rule_report(context, place, "%s '%s' has a column past the end of `%s`",
                                   subject, name, locator_name(context->input->locator, place));
    if (finding)
        finding_append(finding, "it is at column %u", column);
}

// The usual way past the end. It is named as such however long the file is, or a comment added to
// the file would turn it into another finding.
static bool check_misfiled(RuleContext *context, const Declaration *declaration, Place place) {
    const Source *home = context_misfiled(context, declaration);
    if (!home)
        return false;
    Finding *finding = rule_report(context, place, "%s '%s' is filed under %s with its line in %s",
                                   declaration_kind_name(declaration->kind), declaration->name,
                                   path_name(place.path), path_name(source_path(home)));
    if (finding)
        finding_append(finding, "it is at line %u%s; it belongs at %s:%u", place.line,
                       past_last_line(place) ? ", past the end of the file" : "",
                       path_name(source_path(home)), declaration->line);
    return true;
}

void rule_line_range(RuleContext *context) {
    for (guint i = 0; i < context->sites->len; i++) {
        const Site *site = &g_array_index(context->sites, Site, i);
        check_place(context, site->place, site->frame->column, "an instruction of", site->function);
    }
    const GArray *declarations = context->program->declarations;
    for (guint i = 0; i < declarations->len; i++) {
        const Declaration *declaration = &g_array_index(declarations, Declaration, i);
        const Place place = context_place(context, declaration->file, declaration->line);
        if (!check_misfiled(context, declaration, place))
            check_place(context, place, declaration->column,
                        declaration_kind_name(declaration->kind), declaration->name);
    }
}
