#include "suite/overrides.h"

#include "base/files.h"

static void override_free(void *data) {
    Override *override = data;
    g_free(override->pattern);
    g_ptr_array_unref(override->directives);
    g_free(override);
}

Overrides *overrides_new(void) {
    Overrides *overrides = g_new(Overrides, 1);
    overrides->all = g_ptr_array_new_with_free_func(override_free);
    overrides->by_stem =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    return overrides;
}

void overrides_free(Overrides *overrides) {
    g_hash_table_unref(overrides->by_stem);
    g_ptr_array_unref(overrides->all);
    g_free(overrides);
}

Override *overrides_add(Overrides *overrides, const char *pattern, uint32_t line) {
    Override *override = g_new(Override, 1);
    *override = (Override){g_strdup(pattern), line, overrides->all->len, directives_new()};
    g_ptr_array_add(overrides->all, override);
    g_autofree char *stem = g_strndup(pattern, strcspn(pattern, "*?[\\"));
    GPtrArray *alike = g_hash_table_lookup(overrides->by_stem, stem);
    if (!alike) {
        alike = g_ptr_array_new();
        g_hash_table_insert(overrides->by_stem, g_steal_pointer(&stem), alike);
    }
    g_ptr_array_add(alike, override);
    return override;
}

static void add_matching(const Overrides *overrides, const char *name, GPtrArray *found) {
    g_autofree char *stem = g_strdup(name);
    for (size_t length = strlen(name) + 1; length-- > 0;) {
        stem[length] = '\0';
        const GPtrArray *alike = g_hash_table_lookup(overrides->by_stem, stem);
        for (guint i = 0; alike && i < alike->len; i++) {
            Override *override = alike->pdata[i];
            if (path_matches(override->pattern, name) && !g_ptr_array_find(found, override, NULL))
                g_ptr_array_add(found, override);
        }
    }
}

static int compare_order(const void *left, const void *right) {
    return (int)(*(Override *const *)left)->index - (int)(*(Override *const *)right)->index;
}

GPtrArray *overrides_matching(const Overrides *overrides, const char *name,
                              const char *other_name) {
    GPtrArray *found = g_ptr_array_new();
    add_matching(overrides, name, found);
    if (other_name)
        add_matching(overrides, other_name, found);
    g_ptr_array_sort(found, compare_order);
    return found;
}
