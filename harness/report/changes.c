#include "report/changes.h"

#include <math.h>

#include "model/kernel.h"

enum { WORST_CASES = 5 };

const char *const change_names[] = {"code", "other outputs", "only lines", "only findings", NULL};

static bool is_coverage(const char *figure) {
    return figure && g_str_has_suffix(figure, "_coverage");
}

bool figure_is_worse(const char *figure, long long before, long long after) {
    return is_coverage(figure) ? after < before : after > before;
}

static bool only_coverage_moved(const CaseResult *result) {
    for (size_t i = 0; i < json_array_size(result->moved); i++)
        if (!is_coverage(json_text_at(json_array_get(result->moved, i), "figure")))
            return false;
    return json_array_size(result->moved) > 0;
}

static Change difference_change(const CaseResult *result, const Difference *difference) {
    if (!difference->diff || difference->only_format || !result->key)
        return CHANGE_NONE;
    const char *kinds = difference->kinds ? difference->kinds : difference->kind;
    if (strstr(kinds, "code"))
        return CHANGE_CODE;
    if (g_str_equal(kinds, "interface") || g_str_equal(kinds, "lines,interface"))
        return only_coverage_moved(result) ? CHANGE_LINES : CHANGE_CODE;
    if (!g_str_equal(kinds, "lines"))
        return CHANGE_OTHER;
    return difference->only_findings ? CHANGE_FINDINGS : CHANGE_LINES;
}

Change case_change(const CaseResult *result) {
    Change change = CHANGE_NONE;
    for (guint i = 0; result->status == STATUS_FAIL && i < result->differences->len; i++)
        change = MIN(change, difference_change(result, result->differences->pdata[i]));
    return change;
}

static void append_value(GString *out, const json_t *value) {
    if (json_is_string(value))
        g_string_append(out, json_string_value(value));
    else if (json_integer_value(value) == UNLIMITED)
        g_string_append(out, "unbounded");
    else if (json_is_number(value))
        json_append(out, value, 0);
    else
        g_string_append(out, "unknown");
}

char *case_moved_text(const CaseResult *result) {
    GString *out = g_string_new(NULL);
    const char *last_kernel = NULL;
    for (size_t i = 0; i < json_array_size(result->moved); i++) {
        const json_t *move = json_array_get(result->moved, i);
        const char *kernel = json_text_at(move, "kernel");
        if (!kernel)
            continue;
        if (g_strcmp0(kernel, last_kernel) == 0)
            g_string_append(out, ", ");
        else
            g_string_append_printf(out, "%s%s: ", last_kernel ? "\n" : "", kernel);
        last_kernel = kernel;
        append_value(out, json_object_get(move, "figure"));
        g_string_append_c(out, ' ');
        append_value(out, json_object_get(move, "before"));
        g_string_append(out, " -> ");
        append_value(out, json_object_get(move, "after"));
    }
    return g_string_free(out, FALSE);
}

static json_t *changed_tools(const RunResult *run) {
    json_t *tools = json_array();
    const char *tool;
    json_t *before;
    json_object_foreach (run->golden_toolchain, tool, before) {
        json_t *after = json_object_get(run->toolchain, tool);
        if (json_is_string(before) && json_is_string(after) && !json_equal(before, after))
            json_array_append_new(
                tools, json_pack("{ss sO sO}", "tool", tool, "before", before, "after", after));
    }
    return tools;
}

static json_t *cases_by_change(const RunResult *run) {
    json_t *changes = json_array();
    for (Change change = 0; change < CHANGE_NONE; change++) {
        g_autoptr(json_t) ids = json_array();
        for (guint i = 0; i < run->cases->len; i++) {
            const CaseResult *result = run->cases->pdata[i];
            if (case_change(result) == change)
                json_array_append_new(ids, json_text(result->id));
        }
        if (json_array_size(ids) > 0)
            json_array_append_new(
                changes, json_pack("{ss sO}", "change", change_names[change], "cases", ids));
    }
    return changes;
}

typedef struct Move {
    const char *id;
    const char *kernel;
    const char *figure;
    json_int_t before;
    json_int_t after;
} Move;

// False for a figure that one side does not know.
static bool read_move(const CaseResult *result, size_t index, Move *move) {
    move->id = result->id;
    return json_unpack(json_array_get(result->moved, index), "{ss ss sI sI}", "kernel",
                       &move->kernel, "figure", &move->figure, "before", &move->before, "after",
                       &move->after) == 0 &&
           move->before >= 0 && move->after >= 0;
}

// In proportion. Growth from 0, such as a first spill, is the worst, and so is a coverage of 0.
static double harm(const Move *move) {
    const double larger = (double)MAX(move->before, move->after);
    const double smaller = (double)MIN(move->before, move->after);
    return smaller > 0 ? larger / smaller : INFINITY;
}

static int worst_first(const void *left, const void *right) {
    const Move *moves[] = {left, right};
    const double growth[] = {harm(left), harm(right)};
    if (growth[0] != growth[1])
        return growth[0] > growth[1] ? -1 : 1;
    return (moves[0]->after < moves[1]->after) - (moves[0]->after > moves[1]->after);
}

static void add_to(json_t *object, const char *key, json_int_t amount) {
    json_object_set_new(object, key,
                        json_integer(json_integer_value(json_object_get(object, key)) + amount));
}

static json_t *figure_entry(json_t *figures, const char *figure) {
    for (size_t i = 0; i < json_array_size(figures); i++)
        if (g_str_equal(json_text_at(json_array_get(figures, i), "figure"), figure))
            return json_array_get(figures, i);
    json_t *entry = json_pack("{ss si si si si si}", "figure", figure, "before", 0, "after", 0,
                              "kernels", 0, "helped", 0, "hurt", 0);
    json_array_append_new(figures, entry);
    return entry;
}

// Adds one case to the totals, and its worst move, if it has one, to `worst`.
static void total_case(const CaseResult *result, json_t *upgrade, GArray *worst) {
    json_t *figures = json_object_get(upgrade, "figures");
    g_autoptr(json_t) worsened = json_object(); // figure -> in how many kernels
    Move own_worst = {0};
    for (size_t i = 0; i < json_array_size(result->moved); i++) {
        Move move;
        if (!read_move(result, i, &move))
            continue;
        json_t *entry = figure_entry(figures, move.figure);
        const bool worse = figure_is_worse(move.figure, move.before, move.after);
        if (move.before != UNLIMITED && move.after != UNLIMITED) {
            add_to(entry, "before", move.before);
            add_to(entry, "after", move.after);
            add_to(entry, "kernels", 1);
        }
        add_to(worsened, move.figure, worse);
        if (worse && (!own_worst.id || worst_first(&move, &own_worst) < 0))
            own_worst = move;
    }
    const char *figure;
    json_t *kernels;
    json_object_foreach (worsened, figure, kernels) {
        add_to(figure_entry(figures, figure), json_integer_value(kernels) ? "hurt" : "helped", 1);
    }
    if (json_object_size(worsened) > 0)
        add_to(upgrade, own_worst.id ? "hurt" : "helped", 1);
    if (own_worst.id)
        g_array_append_val(worst, own_worst);
}

// A sum of percentages means nothing.
static void average_coverage(const json_t *figures) {
    for (size_t i = 0; i < json_array_size(figures); i++) {
        const json_t *entry = json_array_get(figures, i);
        const json_int_t kernels = MAX(json_integer_value(json_object_get(entry, "kernels")), 1);
        json_t *sides[] = {json_object_get(entry, "before"), json_object_get(entry, "after")};
        for (size_t j = 0; is_coverage(json_text_at(entry, "figure")) && j < 2; j++)
            json_integer_set(sides[j], json_integer_value(sides[j]) / kernels);
    }
}

json_t *run_upgrade(const RunResult *run) {
    g_autoptr(json_t) tools = changed_tools(run);
    g_autoptr(json_t) changes = json_array_size(tools) > 0 ? cases_by_change(run) : NULL;
    if (json_array_size(changes) == 0)
        return NULL;
    json_t *upgrade = json_pack("{sO sO s[] si si s[]}", "tools", tools, "changes", changes,
                                "figures", "helped", 0, "hurt", 0, "worst");
    g_autoptr(GArray) worst = g_array_new(FALSE, FALSE, sizeof(Move));
    for (guint i = 0; i < run->cases->len; i++)
        if (case_change(run->cases->pdata[i]) != CHANGE_NONE)
            total_case(run->cases->pdata[i], upgrade, worst);
    average_coverage(json_object_get(upgrade, "figures"));
    g_array_sort(worst, worst_first);
    for (guint i = 0; i < MIN(worst->len, WORST_CASES); i++) {
        const Move *move = &g_array_index(worst, Move, i);
        json_array_append_new(json_object_get(upgrade, "worst"),
                              json_pack("{so ss ss sI sI}", "id", json_text(move->id), "kernel",
                                        move->kernel, "figure", move->figure, "before",
                                        move->before, "after", move->after));
    }
    return upgrade;
}
