#include "run/state.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"

static const char failed_name[] = "last-failed";

char *state_path(const Config *config, const char *name) {
    return g_build_filename(config->root, ".karat", name, NULL);
}

bool state_prepare(const Config *config, GError **error) {
    g_autofree char *ignore = state_path(config, ".gitignore");
    return g_file_test(ignore, G_FILE_TEST_EXISTS) || file_write(ignore, "*\n", 2, error);
}

GHashTable *state_failed_ids(const Config *config) {
    g_autofree char *path = state_path(config, failed_name);
    g_autofree char *text = file_read_text(path, MAX_ARTIFACT_BYTES, "a list", NULL);
    GHashTable *ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char *rest = text;
    for (const char *id; (id = strsep(&rest, "\n"));)
        if (*id)
            g_hash_table_add(ids, g_strdup(id));
    return ids;
}

static char *updated_list(const Config *config, const RunResult *run, bool whole) {
    g_autoptr(GHashTable) ids = state_failed_ids(config);
    if (whole)
        g_hash_table_remove_all(ids);
    for (guint i = 0; i < run->cases->len; i++) {
        const CaseResult *result = run->cases->pdata[i];
        if (result->key) // so its fixture is no longer at fault
            g_hash_table_remove(ids, result->fixture);
        if (result->status == STATUS_FAIL)
            g_hash_table_add(ids, g_strdup(result->id));
        else
            g_hash_table_remove(ids, result->id);
    }
    g_autofree char **list = (char **)g_hash_table_get_keys_as_array(ids, NULL);
    return g_strjoinv("\n", list);
}

// A suite that cannot be written to only goes without `--failed`.
void state_note_failures(const Config *config, const RunResult *run, bool whole) {
    g_autofree char *path = state_path(config, failed_name);
    if ((run_result_count(run, STATUS_FAIL) == 0 && !g_file_test(path, G_FILE_TEST_EXISTS)) ||
        !state_prepare(config, NULL))
        return;
    // Shards may run side by side.
    const int lock = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        return;
    (void)flock(lock, LOCK_EX);
    g_autofree char *list = updated_list(config, run, whole);
    file_write(path, list, strlen(list), NULL);
    close(lock);
}
