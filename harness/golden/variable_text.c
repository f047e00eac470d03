#include "golden/variable_text.h"

#include <inttypes.h>

#include "base/files.h"

void column_append(GString *out, Place place, uint32_t column) {
    if (column == 0) {
        g_string_append(out, "no column");
    } else if (place.source) {
        g_autofree char *name = source_column_name(place.source, place.line, column);
        g_string_append_printf(out, "`%s`", name);
    } else {
        g_string_append_printf(out, "column %u", column);
    }
}

void position_append(GString *out, Locator *locator, Position position, const Scope *scope) {
    if (position.line == 0) {
        g_string_append(out, "no line");
        return;
    }
    Place place = locator_place(locator, position.file, position.line);
    place.function = scope_function(scope) ? scope_function(scope)->name : NULL;
    g_string_append_printf(out, "`%s`", locator_name(locator, place));
    if (position.column != 0)
        column_append(g_string_append(out, " at "), place, position.column);
}

int place_compare(Place left, Place right) {
    const int files =
        left.path == right.path ? 0 : strcmp(path_name(left.path), path_name(right.path));
    return files != 0 ? files : (left.line > right.line) - (left.line < right.line);
}

typedef struct Reading {
    Place place;
    const LiveRange *range;
} Reading;

static int compare_readings(const void *left, const void *right) {
    return place_compare(((const Reading *)left)->place, ((const Reading *)right)->place);
}

// By line, and within a line in the order of the code: GLib's sort is stable.
static GArray *readings_of(const Variable *variable, const Liveness *liveness, Locator *locator) {
    g_autoptr(GArray) stretches = liveness_stretches(liveness, variable);
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        if (!stretch->frame)
            continue;
        const Reading reading = {locator_frame_place(locator, stretch->frame), stretch->range};
        g_array_append_val(readings, reading);
    }
    g_array_sort(readings, compare_readings);
    return readings;
}

// The ways to read it on the line of `readings[*at]`, each once. Moves past that line.
static char *take_line(const GArray *readings, guint *at) {
    const Place line = g_array_index(readings, Reading, *at).place;
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GString *ways = g_string_new(NULL);
    for (; *at < readings->len &&
           place_compare(g_array_index(readings, Reading, *at).place, line) == 0;
         ++*at) {
        g_autofree char *way = live_range_text(g_array_index(readings, Reading, *at).range);
        if (g_hash_table_add(said, g_strdup(way)))
            g_string_append_printf(ways, "%s%s", ways->len > 0 ? ", then " : "", way);
    }
    return g_string_free(ways, FALSE);
}

static void append_lines(GString *out, const GArray *readings, Locator *locator, int indent) {
    g_autofree char *ways = NULL;
    const char *last = NULL; // of a run of lines that read alike, if it has more than one
    for (guint at = 0; at <= readings->len;) {
        const bool ended = at == readings->len;
        const char *name =
            ended ? NULL : locator_name(locator, g_array_index(readings, Reading, at).place);
        g_autofree char *next = ended ? NULL : take_line(readings, &at);
        if (next && g_strcmp0(next, ways) == 0) {
            last = name;
            continue;
        }
        if (last)
            g_string_append_printf(out, " to `%s`", last);
        g_string_append(out, ways ? "\n" : "");
        if (ended)
            break;
        g_string_append_printf(out, "%*s%s: `%s`", indent, "", next, name);
        g_free(ways);
        ways = g_steal_pointer(&next);
        last = NULL;
    }
}

static void append_locations(GString *out, const Variable *variable, const Liveness *liveness,
                             Locator *locator, int indent) {
    const LiveRange *always = liveness_constant_range(liveness, variable);
    if (always || variable->ranges->len == 0) {
        g_autofree char *way = live_range_text(always);
        g_string_append_printf(out, "%*s%s: everywhere\n", indent, "", way);
        return;
    }
    g_autoptr(GArray) readings = readings_of(variable, liveness, locator);
    append_lines(out, readings, locator, indent);
    // A global, or a local whose scope has no line.
    for (guint i = 0; readings->len == 0 && i < variable->ranges->len; i++) {
        const LiveRange *range = &g_array_index(variable->ranges, LiveRange, i);
        g_autofree char *way = live_range_text(range);
        g_string_append_printf(out, "%*s%s: %s%s\n", indent, "", way,
                               range->function ? "in " : "everywhere",
                               range->function ? range->function->name : "");
    }
}

void variable_append(GString *out, const Variable *variable, const Liveness *liveness,
                     Locator *locator, int indent) {
    g_autofree char *type = type_text(variable->type);
    g_string_append_printf(out, "%*s%s", indent, "", variable->is_artificial ? "artificial " : "");
    if (variable->argument != UNKNOWN)
        g_string_append_printf(out, "parameter %" PRId64, variable->argument);
    else
        g_string_append(out, variable->is_global ? "global" : "variable");
    g_string_append_printf(out, " %s: %s, from ", *variable->name ? variable->name : "(unnamed)",
                           type);
    position_append(out, locator, variable->declared, variable->scope);
    g_string_append_c(out, '\n');
    append_locations(out, variable, liveness, locator, indent + 4);
}
