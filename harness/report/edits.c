#include "report/edits.h"

#include "base/text.h"
#include "model/kernel.h"
#include "report/edit_finder.h"
#include "report/shape.h"

static bool is_figure(const char *line) {
    g_autofree char *word =
        g_strndup(line + strspn(line, " "), strcspn(line + strspn(line, " "), " "));
    return word_index(word, figure_names) >= 0;
}

// Whether a line of `interface` has a number that any change of the code may move. An offset or a
// float mode is a change of its own.
static bool counts_code(const char *line) {
    static const char *const words[] = {"gpr_count",     "gpr_blocks",   "spill_count",
                                        "_fixed_size",   "accum_offset", "inst_pref_size",
                                        "relocations R_"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(line, words[i]))
            return true;
    return false;
}

static bool is_declaration(const char *line) {
    const char *rest = *line == '%' ? strchrnul(line, ' ') : "";
    return g_str_has_prefix(rest, " = OpType") || g_str_has_prefix(rest, " = OpExtInstImport");
}

typedef struct ShapedLine {
    Tally *shape;
    GPtrArray *names;
    int *count;    // of its side, in `shape`
    bool declares; // a SPIR-V type or import, which is there only while something uses it
} ShapedLine;

static void shaped_line_clear(void *line) {
    g_ptr_array_unref(((ShapedLine *)line)->names);
}

// A line that only uses the result of a new or a lost instruction is no change of its own. Nor is
// one with other hardware registers, since any such instruction changes how those are given out.
static void explain_users(const GArray *lines) {
    g_autoptr(GHashTable) results = g_hash_table_new(g_str_hash, g_str_equal);
    bool any_unmatched = false;
    for (guint i = 0; i < lines->len; i++) {
        const ShapedLine *line = &g_array_index(lines, ShapedLine, i);
        any_unmatched |= line->shape->added != line->shape->removed;
        if (line->shape->added != line->shape->removed && line->names->len > 0)
            g_hash_table_add(results, line->names->pdata[0]);
    }
    for (guint i = 0; i < lines->len; i++) {
        const ShapedLine *line = &g_array_index(lines, ShapedLine, i);
        line->shape->explained |= any_unmatched && line->names->len == 0;
        for (guint j = 0; j < line->names->len; j++)
            line->shape->explained |= g_hash_table_contains(results, line->names->pdata[j]);
    }
}

// Nor is a type that comes or goes with the instruction that uses it.
static void drop_declarations(const GArray *lines) {
    g_autoptr(GHashTable) operands = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < lines->len; i++) {
        const ShapedLine *line = &g_array_index(lines, ShapedLine, i);
        const guint first = g_str_has_prefix(line->shape->key, "_ = ");
        for (guint j = first; j < line->names->len; j++)
            if (line->shape->added != line->shape->removed)
                g_hash_table_add(operands, line->names->pdata[j]);
    }
    for (guint i = 0; i < lines->len; i++) {
        const ShapedLine *line = &g_array_index(lines, ShapedLine, i);
        if (line->declares && line->names->len > 0 &&
            g_hash_table_contains(operands, line->names->pdata[0])) {
            --*line->count;
            line->shape->explained = true;
        }
    }
}

static void find_in_text(EditFinder *finder, bool is_interface) {
    g_auto(Tallies) shapes = tallies_new();
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(ShapedLine));
    g_array_set_clear_func(lines, shaped_line_clear);
    for (DiffLine line = {.rest = finder->difference->diff}; diff_line_next(&line);) {
        if (!strchr("+-", line.marker) || (is_interface && is_figure(line.text)))
            continue;
        ShapedLine shaped = {.names = strings_new(), .declares = is_declaration(line.text)};
        const bool follows = is_interface && finder->code_changed && counts_code(line.text);
        g_autofree char *shape = line_shape(line.text, follows, shaped.names);
        shaped.shape = tally_of(&shapes, shape, line.hunk);
        shaped.count = line.marker == '+' ? &shaped.shape->added : &shaped.shape->removed;
        ++*shaped.count;
        g_array_append_val(lines, shaped);
    }
    explain_users(lines);
    drop_declarations(lines);
    for (guint i = 0; i < shapes.in_order->len; i++) {
        const Tally *shape = shapes.in_order->pdata[i];
        if (shape->added != shape->removed && *shape->key)
            edit_add(finder, shape->hunk, shape->added > shape->removed ? "+ " : "- ", shape->key);
        else if (!shape->explained && !(is_interface && finder->code_changed))
            edit_add(finder, shape->hunk, "other operands, or another order", NULL);
    }
}

static bool follows_from_another_kind(const EditFinder *finder, const char *figure) {
    if (g_str_equal(figure, "line_coverage"))
        return finder->code_changed || finder->lines_changed;
    if (g_str_equal(figure, "variable_coverage"))
        return finder->code_changed || finder->debug_changed;
    return g_str_equal(figure, "instructions") && finder->code_changed;
}

static void find_in_figures(EditFinder *finder, const json_t *moved) {
    for (size_t i = 0; i < json_array_size(moved); i++) {
        const json_t *move = json_array_get(moved, i);
        const char *figure = json_text_at(move, "figure");
        const bool rose = json_number_value(json_object_get(move, "after")) >
                          json_number_value(json_object_get(move, "before"));
        if (figure && !follows_from_another_kind(finder, figure))
            edit_add(finder, finder->difference->diff, figure, rose ? " rose" : " fell");
    }
}

// Whether a change in another kind can be all that this difference shows.
static bool may_only_follow(const EditFinder *finder, const CaseResult *result) {
    const char *kind = finder->difference->kind;
    if (g_str_equal(kind, "interface") && json_array_size(result->moved) > 0)
        return finder->code_changed || finder->lines_changed || finder->debug_changed;
    if (g_str_equal(kind, "debug"))
        return finder->code_changed || finder->lines_changed;
    return finder->code_changed && !g_str_equal(kind, "code");
}

static void find_in_difference(EditFinder *finder, const CaseResult *result) {
    const Difference *difference = finder->difference;
    const bool is_interface = g_str_equal(difference->kind, "interface");
    const guint before = finder->edits->len;
    if (!difference->diff)
        edit_add(finder, NULL, "no golden", NULL);
    else if (difference->kinds)
        edit_add(finder, difference->diff, "another ",
                 *difference->kinds ? difference->kinds : "figure");
    else if (!result->key)
        edit_add(finder, difference->diff, "lines for cases that are gone", NULL);
    else if (g_str_equal(difference->kind, "lines"))
        edits_find_in_lines(finder);
    else if (g_str_equal(difference->kind, "debug"))
        edits_find_in_debug(finder);
    else
        find_in_text(finder, is_interface);
    if ((is_interface || difference->kinds) && difference->diff)
        find_in_figures(finder, result->moved);
    if (finder->edits->len == before && !may_only_follow(finder, result))
        edit_add(finder, difference->diff, "another order or number of lines", NULL);
}

static void edit_clear(void *edit) {
    g_free(((Edit *)edit)->text);
}

static bool differs_in(const CaseResult *result, const char *kind) {
    for (guint i = 0; i < result->differences->len; i++) {
        const Difference *difference = result->differences->pdata[i];
        const char *kinds = difference->kinds ? difference->kinds : difference->kind;
        if (strstr(kinds, kind) && !difference->only_findings &&
            !case_result_expects(result, difference))
            return true;
    }
    return false;
}

GArray *case_edits(const CaseResult *result) {
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    EditFinder finder = {g_array_new(FALSE, FALSE, sizeof(Edit)), .texts = texts,
                         .code_changed = differs_in(result, "code"),
                         .lines_changed = differs_in(result, "lines"),
                         .debug_changed = differs_in(result, "debug")};
    g_array_set_clear_func(finder.edits, edit_clear);
    for (guint i = 0; i < result->differences->len; i++) {
        finder.difference = result->differences->pdata[i];
        if (!case_result_expects(result, finder.difference))
            find_in_difference(&finder, result);
    }
    return finder.edits;
}
