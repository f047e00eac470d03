#include "suite/overrides.h"

#include "base/files.h"

enum { LONGEST_LITERAL = 63 };

static void override_free(void *data) {
    Override *override = data;
    g_free(override->pattern);
    g_ptr_array_unref(override->directives);
    g_free(override);
}

Overrides *overrides_new(void) {
    Overrides *overrides = g_new0(Overrides, 1);
    overrides->all = g_ptr_array_new_with_free_func(override_free);
    overrides->by_literal =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    return overrides;
}

void overrides_free(Overrides *overrides) {
    g_hash_table_unref(overrides->by_literal);
    g_ptr_array_unref(overrides->all);
    g_free(overrides);
}

// The longest run of characters that each matching name has. After "**" a slash may be missing, and
// nothing from a bracket or a backslash on is relied on.
static char *longest_literal(const char *pattern) {
    const char *best = pattern;
    size_t best_length = 0;
    for (const char *at = pattern; *at && !strchr("[\\", *at);) {
        const size_t length = strcspn(at, "*?[\\");
        if (length > best_length) {
            best = at;
            best_length = length;
        }
        at += length;
        at += g_str_has_prefix(at, "**/") ? strlen("**/") : *at == '*' || *at == '?';
    }
    return g_strndup(best, best_length);
}

Override *overrides_add(Overrides *overrides, const char *pattern, uint32_t line) {
    Override *override = g_new(Override, 1);
    *override = (Override){g_strdup(pattern), line, overrides->all->len, directives_new()};
    g_ptr_array_add(overrides->all, override);
    g_autofree char *literal = longest_literal(pattern);
    const size_t length = MIN(strlen(literal), LONGEST_LITERAL);
    overrides->lengths |= UINT64_C(1) << length;
    char *tail = literal + strlen(literal) - length;
    GPtrArray *alike = g_hash_table_lookup(overrides->by_literal, tail);
    if (!alike) {
        alike = g_ptr_array_new();
        g_hash_table_insert(overrides->by_literal, g_strdup(tail), alike);
    }
    g_ptr_array_add(alike, override);
    return override;
}

static void add_matching(const Overrides *overrides, const char *name, GHashTable *found) {
    const size_t size = strlen(name);
    for (size_t length = 0; length <= MIN(size, LONGEST_LITERAL); length++) {
        const size_t starts = length == 0 ? 1 : size - length + 1;
        for (size_t start = 0; overrides->lengths >> length & 1 && start < starts; start++) {
            char part[LONGEST_LITERAL + 1] = "";
            memcpy(part, name + start, length);
            const GPtrArray *alike = g_hash_table_lookup(overrides->by_literal, part);
            for (guint i = 0; alike && i < alike->len; i++)
                if (path_matches(((const Override *)alike->pdata[i])->pattern, name))
                    g_hash_table_add(found, alike->pdata[i]);
        }
    }
}

static int compare_order(const void *left, const void *right) {
    return (int)(*(Override *const *)left)->index - (int)(*(Override *const *)right)->index;
}

GPtrArray *overrides_matching(const Overrides *overrides, const char *name,
                              const char *other_name) {
    g_autoptr(GHashTable) matches = g_hash_table_new(NULL, NULL);
    add_matching(overrides, name, matches);
    if (other_name)
        add_matching(overrides, other_name, matches);
    GPtrArray *found = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, matches);
    for (void *override; g_hash_table_iter_next(&each, &override, NULL);)
        g_ptr_array_add(found, override);
    g_ptr_array_sort(found, compare_order);
    return found;
}
