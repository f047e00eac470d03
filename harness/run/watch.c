#include "run/watch.h"

#include <poll.h>

#include "base/files.h"
#include "base/text.h"
#include "golden/digest.h"
#include "golden/stale.h"
#include "pool/pool.h"
#include "run/session.h"

enum { PAUSE_MILLISECONDS = 150 };

struct Watch {
    const Config *config;
    GHashTable *dependencies;
    GHashTable *stamps;  // path -> text
    GHashTable *changed; // a set of paths
    gint64 since;        // when the files were first looked at, in real time
};

static GHashTable *table_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void stamp(GHashTable *stamps, const char *path) {
    char *text = g_hash_table_contains(stamps, path) ? NULL : file_stamp(path);
    if (text)
        g_hash_table_insert(stamps, g_strdup(path), text);
}

static void stamp_all(GHashTable *stamps, const char *folder, GPtrArray *names) {
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        stamp(stamps, path);
    }
    g_clear_pointer(&names, g_ptr_array_unref);
}

static char *program_of(const Config *config, const ExternalCompiler *compiler) {
    const char *name = compiler->command->pdata[0];
    char *found = strchr(name, '/') ? NULL : g_find_program_in_path(name);
    return found ? found : g_canonicalize_filename(name, config->root);
}

static GHashTable *look(const Watch *watch) {
    const Config *config = watch->config;
    GHashTable *stamps = table_new();
    stamp(stamps, config->path);
    stamp_all(stamps, config->fixtures, discovery_list_files(config, NULL));
    stamp_all(stamps, config->golden, golden_folder_files(config));
    for (guint i = 0; i < config->compilers->len; i++) {
        g_autofree char *program = program_of(config, config->compilers->pdata[i]);
        stamp(stamps, program);
    }
    // An include that no case has now may be wanted again.
    g_autofree const char **known =
        watch->stamps ? (const char **)g_hash_table_get_keys_as_array(watch->stamps, NULL) : NULL;
    for (const char **path = known; path && *path; path++)
        stamp(stamps, *path);
    GHashTableIter cases;
    g_hash_table_iter_init(&cases, watch->dependencies);
    for (void *paths; g_hash_table_iter_next(&cases, NULL, &paths);)
        for (char **path = paths; *path; path++)
            stamp(stamps, *path);
    return stamps;
}

Watch *watch_new(const Config *config, GHashTable *dependencies) {
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){config, dependencies, .changed = table_new(), .since = g_get_real_time()};
    watch->stamps = look(watch);
    return watch;
}

void watch_free(Watch *watch) {
    g_hash_table_unref(watch->stamps);
    g_hash_table_unref(watch->changed);
    g_free(watch);
}

// Returns whether anything differs. An include that a compile has only now named is no change,
// unless it is younger than the watch.
static bool compare(Watch *watch) {
    g_autoptr(GHashTable) old = watch->stamps;
    watch->stamps = look(watch);
    bool differs = false;
    GHashTableIter files;
    g_hash_table_iter_init(&files, watch->stamps);
    for (void *path, *now; g_hash_table_iter_next(&files, &path, &now);) {
        const char *before = g_hash_table_lookup(old, path);
        const bool listed =
            path_under(path, watch->config->fixtures) || path_under(path, watch->config->golden);
        if (before ? !g_str_equal(before, now)
                   : listed || g_ascii_strtoll(now, NULL, 10) >= watch->since) {
            g_hash_table_insert(watch->changed, g_strdup(path), NULL);
            differs = true;
        }
        g_hash_table_remove(old, path);
    }
    g_hash_table_iter_init(&files, old);
    for (void *path; g_hash_table_iter_next(&files, &path, NULL); differs = true)
        g_hash_table_insert(watch->changed, g_strdup(path), NULL);
    return differs;
}

// One quiet pause must follow, so that a file half saved is not read.
bool watch_wait(Watch *watch) {
    g_hash_table_remove_all(watch->changed);
    do
        poll(NULL, 0, PAUSE_MILLISECONDS);
    while (!pool_interrupted() && (compare(watch) || g_hash_table_size(watch->changed) == 0));
    return !pool_interrupted();
}

bool watch_config_changed(const Watch *watch) {
    return g_hash_table_contains(watch->changed, watch->config->path);
}

static bool is_touched(const Watch *watch, const Case *test) {
    const Config *config = watch->config;
    // A case with no record is new, or has crashed.
    char **paths = g_hash_table_lookup(watch->dependencies, test->id);
    bool touched = !paths || g_hash_table_contains(watch->changed, test->fixture->path);
    for (char **path = paths; !touched && *path; path++)
        touched = g_hash_table_contains(watch->changed, *path) || g_str_equal(*path, ANY_FILE);
    for (OutputKind kind = 0; !touched && kind < OUTPUT_TOTAL; kind++) {
        g_autofree char *golden = case_golden_path(test, kind);
        touched = g_hash_table_contains(watch->changed, golden);
    }
    g_autofree char *digest = digest_path(config, test->fixture->name);
    touched = touched || g_hash_table_contains(watch->changed, digest);
    const ExternalCompiler *compiler = test->compiler->external;
    g_autofree char *program = compiler ? program_of(config, compiler) : NULL;
    return touched || (program && g_hash_table_contains(watch->changed, program));
}

void watch_narrow(const Watch *watch, RunPlan *plan) {
    guint kept = 0;
    for (guint i = 0; i < plan->cases->len; i++)
        if (is_touched(watch, plan->cases->pdata[i]))
            plan->cases->pdata[kept++] = plan->cases->pdata[i];
    g_ptr_array_set_size(plan->cases, (gint)kept);
    plan->whole = false;
}
