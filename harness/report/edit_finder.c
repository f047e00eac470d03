#include "report/edit_finder.h"

static void tally_free(void *tally) {
    g_free(((Tally *)tally)->key);
    g_free(tally);
}

Tallies tallies_new(void) {
    return (Tallies){g_ptr_array_new_with_free_func(tally_free),
                     g_hash_table_new(g_str_hash, g_str_equal)};
}

void tallies_clear(Tallies *tallies) {
    g_ptr_array_unref(tallies->in_order);
    g_hash_table_unref(tallies->by_key);
}

Tally *tally_of(Tallies *tallies, const char *key, const char *hunk) {
    Tally *tally = g_hash_table_lookup(tallies->by_key, key);
    if (!tally) {
        tally = g_new(Tally, 1);
        *tally = (Tally){g_strdup(key), .hunk = hunk};
        g_ptr_array_add(tallies->in_order, tally);
        g_hash_table_insert(tallies->by_key, tally->key, tally);
    }
    return tally;
}

void edit_add(EditFinder *finder, const char *hunk, const char *first, const char *second) {
    Edit edit = {g_strconcat(finder->difference->kind, ": ", first, second, NULL),
                 finder->difference, hunk};
    if (g_hash_table_contains(finder->texts, edit.text)) {
        g_free(edit.text);
        return;
    }
    g_hash_table_add(finder->texts, edit.text);
    g_array_append_val(finder->edits, edit);
}

bool diff_line_next(DiffLine *line) {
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
