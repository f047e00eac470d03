#include "golden/digest.h"

#include <errno.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"

struct DigestEdits {
    GHashTable *files; // path -> what digest_read gives
};

char *digest_path(const Config *config, const char *fixture) {
    return g_build_filename(config->golden, fixture, DIGEST_NAME, NULL);
}

static void line_free(void *line) {
    g_free(((DigestLine *)line)->text);
    g_free(line);
}

static GHashTable *lines_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, line_free);
}

static char *key_of(const char *text) {
    return g_strndup(text, strcspn(text, "\t\n"));
}

// False if it took the place of a line.
static bool put_line(GHashTable *lines, const char *text, uint32_t number) {
    DigestLine *line = g_new(DigestLine, 1);
    *line = (DigestLine){g_strchomp(g_strdup(text)), number};
    return g_hash_table_insert(lines, key_of(line->text), line);
}

GHashTable *digest_read(const char *path, GError **error) {
    g_autoptr(GHashTable) lines = lines_new();
    if (access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return g_steal_pointer(&lines);
    g_autofree char *text = file_read_text(path, MAX_ARTIFACT_BYTES, "a golden", error);
    if (!text)
        return NULL;
    char *rest = text;
    uint32_t number = 1;
    for (char *line; (line = strsep(&rest, "\n")); number++) {
        if (*g_strchomp(line) && !put_line(lines, line, number)) {
            error_set(error, ERROR_INPUT, "line %u of the digest repeats a case", number);
            return NULL;
        }
    }
    return g_steal_pointer(&lines);
}

DigestEdits *digest_edits_new(void) {
    DigestEdits *edits = g_new(DigestEdits, 1);
    edits->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    return edits;
}

void digest_edits_free(DigestEdits *edits) {
    g_hash_table_unref(edits->files);
    g_free(edits);
}

void digest_edits_add(DigestEdits *edits, const char *path, const Difference *difference) {
    GHashTable *lines = g_hash_table_lookup(edits->files, path);
    if (!lines) {
        lines = digest_read(path, NULL);
        lines = lines ? lines : lines_new();
        g_hash_table_insert(edits->files, g_strdup(path), lines);
    }
    for (const char *at = difference->diff; at && (at = strstr(at, "\n-")); at++) {
        g_autofree char *key = key_of(at + strlen("\n-"));
        g_hash_table_remove(lines, key);
    }
    if (difference->actual)
        put_line(lines, difference->actual, 0);
}

static GPtrArray *sorted_keys(GHashTable *table) {
    GPtrArray *keys = strings_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, table);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);)
        g_ptr_array_add(keys, g_strdup(key));
    strings_sort(keys);
    return keys;
}

GPtrArray *digest_edits_paths(const DigestEdits *edits) {
    return sorted_keys(edits->files);
}

char *digest_edits_text(const DigestEdits *edits, const char *path) {
    GHashTable *lines = g_hash_table_lookup(edits->files, path);
    g_autoptr(GPtrArray) keys = sorted_keys(lines);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < keys->len; i++)
        g_string_append_printf(text, "%s\n",
                               ((DigestLine *)g_hash_table_lookup(lines, keys->pdata[i]))->text);
    return g_string_free(text, keys->len == 0);
}
