#include "report/edits.h"

#include "base/text.h"
#include "model/kernel.h"
#include "report/shape.h"

typedef struct Finder {
    GArray *edits;
    GHashTable *texts;
    const Difference *difference;
    bool code_changed; // which explains new mnemonics in `lines`, and other counts in `interface`
} Finder;

// How often something stands on each side of a diff.
typedef struct Tally {
    char *key;
    const char *hunk;
    int removed;
    int added;
    bool explained;
} Tally;

typedef struct Tallies {
    GPtrArray *in_order;
    GHashTable *by_key;
} Tallies;

static void tally_free(void *tally) {
    g_free(((Tally *)tally)->key);
    g_free(tally);
}

static Tallies tallies_new(void) {
    return (Tallies){g_ptr_array_new_with_free_func(tally_free),
                     g_hash_table_new(g_str_hash, g_str_equal)};
}

static void tallies_clear(Tallies *tallies) {
    g_ptr_array_unref(tallies->in_order);
    g_hash_table_unref(tallies->by_key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tallies, tallies_clear)

static Tally *tally_of(Tallies *tallies, const char *key, const char *hunk) {
    Tally *tally = g_hash_table_lookup(tallies->by_key, key);
    if (!tally) {
        tally = g_new(Tally, 1);
        *tally = (Tally){g_strdup(key), .hunk = hunk};
        g_ptr_array_add(tallies->in_order, tally);
        g_hash_table_insert(tallies->by_key, tally->key, tally);
    }
    return tally;
}

static void add_edit(Finder *finder, const char *hunk, const char *first, const char *second) {
    Edit edit = {g_strconcat(finder->difference->kind, ": ", first, second, NULL),
                 finder->difference, hunk};
    if (g_hash_table_contains(finder->texts, edit.text)) {
        g_free(edit.text);
        return;
    }
    g_hash_table_add(finder->texts, edit.text);
    g_array_append_val(finder->edits, edit);
}

typedef struct DiffLine {
    const char *rest;
    const char *hunk;
    char marker;
    char *text;
} DiffLine;

// The last call frees the text.
static bool next_line(DiffLine *line) {
    g_clear_pointer(&line->text, g_free);
    if (!*line->rest)
        return false;
    const char *end = strchrnul(line->rest, '\n');
    line->marker = *line->rest;
    line->hunk = line->marker == '@' ? line->rest : line->hunk;
    line->text = g_strndup(line->rest + 1, (size_t)MAX(end - line->rest - 1, 0));
    line->rest = end + (*end == '\n');
    return true;
}

static bool is_figure(const char *line) {
    g_autofree char *word =
        g_strndup(line + strspn(line, " "), strcspn(line + strspn(line, " "), " "));
    return word_index(word, figure_names) >= 0;
}

typedef struct ShapedLine {
    Tally *shape;
    GPtrArray *names;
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

static void find_in_text(Finder *finder, bool is_interface) {
    g_auto(Tallies) shapes = tallies_new();
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(ShapedLine));
    g_array_set_clear_func(lines, shaped_line_clear);
    for (DiffLine line = {.rest = finder->difference->diff}; next_line(&line);) {
        if (!strchr("+-", line.marker) || (is_interface && is_figure(line.text)))
            continue;
        ShapedLine shaped = {.names = strings_new()};
        g_autofree char *shape =
            line_shape(line.text, is_interface && finder->code_changed, shaped.names);
        shaped.shape = tally_of(&shapes, shape, line.hunk);
        *(line.marker == '+' ? &shaped.shape->added : &shaped.shape->removed) += 1;
        g_array_append_val(lines, shaped);
    }
    explain_users(lines);
    for (guint i = 0; i < shapes.in_order->len; i++) {
        const Tally *shape = shapes.in_order->pdata[i];
        if (shape->added != shape->removed && *shape->key)
            add_edit(finder, shape->hunk, shape->added > shape->removed ? "+ " : "- ", shape->key);
        else if (!shape->explained && !(is_interface && finder->code_changed))
            add_edit(finder, shape->hunk, "other operands, or another order", NULL);
    }
}

static void find_in_figures(Finder *finder, const json_t *moved) {
    static const char *const follow_the_code[] = {"instructions", "line_coverage",
                                                  "variable_coverage", NULL};
    for (size_t i = 0; i < json_array_size(moved); i++) {
        const json_t *move = json_array_get(moved, i);
        const char *figure = json_text_at(move, "figure");
        const bool rose = json_number_value(json_object_get(move, "after")) >
                          json_number_value(json_object_get(move, "before"));
        if (figure && !(finder->code_changed && word_index(figure, follow_the_code) >= 0))
            add_edit(finder, finder->difference->diff, figure, rose ? " rose" : " fell");
    }
}

static const char mnemonic_indent[] = "      ";
static const char caller_mark[] = "  < ";
static const char no_line[] = "  (no line)";

static void count_mnemonics(Tallies *pairs, const DiffLine *line, const char *heading, bool added) {
    g_auto(GStrv) words = g_strsplit(line->text + strlen(mnemonic_indent), " ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *key = g_strconcat(*word, " ", heading, NULL);
        Tally *pair = tally_of(pairs, key, line->hunk);
        *(added ? &pair->added : &pair->removed) += 1;
    }
}

// The source line, with its callers, that each side of a `lines` diff has come to.
typedef struct Headings {
    GString *before;
    GString *after;
    char *removed; // the last line that went, until one comes in its place
} Headings;

// Whether two lines have most of their text in common, at their start and their end.
static bool is_edited(const char *before, const char *after) {
    const size_t lengths[] = {strlen(before), strlen(after)};
    const size_t shorter = MIN(lengths[0], lengths[1]);
    size_t start = 0;
    size_t end = 0;
    while (start < shorter && before[start] == after[start])
        start++;
    while (start + end < shorter && before[lengths[0] - 1 - end] == after[lengths[1] - 1 - end])
        end++;
    return 2 * (start + end) > MAX(lengths[0], lengths[1]);
}

static void add_to_heading(GString *heading, const char *text) {
    if (!g_str_has_prefix(text, caller_mark))
        g_string_truncate(heading, 0);
    g_string_append(heading, text);
}

// Without the function's name, whose padding depends on the other lines.
static char *source_text_of(const char *line) {
    const char *name = g_strrstr(line, "  ");
    const bool has_name = name && name > line && name[2] != '#';
    return g_strchomp(g_strndup(line, has_name ? (size_t)(name - line) : strlen(line)));
}

// What stands under a line that the user edited has not moved.
static void follow_heading(Finder *finder, Headings *headings, const DiffLine *line) {
    g_autofree char *text = source_text_of(line->text);
    g_autofree char *removed = g_steal_pointer(&headings->removed);
    const bool edited =
        line->marker == '+' && removed && !g_str_equal(removed, text) && is_edited(removed, text);
    if (line->marker != '+')
        add_to_heading(headings->before, text);
    if (line->marker != '-')
        add_to_heading(headings->after, edited ? removed : text);
    if (edited)
        add_edit(finder, line->hunk, "a line now reads ", text + strspn(text, " <"));
    if (line->marker == '-')
        headings->removed = g_str_has_prefix(text, caller_mark) && removed
                                ? g_steal_pointer(&removed)
                                : g_steal_pointer(&text);
}

// Each key is a mnemonic, a space and the source line that it stands under.
static void count_pairs(Finder *finder, Tallies *pairs) {
    g_autoptr(GString) before = g_string_new(NULL);
    g_autoptr(GString) after = g_string_new(NULL);
    Headings headings = {.before = before, .after = after};
    for (DiffLine line = {.rest = finder->difference->diff}; next_line(&line);) {
        const bool has_mnemonics = g_str_has_prefix(line.text, mnemonic_indent);
        if (!has_mnemonics)
            follow_heading(finder, &headings, &line);
        if (line.marker != '+' && has_mnemonics)
            count_mnemonics(pairs, &line, before->str, false);
        if (line.marker != '-' && has_mnemonics)
            count_mnemonics(pairs, &line, after->str, true);
        if (strchr("+-", line.marker) && *line.text && *line.text != ' ') {
            g_autofree char *shape = line_shape(line.text, false, NULL);
            add_edit(finder, line.hunk, line.marker == '+' ? "+ " : "- ", shape);
        }
    }
    g_free(headings.removed);
}

static void find_in_lines(Finder *finder) {
    g_auto(Tallies) pairs = tallies_new();
    g_auto(Tallies) mnemonics = tallies_new();
    count_pairs(finder, &pairs);
    for (guint i = 0; i < pairs.in_order->len; i++) {
        const Tally *pair = pairs.in_order->pdata[i];
        g_autofree char *word = g_strndup(pair->key, strcspn(pair->key, " "));
        if (pair->added == pair->removed)
            continue;
        Tally *mnemonic = tally_of(&mnemonics, word, pair->hunk);
        *(pair->added > pair->removed ? &mnemonic->added : &mnemonic->removed) += 1;
        mnemonic->explained |= pair->added > pair->removed && g_str_has_suffix(pair->key, no_line);
    }
    for (guint i = 0; i < mnemonics.in_order->len; i++) {
        const Tally *mnemonic = mnemonics.in_order->pdata[i];
        if (mnemonic->added > 0 && mnemonic->removed > 0)
            add_edit(finder, mnemonic->hunk, mnemonic->key,
                     mnemonic->explained ? " loses its line" : " is on another line");
        else if (!finder->code_changed)
            add_edit(finder, mnemonic->hunk, mnemonic->added > 0 ? "+ " : "- ", mnemonic->key);
    }
}

static void find_in_difference(Finder *finder, const CaseResult *result) {
    const Difference *difference = finder->difference;
    const bool is_interface = g_str_equal(difference->kind, "interface");
    const guint before = finder->edits->len;
    if (!difference->diff)
        add_edit(finder, NULL, "no golden", NULL);
    else if (difference->kinds)
        add_edit(finder, difference->diff, "another ",
                 *difference->kinds ? difference->kinds : "figure");
    else if (!result->key)
        add_edit(finder, difference->diff, "lines for cases that are gone", NULL);
    else if (g_str_equal(difference->kind, "lines") && !difference->only_findings)
        find_in_lines(finder);
    else
        find_in_text(finder, is_interface);
    finder->code_changed |= difference->kinds && g_str_has_prefix(difference->kinds, "code");
    if ((is_interface || difference->kinds) && difference->diff)
        find_in_figures(finder, result->moved);
    if (finder->edits->len == before &&
        (!finder->code_changed || g_str_equal(difference->kind, "code")))
        add_edit(finder, difference->diff, "another order or number of lines", NULL);
}

static void edit_clear(void *edit) {
    g_free(((Edit *)edit)->text);
}

GArray *case_edits(const CaseResult *result) {
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    Finder finder = {g_array_new(FALSE, FALSE, sizeof(Edit)), .texts = texts};
    g_array_set_clear_func(finder.edits, edit_clear);
    for (guint i = 0; i < result->differences->len; i++) {
        finder.difference = result->differences->pdata[i];
        if (case_result_expects(result, finder.difference))
            continue;
        find_in_difference(&finder, result);
        // `code` is the first kind.
        finder.code_changed |= g_str_equal(finder.difference->kind, "code");
    }
    return finder.edits;
}
