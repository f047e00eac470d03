// A diff of `debug`, as the sorts of record that came, went or changed. The rest of a record is the
// fixture's own names and places.
#include "report/edit_finder.h"
#include "report/shape.h"

static const char step[] = "line or column";

enum { NAMED_RECORDS = 5 };

// How a line starts, and what it is called. Those with a name come first.
static const char *const records[][2] = {
    {"global ", "global"},
    {"variable ", "variable"},
    {"parameter ", "parameter"},
    {"function ", "function"},
    {"inlined ", "inlined call"},
    {"called in ", "call site"},
    {"block, ", "block"},
    {"code of ", "code under no scope"},
    {"register ", "location"},
    {"memory ", "location"},
    {"constant ", "location"},
    {"computed ", "location"},
    {"optimised out", "range that is optimised out"},
    {"line `", step},
    {"no line", step},
    {"no column", step},
    {"column ", step},
    {"stop ", step},
    {"prologue end", step},
    {"`", step},
};

// What it is called, a tab, and for a variable or function its name and type.
static char *record_key(const char *line) {
    const char *text = line + strspn(line, " ");
    text += g_str_has_prefix(text, "artificial ") ? strlen("artificial ") : 0;
    const char *place = strstr(text, ", from ");
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++)
        if (g_str_has_prefix(text, records[i][0]))
            return g_strdup_printf("%s\t%.*s", records[i][1],
                                   i < NAMED_RECORDS && place ? (int)(place - text) : 0, text);
    return line_shape(line, false, NULL);
}

void edits_find_in_debug(EditFinder *finder) {
    g_auto(Tallies) tallies = tallies_new();
    for (DiffLine line = {.rest = finder->difference->diff}; diff_line_next(&line);) {
        g_autofree char *key = strchr("+-", line.marker) ? record_key(line.text) : NULL;
        Tally *tally = key && *key ? tally_of(&tallies, key, line.hunk) : NULL;
        if (tally)
            *(line.marker == '+' ? &tally->added : &tally->removed) += 1;
    }
    for (guint i = 0; i < tallies.in_order->len; i++) {
        const Tally *tally = tallies.in_order->pdata[i];
        g_autofree char *sort = g_strndup(tally->key, strcspn(tally->key, "\t"));
        if (g_str_equal(sort, step) && (finder->code_changed || finder->lines_changed))
            continue;
        const char *sign = tally->added > tally->removed ? "+ " : "- ";
        edit_add(finder, tally->hunk, tally->added == tally->removed ? "a changed " : sign, sort);
    }
}
