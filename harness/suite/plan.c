#include "suite/plan.h"

#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"

// A folder on the way down, so that a link back up is not followed for ever.
typedef struct Ancestor {
    struct stat status;
    const struct Ancestor *parent;
} Ancestor;

static bool is_foreign(const Config *config, const char *path, const GPtrArray *names) {
    return g_str_equal(path, config->golden) || strings_contain(names, IGNORE_MARKER) ||
           strings_contain(names, CONFIG_NAME);
}

static bool walk(const Config *config, const char *path, const Ancestor *parent, GPtrArray *files,
                 GError **error) {
    Ancestor self = {.parent = parent};
    if ((stat(path, &self.status) != 0 || !S_ISDIR(self.status.st_mode)) && parent) {
        g_ptr_array_add(files, g_strdup(path_under(path, config->fixtures)));
        return true;
    }
    for (const Ancestor *above = parent; above; above = above->parent)
        if (above->status.st_ino == self.status.st_ino &&
            above->status.st_dev == self.status.st_dev)
            return true;
    g_autoptr(GPtrArray) names = folder_list(path, error);
    if (!names)
        return false;
    if (parent && is_foreign(config, path, names))
        return true;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (*name != '.' && !walk(config, inner, &self, files, error))
            return false;
    }
    return true;
}

GPtrArray *plan_list_files(const Config *config, GError **error) {
    g_autoptr(GPtrArray) files = strings_new();
    if (!walk(config, config->fixtures, NULL, files, error))
        return NULL;
    strings_sort(files);
    return g_steal_pointer(&files);
}

static bool is_fixture(const Config *config, const char *name) {
    return config_compiler_for(config, name, language_of(config->languages, name)) != NULL;
}

// Maps each name that another has too, on a file system that ignores letter case, to that other.
static GHashTable *find_twins(const GPtrArray *names) {
    GHashTable *twins = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        if (!g_utf8_validate(name, -1, NULL))
            continue;
        g_autofree char *composed = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
        char *key = g_utf8_casefold(composed, -1);
        char *other = g_hash_table_lookup(folded, key);
        if (other) {
            g_hash_table_insert(twins, name, other);
            g_hash_table_insert(twins, other, name);
        }
        g_hash_table_insert(folded, key, name);
    }
    return twins;
}

static void check_name(Fixture *fixture, const char *twin) {
    if (twin)
        findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1,
                     "the name differs from %s only in letter case, so on macOS and Windows "
                     "their goldens would be one: rename one",
                     twin);
    else if (!g_utf8_validate(fixture->name, -1, NULL) || strchr(fixture->name, '\n'))
        findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1,
                     "the file's name is not one line of UTF-8: rename it");
    else
        return;
    g_ptr_array_set_size(fixture->cases, 0);
}

static void warn_of_idle_overrides(Plan *plan, const GPtrArray *names) {
    const Config *config = plan->config;
    for (guint i = 0; i < config->overrides->len; i++) {
        const Override *override = config->overrides->pdata[i];
        bool used = g_str_equal(override->pattern, "*");
        for (guint j = 0; j < names->len && !used; j++)
            used = override_matches(config, override, names->pdata[j]);
        if (!used)
            g_ptr_array_add(plan->warnings,
                            g_strdup_printf(CONFIG_NAME ":%u: warning: '%s' matches no fixture",
                                            override->line, override->pattern));
    }
}

Plan *plan_new(const Config *config, Selection *selection, GError **error) {
    g_autoptr(GPtrArray) files = plan_list_files(config, error);
    if (!files)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++)
        if (is_fixture(config, files->pdata[i]))
            g_ptr_array_add(names, files->pdata[i]);
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){
        .config = config,
        .fixtures =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)fixture_free),
        .cases = g_ptr_array_new(),
        .broken = g_ptr_array_new(),
        .warnings = strings_new(),
    };
    warn_of_idle_overrides(plan, names);
    g_autoptr(GHashTable) twins = find_twins(names);
    for (guint i = 0; i < names->len; i++) {
        if (!selection_may_take(selection, names->pdata[i]))
            continue;
        Fixture *fixture = fixture_load(config, names->pdata[i]);
        if (fixture->source)
            source_forget_text(fixture->source);
        check_name(fixture, g_hash_table_lookup(twins, fixture->name));
        g_hash_table_insert(plan->fixtures, fixture->name, fixture);
        if (fixture->findings->len > 0)
            g_ptr_array_add(plan->broken, fixture);
        for (guint j = 0; j < fixture->cases->len; j++)
            selection_note_case(selection, ((const Case *)fixture->cases->pdata[j])->id);
        for (guint j = 0; j < fixture->cases->len; j++) {
            Case *test = fixture->cases->pdata[j];
            if (selection_takes(selection, test->id, fixture->name, test->key))
                g_ptr_array_add(plan->cases, test);
        }
    }
    for (guint i = plan->broken->len; i-- > 0;) {
        const Fixture *fixture = plan->broken->pdata[i];
        if (!selection_takes(selection, fixture->name, fixture->name, NULL))
            g_ptr_array_remove_index(plan->broken, i);
    }
    return plan;
}

void plan_free(Plan *plan) {
    g_hash_table_unref(plan->fixtures);
    g_ptr_array_unref(plan->cases);
    g_ptr_array_unref(plan->broken);
    g_ptr_array_unref(plan->warnings);
    g_free(plan);
}
