#include "cli/lines_variables.h"

static const char *const storage_names[] = {
    [STORAGE_REGISTER] = "register",
    [STORAGE_MEMORY] = "memory",
    [STORAGE_CONSTANT] = "constant",
    [STORAGE_COMPUTED] = "computed",
};

// How many rows come before instruction `index` of the function at `position`.
static guint rows_before(const GArray *rows, guint position, uint32_t index) {
    guint low = 0;
    for (guint high = rows->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        const Cursor *row = &g_array_index(rows, Cursor, middle);
        if (row->function_index < position ||
            (row->function_index == position && row->next_instruction <= index))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static json_int_t address_of(const GArray *rows, guint index) {
    return (json_int_t)g_array_index(rows, Cursor, index).instruction->address;
}

// `functions` gives the position of each function that has a row.
static json_t *locations_of(const Variable *variable, const GArray *rows, GHashTable *functions) {
    json_t *locations = json_array();
    for (guint i = 0; i < variable->ranges->len; i++) {
        const LiveRange *range = &g_array_index(variable->ranges, LiveRange, i);
        void *position = NULL;
        if (range->function &&
            !g_hash_table_lookup_extended(functions, range->function, NULL, &position))
            continue;
        const guint at = GPOINTER_TO_UINT(position);
        const guint first = range->function ? rows_before(rows, at, range->first) : 0;
        const guint end = range->function ? rows_before(rows, at, range->end) : rows->len;
        if (first < end)
            json_array_append_new(
                locations, json_pack("{ss so sI sI}", "storage", storage_names[range->storage],
                                     "detail", json_text(range->detail), "first",
                                     address_of(rows, first), "last", address_of(rows, end - 1)));
    }
    return locations;
}

static json_t *variable_json(const Variable *variable, json_t *locations) {
    const Scope *function = scope_function(variable->scope);
    g_autofree char *type = type_text(variable->type);
    return json_pack("{so so so sI so sO}", "name", json_text(variable->name), "type",
                     json_text(type), "function", json_text(function ? function->name : NULL),
                     "line", (json_int_t)variable->declared.line, "argument",
                     variable->argument == UNKNOWN ? json_null() : json_integer(variable->argument),
                     "locations", locations);
}

json_t *variables_at(const Program *program, const GArray *rows) {
    g_autoptr(GHashTable) scopes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const Cursor *row = &g_array_index(rows, Cursor, i);
        g_hash_table_insert(functions, (void *)row->function,
                            GUINT_TO_POINTER(row->function_index));
        const Scope *scope = row->instruction->scope;
        while (scope && g_hash_table_add(scopes, (void *)scope))
            scope = scope->parent;
    }
    json_t *variables = json_array();
    for (guint i = 0; i < program->variables->len; i++) {
        const Variable *variable = program->variables->pdata[i];
        g_autoptr(json_t) locations = locations_of(variable, rows, functions);
        // A value in an IR outlives its variable's scope; a global is seen from every function.
        if (scope_function(variable->scope) ? g_hash_table_contains(scopes, variable->scope)
                                            : json_array_size(locations) > 0)
            json_array_append_new(variables, variable_json(variable, locations));
    }
    return variables;
}

static void append_location(GString *text, const json_t *location, bool has_offsets) {
    const char *detail = json_text_at(location, "detail");
    const json_int_t first = json_integer_value(json_object_get(location, "first"));
    const json_int_t last = json_integer_value(json_object_get(location, "last"));
    g_string_append_printf(text, "      %s%s%s at ", json_text_at(location, "storage"),
                           detail ? " " : "", detail ? detail : "");
    g_string_append_printf(text, has_offsets ? "0x%04llx" : "%lld", first);
    if (last != first)
        g_string_append_printf(text, has_offsets ? " to 0x%04llx" : " to %lld", last);
    g_string_append_c(text, '\n');
}

static void append_variable(GString *text, const json_t *variable, bool has_offsets) {
    const json_t *argument = json_object_get(variable, "argument");
    const json_t *locations = json_object_get(variable, "locations");
    const json_int_t line = json_integer_value(json_object_get(variable, "line"));
    g_string_append_printf(text, "  %s: %s", json_text_at(variable, "name"),
                           json_text_at(variable, "type"));
    if (json_is_integer(argument))
        g_string_append_printf(text, ", argument %lld", json_integer_value(argument));
    else if (line != 0)
        g_string_append_printf(text, ", from line %lld", line);
    g_string_append(text, json_array_size(locations) == 0 ? "\n      optimised out\n" : "\n");
    for (size_t i = 0; i < json_array_size(locations); i++)
        append_location(text, json_array_get(locations, i), has_offsets);
}

void variables_append(GString *text, const json_t *variables, bool has_offsets) {
    g_autoptr(json_t) groups = json_object();
    for (size_t i = 0; i < json_array_size(variables); i++) {
        const char *function = json_text_at(json_array_get(variables, i), "function");
        g_autofree char *heading =
            function ? g_strconcat("variables of ", function, NULL) : g_strdup("global variables");
        if (!json_object_get(groups, heading))
            json_object_set_new(groups, heading, json_array());
        json_array_append(json_object_get(groups, heading), json_array_get(variables, i));
    }
    const char *heading = NULL;
    const json_t *group = NULL;
    json_object_foreach (groups, heading, group) {
        g_string_append_printf(text, "%s\n", heading);
        for (size_t i = 0; i < json_array_size(group); i++)
            append_variable(text, json_array_get(group, i), has_offsets);
        g_string_append_c(text, '\n');
    }
}
