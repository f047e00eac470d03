#include "run/watch.h"

#include "base/files.h"
#include "golden/digest.h"
#include "golden/stale.h"
#include "pool/pool.h"
#include "run/file_events.h"

enum {
    // Milliseconds of quiet that must follow a change: after a file was closed; and after one was
    // found changed, or went, which an editor may be in the midst of saving.
    SAVED_PAUSE = 2,
    UNSURE_PAUSE = 100,
    // Between two looks, at the least, and as a multiple of what one takes.
    LOOK_PAUSE = 250,
    LOOK_RARITY = 20,
};

struct Watch {
    const Config *config;
    GHashTable *dependencies;
    FileEvents *events;
    GHashTable *stamps;  // path -> file_stamp, or NULL for a file that is not there
    GHashTable *changed; // path -> its stamp before this wait
    gint64 round_start;  // when the last wait ended, in real time
    gint64 next_look;
    int pause;
};

static GHashTable *table_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void note_change(Watch *watch, const char *path, int pause) {
    if (!g_hash_table_contains(watch->changed, path))
        g_hash_table_insert(watch->changed, g_strdup(path),
                            g_strdup(g_hash_table_lookup(watch->stamps, path)));
    watch->pause = MAX(watch->pause, pause);
}

static void check_file(Watch *watch, const char *path, int pause) {
    char *stamp = file_stamp(path);
    const bool came_and_went = !stamp && g_hash_table_contains(watch->changed, path) &&
                               !g_hash_table_lookup(watch->changed, path);
    if (g_strcmp0(stamp, g_hash_table_lookup(watch->stamps, path)) != 0)
        note_change(watch, path, stamp || came_and_went ? pause : UNSURE_PAUSE);
    g_hash_table_insert(watch->stamps, g_strdup(path), stamp);
}

static void check_listed(Watch *watch, const char *folder, GPtrArray *names) {
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (g_hash_table_contains(watch->stamps, path))
            continue;
        file_events_follow(watch->events, path);
        check_file(watch, path, UNSURE_PAUSE);
    }
    g_clear_pointer(&names, g_ptr_array_unref);
}

static void look(Watch *watch) {
    const Config *config = watch->config;
    const gint64 started = g_get_monotonic_time();
    g_autofree const char **known =
        (const char **)g_hash_table_get_keys_as_array(watch->stamps, NULL);
    for (const char **path = known; *path; path++) {
        file_events_follow(watch->events, *path);
        check_file(watch, *path, UNSURE_PAUSE);
    }
    check_listed(watch, config->fixtures, discovery_list_files(config, NULL));
    check_listed(watch, config->golden, golden_folder_files(config, NULL));
    const gint64 now = g_get_monotonic_time();
    watch->next_look =
        now + MAX(LOOK_PAUSE * G_TIME_SPAN_MILLISECOND, LOOK_RARITY * (now - started));
}

// A file that a compile has only now named is no change, unless it is younger than that compile.
static void add_dependencies(Watch *watch) {
    GHashTableIter cases;
    g_hash_table_iter_init(&cases, watch->dependencies);
    for (void *paths; g_hash_table_iter_next(&cases, NULL, &paths);) {
        for (char **path = paths; *path; path++) {
            if (g_hash_table_contains(watch->stamps, *path))
                continue;
            file_events_follow(watch->events, *path);
            char *stamp = file_stamp(*path);
            if (stamp && g_ascii_strtoll(stamp, NULL, 10) >= watch->round_start)
                note_change(watch, *path, UNSURE_PAUSE);
            g_hash_table_insert(watch->stamps, g_strdup(*path), stamp);
        }
    }
}

Watch *watch_new(const Config *config, GHashTable *dependencies) {
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){config,      dependencies, file_events_new(),
                     table_new(), table_new(),  .round_start = g_get_real_time()};
    g_hash_table_insert(watch->stamps, g_strdup(config->path), NULL);
    look(watch);
    return watch;
}

void watch_free(Watch *watch) {
    file_events_free(watch->events);
    g_hash_table_unref(watch->stamps);
    g_hash_table_unref(watch->changed);
    g_free(watch);
}

static void take_events(Watch *watch, int milliseconds) {
    g_autoptr(GPtrArray) paths = file_events_wait(watch->events, milliseconds);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_hash_table_contains(watch->stamps, path) ||
            path_under(path, watch->config->fixtures) || path_under(path, watch->config->golden))
            check_file(watch, path, SAVED_PAUSE);
    }
}

static int milliseconds_to(gint64 time) {
    return (int)MAX((time - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND + 1, 0);
}

// Waits out the pause, and says whether nothing changed in it.
static bool is_quiet(Watch *watch) {
    g_autofree const char **paths =
        (const char **)g_hash_table_get_keys_as_array(watch->changed, NULL);
    const gint64 end = g_get_monotonic_time() + watch->pause * G_TIME_SPAN_MILLISECOND;
    watch->pause = 0;
    while (watch->pause == 0 && !pool_interrupted() && g_get_monotonic_time() < end)
        take_events(watch, milliseconds_to(end));
    for (const char **path = paths; *path; path++)
        check_file(watch, *path, UNSURE_PAUSE);
    return watch->pause == 0;
}

bool watch_wait(Watch *watch) {
    g_hash_table_remove_all(watch->changed);
    watch->pause = 0;
    add_dependencies(watch);
    while (!pool_interrupted() && g_hash_table_size(watch->changed) == 0) {
        take_events(watch, MIN(milliseconds_to(watch->next_look), LOOK_PAUSE));
        if (watch->pause == 0 && g_get_monotonic_time() >= watch->next_look)
            look(watch);
    }
    const gint64 latest = g_get_monotonic_time() + G_TIME_SPAN_SECOND; // a log is never quiet
    while (!pool_interrupted() && !is_quiet(watch) && g_get_monotonic_time() < latest) {
    }
    watch->round_start = g_get_real_time();
    return !pool_interrupted();
}

bool watch_config_changed(const Watch *watch) {
    return g_hash_table_contains(watch->changed, watch->config->path);
}

static bool any_changed(const Watch *watch, char **paths) {
    for (char **path = paths; *path; path++)
        if (g_hash_table_contains(watch->changed, *path))
            return true;
    return false;
}

GHashTable *watch_fixtures(const Watch *watch) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, watch->changed);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        if (path_under(path, watch->config->golden))
            g_hash_table_add(names, g_path_get_dirname(path_under(path, watch->config->golden)));
        if (path_under(path, watch->config->fixtures))
            g_hash_table_add(names, g_strdup(path_under(path, watch->config->fixtures)));
    }
    g_hash_table_iter_init(&each, watch->dependencies);
    for (void *id, *paths; g_hash_table_iter_next(&each, &id, &paths);)
        if (any_changed(watch, paths))
            g_hash_table_add(names, g_strndup(id, (size_t)(strrchr(id, '@') - (char *)id)));
    return names;
}

static bool is_touched(const Watch *watch, const Case *test) {
    char **paths = g_hash_table_lookup(watch->dependencies, test->id);
    g_autofree char *digest = digest_path(watch->config, test->fixture->name);
    bool touched =
        !paths || any_changed(watch, paths) || g_hash_table_contains(watch->changed, digest);
    for (OutputKind kind = 0; !touched && kind < OUTPUT_TOTAL; kind++) {
        g_autofree char *golden = case_golden_path(test, kind);
        touched = g_hash_table_contains(watch->changed, golden);
    }
    return touched;
}

void watch_narrow(const Watch *watch, RunPlan *plan) {
    guint kept = 0;
    for (guint i = 0; i < plan->cases->len; i++)
        if (is_touched(watch, plan->cases->pdata[i]))
            plan->cases->pdata[kept++] = plan->cases->pdata[i];
    g_ptr_array_set_size(plan->cases, (gint)kept);
}
