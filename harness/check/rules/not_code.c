// `not-code`: an instruction on a blank or comment line, or on a decorator.
#include "check/rules/context.h"

// The code above names the place: the distance from it changes with the comments.
static char *describe_place(const RuleContext *context, Place place) {
    Locator *locator = context->input->locator;
    if (source_line_is_decorator(place.source, place.line))
        return g_strdup_printf("the decorator `%s`", locator_name(locator, place));
    if (*source_line_code(place.source, place.line))
        return NULL;
    place.line = source_code_above(place.source, place.line);
    if (place.line == 0)
        return g_strdup("a blank or comment line before all the code");
    return g_strdup_printf("a blank or comment line after `%s`", locator_name(locator, place));
}

void rule_not_code(RuleContext *context) {
    for (guint i = 0; i < context->sites->len; i++) {
        const Site *site = &g_array_index(context->sites, Site, i);
        const Place place = site->place;
        if (!site->innermost || !place.source || place.line > source_line_count(place.source))
            continue;
        g_autofree char *where = describe_place(context, place);
        Finding *finding = where ? rule_report(context, place, "an instruction of '%s' is on %s",
                                               site->function, where)
                                 : NULL;
        if (finding)
            finding_append(finding, "the first is `%s`", site->instruction->text);
    }
}
