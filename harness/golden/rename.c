// Pairs the lines of the two texts by a diff that ignores their names, and gives each fresh name
// the old one in the same place. A wrong pair costs a longer diff, never a false match: any
// renaming that is one to one leaves a function the same.
#include "golden/rename.h"

#include "base/diff.h"
#include "golden/code_names.h"

typedef struct Renamer {
    CodeNames *old;
    CodeNames *fresh;
    GHashTable *taken; // "FUNCTION NAME" for each name that the result has
} Renamer;

static const CodeLine *line_at(const CodeNames *names, guint index) {
    return &g_array_index(names->lines, CodeLine, index);
}

static CodeName *mentioned(const CodeNames *names, guint index) {
    return g_array_index(names->mentions, Mention, index).name;
}

// False if the function has that name already.
static bool take(const Renamer *renamer, CodeName *name, const char *text) {
    if ((name->is_given && g_hash_table_contains(renamer->fresh->shared, text)) ||
        !g_hash_table_add(renamer->taken, g_strdup_printf("%u %s", name->function, text)))
        return false;
    name->fixed = text;
    return true;
}

// Many lines have one shape. This tells them apart by the lines that make their operands and use
// their results.
static guint64 *keys_by_flow(const CodeNames *names) {
    enum { ROUNDS = 2 };
    const guint count = names->lines->len;
    guint64 *keys = g_new(guint64, count);
    for (guint i = 0; i < count; i++)
        keys[i] = line_at(names, i)->shape;
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree guint64 *earlier = g_memdup2(keys, count * sizeof *keys);
        for (guint i = 0; i < count; i++) {
            for (guint j = line_at(names, i)->first_mention; j < line_at(names, i)->end_mention;
                 j++) {
                const CodeName *name = mentioned(names, j);
                keys[i] = hash_mix(
                    keys[i], earlier[name->definition == i ? name->first_use : name->definition]);
            }
        }
    }
    return keys;
}

// Tells them apart by the names that are settled.
static guint64 *keys_by_names(const CodeNames *names) {
    guint64 *keys = g_new(guint64, names->lines->len);
    for (guint i = 0; i < names->lines->len; i++) {
        keys[i] = line_at(names, i)->shape;
        for (guint j = line_at(names, i)->first_mention; j < line_at(names, i)->end_mention; j++) {
            const char *fixed = mentioned(names, j)->fixed;
            keys[i] = hash_mix(keys[i], fixed ? g_str_hash(fixed) : 0);
        }
    }
    return keys;
}

static guint64 *keys_by_shape(const CodeNames *names) {
    guint64 *keys = g_new(guint64, names->lines->len);
    for (guint i = 0; i < names->lines->len; i++)
        keys[i] = line_at(names, i)->shape;
    return keys;
}

typedef guint64 *(*KeyMaker)(const CodeNames *names);

static char *text_of_keys(const CodeNames *names, KeyMaker make) {
    g_autofree guint64 *keys = make(names);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < names->lines->len; i++) {
        for (guint64 key = keys[i]; key != 0; key >>= 6)
            g_string_append_c(text, (char)('0' + (key & 63)));
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

// Reads "12,3" of a hunk's heading as the lines from `first` to before `end`, counted from 0.
static const char *read_range(const char *at, guint *first, guint *end) {
    char *rest = NULL;
    *first = (guint)g_ascii_strtoull(at, &rest, 10);
    const guint count = (guint)g_ascii_strtoull(rest + (*rest == ','), &rest, 10);
    *first -= count > 0;
    *end = *first + count;
    return rest;
}

// For each fresh line, the old one that it is, or G_MAXUINT.
static guint *pair_lines(const Renamer *renamer, KeyMaker make) {
    g_autofree char *before = text_of_keys(renamer->old, make);
    g_autofree char *after = text_of_keys(renamer->fresh, make);
    g_autofree char *diff = diff_unified(before, after, 0);
    const guint count = renamer->fresh->lines->len;
    guint *pairs = g_new(guint, count);
    guint old = 0;
    guint fresh = 0;
    for (const char *at = diff; (at = strstr(at, "@@ -"));) {
        guint first = 0;
        guint old_end = 0;
        guint fresh_end = 0;
        at = read_range(at + strlen("@@ -"), &first, &old_end);
        at = read_range(at + strlen(" +"), &first, &fresh_end);
        for (; fresh < fresh_end; fresh++)
            pairs[fresh] = fresh < first ? old++ : G_MAXUINT;
        old = old_end;
    }
    for (; fresh < count; fresh++)
        pairs[fresh] = old++;
    return pairs;
}

static void match_line(const Renamer *renamer, guint old_index, guint index, bool only_results) {
    const CodeLine *old = line_at(renamer->old, old_index);
    const CodeLine *fresh = line_at(renamer->fresh, index);
    const guint count = fresh->end_mention - fresh->first_mention;
    for (guint i = 0; count == old->end_mention - old->first_mention && i < count; i++) {
        CodeName *was = mentioned(renamer->old, old->first_mention + i);
        CodeName *name = mentioned(renamer->fresh, fresh->first_mention + i);
        if (!was->fixed && !name->fixed && (!only_results || name->definition == index) &&
            was->stem_length == name->stem_length &&
            memcmp(was->text, name->text, name->stem_length) == 0 && take(renamer, name, was->text))
            was->fixed = was->text;
    }
}

// A line's result says more than its operands, which an edit may have swapped.
static void match_names(const Renamer *renamer, KeyMaker make) {
    g_autofree guint *pairs = pair_lines(renamer, make);
    for (int only_results = 1; only_results >= 0; only_results--)
        for (guint i = 0; i < renamer->fresh->lines->len; i++)
            if (pairs[i] < renamer->old->lines->len)
                match_line(renamer, pairs[i], i, only_results);
}

static bool has_unsettled(const CodeNames *names) {
    for (guint i = 0; i < names->names->len; i++) {
        const CodeName *name = names->names->pdata[i];
        if (name->is_given && !name->fixed)
            return true;
    }
    return false;
}

// A new value gets the lowest number that is free.
static void name_the_rest(const Renamer *renamer) {
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < renamer->fresh->names->len; i++) {
        CodeName *name = renamer->fresh->names->pdata[i];
        if (name->fixed)
            continue;
        const int length = (int)name->stem_length;
        char *stem = g_strdup_printf("%u %.*s", name->function, length, name->text);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, stem));
        while (!name->fixed) {
            g_autofree char *text = g_strdup_printf("%.*s%u", length, name->text, ++count);
            take(renamer, name, g_string_chunk_insert_const(renamer->fresh->strings, text));
        }
        g_hash_table_insert(counts, stem, GUINT_TO_POINTER(count));
    }
}

static char *renamed_text(const CodeNames *names, const char *text) {
    GString *out = g_string_sized_new(strlen(text));
    for (guint i = 0; i < names->mentions->len; i++) {
        const Mention *mention = &g_array_index(names->mentions, Mention, i);
        g_string_append_len(out, text, mention->start - text);
        g_string_append(out, mention->name->fixed);
        text = mention->start + strlen(mention->name->text);
    }
    return g_string_free(g_string_append(out, text), FALSE);
}

char *rename_to_match(const char *old, const char *fresh) {
    static const KeyMaker makers[] = {keys_by_flow, keys_by_names, keys_by_shape};
    if (g_str_equal(old, fresh))
        return g_strdup(fresh);
    g_autoptr(CodeNames) old_names = code_names_new(old);
    g_autoptr(CodeNames) names = code_names_new(fresh);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Renamer renamer = {old_names, names, taken};
    for (guint i = 0; i < names->names->len; i++) {
        CodeName *name = names->names->pdata[i];
        if (!name->is_given)
            take(&renamer, name, name->text);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(makers) && has_unsettled(names) && has_unsettled(old_names);
         i++)
        match_names(&renamer, makers[i]);
    name_the_rest(&renamer);
    return renamed_text(names, fresh);
}
