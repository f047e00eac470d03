// A diff of `debug`, as the sorts of record that came, went or changed. The rest of a record is the
// fixture's own names and places.
#include "report/edit_finder.h"
#include "report/shape.h"

static const char step[] = "line or column";

// How a line starts, and what it is called.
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

static char *record_shape(const char *line) {
    const char *text = line + strspn(line, " ");
    text += g_str_has_prefix(text, "artificial ") ? strlen("artificial ") : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++)
        if (g_str_has_prefix(text, records[i][0]))
            return g_strdup(records[i][1]);
    return line_shape(line, false, NULL);
}

void edits_find_in_debug(EditFinder *finder) {
    g_auto(Tallies) shapes = tallies_new();
    for (DiffLine line = {.rest = finder->difference->diff}; diff_line_next(&line);) {
        g_autofree char *shape = strchr("+-", line.marker) ? record_shape(line.text) : NULL;
        Tally *tally = shape && *shape ? tally_of(&shapes, shape, line.hunk) : NULL;
        if (tally)
            *(line.marker == '+' ? &tally->added : &tally->removed) += 1;
    }
    for (guint i = 0; i < shapes.in_order->len; i++) {
        const Tally *shape = shapes.in_order->pdata[i];
        if (g_str_equal(shape->key, step) && (finder->code_changed || finder->lines_changed))
            continue;
        const char *sign = shape->added > shape->removed ? "+ " : "- ";
        edit_add(finder, shape->hunk, shape->added == shape->removed ? "another " : sign,
                 shape->key);
    }
}
