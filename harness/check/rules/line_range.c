// `line-range`: a line past the end of its file, or a column past the end of its line.
#include "check/rules/context.h"

static bool past_last_line(Place place) {
    return place.source && place.line > source_line_count(place.source);
}

// Up to the end of the code, so that a comment after it hides nothing. Compilers differ on whether
// a byte order mark counts.
static size_t code_width(Place place) {
    enum { BOM_BYTES = 3 };
    return source_line_width(place.source, place.line) + (place.line == 1 ? BOM_BYTES : 0);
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
    enum { QUICK_COLUMNS = 256 };
    if (!*code || strnlen(code, MIN(column, QUICK_COLUMNS)) == column ||
        column <= code_width(place) + 1)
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

static void check_range_end(RuleContext *context, const Site *site) {
    const Frame *frame = site->frame;
    if (frame->end_line == 0 || frame->line == 0 || past_last_line(site->place) ||
        (frame->end_line == frame->line && frame->end_column == frame->column))
        return;
    if (frame->end_line < frame->line ||
        (frame->end_line == frame->line && frame->end_column != 0 &&
         frame->end_column < frame->column)) {
        rule_report(context, site->place, "a range of '%s' ends before it starts", site->function);
        return;
    }
    Place end = context_place(context, frame->file, frame->end_line);
    end.function = site->function;
    check_place(context, end, frame->end_column, "the end of a range of", site->function);
}

void rule_line_range(RuleContext *context) {
    for (guint i = 0; i < context->sites->len; i++) {
        const Site *site = &g_array_index(context->sites, Site, i);
        check_place(context, site->place, site->frame->column, "an instruction of", site->function);
        check_range_end(context, site);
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
