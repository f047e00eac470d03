// A diff of `lines`, as instructions that moved and warnings that came or went.
#include "base/text.h"
#include "report/edit_finder.h"
#include "report/shape.h"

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
static void follow_heading(EditFinder *finder, Headings *headings, const DiffLine *line) {
    g_autofree char *text = source_text_of(line->text);
    g_autofree char *removed = g_steal_pointer(&headings->removed);
    const bool edited =
        line->marker == '+' && removed && !g_str_equal(removed, text) && is_edited(removed, text);
    if (line->marker != '+')
        add_to_heading(headings->before, text);
    if (line->marker != '-')
        add_to_heading(headings->after, edited ? removed : text);
    g_autofree char *quoted = edited ? g_strdup_printf("`%s`", text + strspn(text, " <")) : NULL;
    if (quoted)
        edit_add(finder, line->hunk, "a line now reads ", quoted);
    if (line->marker == '-')
        headings->removed = g_str_has_prefix(text, caller_mark) && removed
                                ? g_steal_pointer(&removed)
                                : g_steal_pointer(&text);
}

// "  declaration: function 'main' is ...", without its names; or NULL for any other line.
static char *warning_shape(const char *text) {
    g_autofree char *word = g_strndup(text, strcspn(text, ":"));
    if (!g_str_has_prefix(word, "  ") || !text[strlen(word)] ||
        word_index(word + strlen("  "), check_names) < 0)
        return NULL;
    g_autofree char *shape = line_shape(text, false, NULL);
    g_auto(GStrv) parts = g_strsplit(shape, "'", -1);
    for (size_t i = 1; parts[i - 1] && parts[i]; i += 2) {
        g_free(parts[i]);
        parts[i] = g_strdup("_");
    }
    return g_strjoinv("'", parts);
}

// Each key is a mnemonic, a space and the source line that it stands under.
static void count_pairs(EditFinder *finder, Tallies *pairs) {
    g_autoptr(GString) before = g_string_new(NULL);
    g_autoptr(GString) after = g_string_new(NULL);
    Headings headings = {.before = before, .after = after};
    for (DiffLine line = {.rest = finder->difference->diff}; diff_line_next(&line);) {
        const bool has_mnemonics = g_str_has_prefix(line.text, mnemonic_indent);
        g_autofree char *shape = warning_shape(line.text);
        if (!has_mnemonics && !shape)
            follow_heading(finder, &headings, &line);
        if (line.marker != '+' && has_mnemonics)
            count_mnemonics(pairs, &line, before->str, false);
        if (line.marker != '-' && has_mnemonics)
            count_mnemonics(pairs, &line, after->str, true);
        if (*line.text && *line.text != ' ' && !g_str_equal(line.text, "warnings:"))
            shape = line_shape(line.text, false, NULL); // a function
        if (shape && strchr("+-", line.marker))
            edit_add(finder, line.hunk, line.marker == '+' ? "+ " : "- ", shape);
    }
    g_free(headings.removed);
}

// Where instructions come from or go to.
typedef enum Spot {
    SPOT_NO_LINE,
    SPOT_BRACE,      // they go to a line that only closes a block
    SPOT_WHOLE_LINE, // they come from a line that keeps none
    SPOT_LINE,
    SPOT_TOTAL,
} Spot;

// What happened to one mnemonic: at how many places of each sort it went and came.
typedef struct Moves {
    int from[SPOT_TOTAL];
    int to[SPOT_TOTAL];
    const char *hunks[SPOT_TOTAL]; // the first in which it came there
} Moves;

static const char *heading_of(const Tally *pair) {
    return strchr(pair->key, ' ') + 1;
}

// "  }  #2" or "  util.h: }".
static bool is_closing_brace(const char *heading) {
    const char *end = strstr(heading + strspn(heading, " "), "  ");
    g_autofree char *text = g_strndup(heading, end ? (size_t)(end - heading) : strlen(heading));
    return g_str_equal(text, "  }") || g_str_has_suffix(text, ": }");
}

static void note_move(Moves *moves, const Tally *pair, GHashTable *kept_lines) {
    const char *heading = heading_of(pair);
    const bool has_none = g_str_has_suffix(heading, no_line);
    if (pair->added < pair->removed) {
        const bool keeps_some = g_hash_table_contains(kept_lines, heading);
        moves->from[has_none ? SPOT_NO_LINE : keeps_some ? SPOT_LINE : SPOT_WHOLE_LINE]++;
        return;
    }
    const Spot spot = has_none ? SPOT_NO_LINE : is_closing_brace(heading) ? SPOT_BRACE : SPOT_LINE;
    moves->to[spot]++;
    moves->hunks[spot] = moves->hunks[spot] ? moves->hunks[spot] : pair->hunk;
}

// A move that says nothing about the instruction is one cause, whichever the mnemonic.
static void describe_moves(EditFinder *finder, const char *mnemonic, const Moves *moves) {
    if (moves->to[SPOT_NO_LINE] > 0)
        edit_add(finder, moves->hunks[SPOT_NO_LINE], mnemonic, " loses its line");
    if (moves->to[SPOT_BRACE] > 0)
        edit_add(finder, moves->hunks[SPOT_BRACE], "instructions go to a closing brace", NULL);
    const char *hunk = moves->hunks[SPOT_LINE];
    const int to_braces = MAX(moves->to[SPOT_BRACE] - moves->from[SPOT_NO_LINE], 0);
    if (hunk && moves->from[SPOT_NO_LINE] > 0)
        edit_add(finder, hunk, "instructions that had no line get one", NULL);
    if (hunk && moves->from[SPOT_WHOLE_LINE] > 0)
        edit_add(finder, hunk, "all that was on one line is on another line", NULL);
    if (hunk && moves->from[SPOT_LINE] > to_braces + moves->to[SPOT_NO_LINE])
        edit_add(finder, hunk, mnemonic, " is on another line");
}

void edits_find_in_lines(EditFinder *finder) {
    g_auto(Tallies) pairs = tallies_new();
    g_auto(Tallies) mnemonics = tallies_new();
    g_autoptr(GHashTable) kept_lines = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) moves = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    count_pairs(finder, &pairs);
    for (guint i = 0; i < pairs.in_order->len; i++)
        if (((const Tally *)pairs.in_order->pdata[i])->added > 0)
            g_hash_table_add(kept_lines, (char *)heading_of(pairs.in_order->pdata[i]));
    for (guint i = 0; i < pairs.in_order->len; i++) {
        const Tally *pair = pairs.in_order->pdata[i];
        if (pair->added == pair->removed)
            continue;
        g_autofree char *word = g_strndup(pair->key, strcspn(pair->key, " "));
        Tally *mnemonic = tally_of(&mnemonics, word, pair->hunk);
        *(pair->added > pair->removed ? &mnemonic->added : &mnemonic->removed) += 1;
        if (!g_hash_table_contains(moves, mnemonic))
            g_hash_table_insert(moves, mnemonic, g_new0(Moves, 1));
        note_move(g_hash_table_lookup(moves, mnemonic), pair, kept_lines);
    }
    for (guint i = 0; i < mnemonics.in_order->len; i++) {
        const Tally *mnemonic = mnemonics.in_order->pdata[i];
        if (mnemonic->added > 0 && mnemonic->removed > 0)
            describe_moves(finder, mnemonic->key, g_hash_table_lookup(moves, mnemonic));
        else if (!finder->code_changed)
            edit_add(finder, mnemonic->hunk, mnemonic->added > 0 ? "+ " : "- ", mnemonic->key);
    }
}
