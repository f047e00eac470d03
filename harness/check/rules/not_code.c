// `not-code`: an instruction on a blank or comment line.
#include "check/rules/survey.h"

// The code above names the place: the distance from it changes with the comments.
static const char *code_above(const Survey *survey, Place place) {
    while (place.line > 0 && !*source_line_code(place.source, place.line))
        place.line--;
    return place.line > 0 ? locator_name(survey->input->locator, place) : NULL;
}

void rule_not_code(Survey *survey) {
    for (guint i = 0; i < survey->sites->len; i++) {
        const Site *site = &g_array_index(survey->sites, Site, i);
        const Place place = site->place;
        if (!site->innermost || !place.source || place.line > source_line_count(place.source) ||
            *source_line_code(place.source, place.line))
            continue;
        const char *above = code_above(survey, place);
        g_autofree char *where =
            above ? g_strdup_printf("after `%s`", above) : g_strdup("before all the code");
        Finding *finding =
            survey_report(survey, place, "an instruction of '%s' is on a blank or comment line %s",
                          site->function, where);
        if (finding)
            finding_append(finding, "the first is `%s`", site->instruction->text);
    }
}
