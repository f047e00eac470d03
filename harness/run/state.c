#include "run/state.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"

static const char failed_name[] = "last-failed";
static const char golden_mark[] = "\t(golden)";

char *state_path(const Config *config, const char *name) {
    return g_build_filename(config->root, ".karat", name, NULL);
}

bool state_prepare(const Config *config, GError **error) {
    g_autofree char *ignore = state_path(config, ".gitignore");
    return g_file_test(ignore, G_FILE_TEST_EXISTS) || file_write(ignore, "*\n", 2, error);
}

// Maps each id to itself if it failed for a golden, else to NULL.
GHashTable *state_failed_ids(const Config *config) {
    g_autofree char *path = state_path(config, failed_name);
    g_autofree char *text = file_read_text(path, MAX_ARTIFACT_BYTES, "a list", NULL);
    GHashTable *ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char *rest = text;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        const bool of_golden = g_str_has_suffix(line, golden_mark);
        if (!*line)
            continue;
        char *id = g_strndup(line, strlen(line) - (of_golden ? strlen(golden_mark) : 0));
        g_hash_table_replace(ids, id, of_golden ? id : NULL);
    }
    return ids;
}

static gboolean is_settled(G_GNUC_UNUSED void *id, void *of_golden, void *compared_goldens) {
    return *(const bool *)compared_goldens || !of_golden;
}

// A run that compared no goldens cannot tell that a golden's failure is over.
static char *updated_list(const Config *config, const RunResult *run, bool whole) {
    g_autoptr(GHashTable) ids = state_failed_ids(config);
    bool compared = !strstr(run->checks, "--no-golden");
    if (whole)
        g_hash_table_foreach_remove(ids, is_settled, &compared);
    for (guint i = 0; i < run->cases->len; i++) {
        const CaseResult *result = run->cases->pdata[i];
        if (result->key) // so its fixture is no longer at fault
            g_hash_table_remove(ids, result->fixture);
        if (!is_settled(NULL, g_hash_table_lookup(ids, result->id), &compared))
            continue;
        g_hash_table_remove(ids, result->id);
        if (result->status == STATUS_FAIL) {
            char *id = g_strdup(result->id);
            g_hash_table_insert(ids, id, result->accept || result->differences->len ? id : NULL);
        }
    }
    GString *list = g_string_new(NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, ids);
    for (void *id, *of_golden; g_hash_table_iter_next(&each, &id, &of_golden);)
        g_string_append_printf(list, "%s%s\n", (const char *)id, of_golden ? golden_mark : "");
    return g_string_free(list, FALSE);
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
