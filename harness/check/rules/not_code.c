// `not-code`: an instruction on a blank or comment line.
#include "check/rules/context.h"

// The code above names the place: the distance from it changes with the comments.
static const char *code_above(const RuleContext *context, Place place) {
    while (place.line > 0 && !*source_line_code(place.source, place.line))
        place.line--;
    return place.line > 0 ? locator_name(context->input->locator, place) : NULL;
}

void rule_not_code(RuleContext *context) {
    for (guint i = 0; i < context->sites->len; i++) {
        const Site *site = &g_array_index(context->sites, Site, i);
        const Place place = site->place;
        if (!site->innermost || !place.source || place.line > source_line_count(place.source) ||
            *source_line_code(place.source, place.line))
            continue;
        const char *above = code_above(context, place);
        g_autofree char *where =
            above ? g_strdup_printf("after `%s`", above) : g_strdup("before all the code");
        Finding *finding =
            rule_report(context, place, "an instruction of '%s' is on a blank or comment line %s",
                        site->function, where);
        if (finding)
            finding_append(finding, "the first is `%s`", site->instruction->text);
    }
}
