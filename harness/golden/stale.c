#include "golden/stale.h"

#include <dirent.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"
#include "golden/digest.h"

static bool is_folder(const char *folder, const struct dirent *entry) {
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void walk(const char *top, const char *name, const Selection *selection, GPtrArray *files) {
    g_autofree char *path = g_build_filename(top, name, NULL);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.')
            continue;
        g_autofree char *inner = g_build_filename(name, entry->d_name, NULL);
        if (!is_folder(path, entry))
            g_ptr_array_add(files, g_steal_pointer(&inner));
        else if (!selection || selection_may_take(selection, inner))
            walk(top, inner, selection, files);
    }
    if (folder)
        closedir(folder);
}

GPtrArray *golden_folder_files(const Config *config, const Selection *selection) {
    GPtrArray *files = strings_new();
    walk(config->golden, "", selection, files);
    return files;
}

// NULL if a case owns it, or it may.
static const char *why_stale(const Fixture *fixture, const char *key, OutputKind kind) {
    if (!fixture)
        return "its fixture is gone";
    if (fixture->findings->len > 0)
        return NULL;
    const Case *test = fixture_find_case(fixture, key);
    if (!test)
        return "its fixture has no such case";
    if (case_settings(test)->digest)
        return "its case has a digest";
    return case_settings(test)->goldens & output_bit(kind) ? NULL
                                                           : "its case has no golden of this kind";
}

static CaseResult *stale_result(const char *id, const char *fixture, const char *key,
                                const char *why) {
    CaseResult *result = case_result_new(id, fixture);
    g_autofree char *operand = g_strconcat(fixture, key ? "@" : NULL, key, NULL);
    findings_add(result->findings, CHECK_STALE_GOLDEN, id, 0, "no case owns this golden: %s", why);
    result->status = STATUS_FAIL;
    result->repeat = shell_karat("run", operand);
    result->accept = shell_karat("update --prune", operand);
    return result;
}

static bool is_owned(const Fixture *fixture, const char *key) {
    const Case *test = fixture_find_case(fixture, key);
    return test && case_settings(test)->digest && case_settings(test)->goldens;
}

static int in_file_order(const void *left, const void *right) {
    return (int)(*(DigestLine *const *)left)->number - (int)(*(DigestLine *const *)right)->number;
}

// A diff that removes the selected lines that no case owns; "" if there are none.
static char *stale_lines(const Fixture *fixture, Selection *selection, const char *id,
                         GHashTable *lines) {
    g_autoptr(GPtrArray) stale = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, lines);
    for (void *key, *line; g_hash_table_iter_next(&each, &key, &line);)
        if (!is_owned(fixture, key) && selection_takes(selection, id, fixture->name, key))
            g_ptr_array_add(stale, line);
    g_ptr_array_sort(stale, in_file_order);
    GString *diff = g_string_new(NULL);
    for (guint i = 0; i < stale->len; i++) {
        const DigestLine *line = stale->pdata[i];
        g_string_append_printf(diff, "@@ -%u,1 +%u,0 @@\n-%s\n", line->number, line->number - i - 1,
                               line->text);
    }
    return g_string_free(diff, FALSE);
}

static bool has_digest(const Fixture *fixture) {
    for (guint i = 0; i < fixture->cases->len; i++)
        if (case_settings(fixture->cases->pdata[i])->digest)
            return true;
    return false;
}

static void find_in_digest(const Plan *plan, Selection *selection, const char *name,
                           GPtrArray *results) {
    const Fixture *fixture = g_hash_table_lookup(plan->fixtures, name);
    g_autofree char *path = digest_path(plan->config, name);
    g_autofree char *id = path_relative(path, plan->config->root);
    if (!selection_may_take(selection, name) || (fixture && fixture->findings->len > 0))
        return;
    if (!fixture || !has_digest(fixture)) {
        if (selection_takes(selection, id, name, NULL))
            g_ptr_array_add(results, stale_result(id, name, NULL,
                                                  fixture ? "its fixture has no digest"
                                                          : "its fixture is gone"));
        return;
    }
    g_autoptr(GHashTable) lines = digest_read(path, NULL);
    g_autofree char *diff = lines ? stale_lines(fixture, selection, id, lines) : NULL;
    if (!diff || !*diff)
        return;
    CaseResult *result = stale_result(id, name, NULL, "it has lines for cases that are gone");
    differences_add(result->differences, DIGEST_KIND, id)->diff = g_steal_pointer(&diff);
    g_ptr_array_add(results, result);
}

void stale_find(const Plan *plan, Selection *selection, GPtrArray *results) {
    const Config *config = plan->config;
    g_autoptr(GPtrArray) files = golden_folder_files(config, selection);
    for (guint i = 0; i < files->len; i++) {
        const char *name = files->pdata[i];
        const char *slash = strrchr(name, '/');
        const char *extension = path_extension(name);
        const int kind = word_index(extension, output_names);
        g_autofree char *fixture = slash ? g_strndup(name, (size_t)(slash - name)) : NULL;
        if (slash && g_str_equal(slash + 1, DIGEST_NAME))
            find_in_digest(plan, selection, fixture, results);
        if (!slash || kind < 0 || !g_str_equal(extension, output_names[kind]))
            continue;
        g_autofree char *key = g_strndup(slash + 1, (size_t)(extension - slash - 2));
        const char *why =
            selection_may_take(selection, fixture)
                ? why_stale(g_hash_table_lookup(plan->fixtures, fixture), key, (OutputKind)kind)
                : NULL;
        if (!why)
            continue;
        g_autofree char *path = g_build_filename(config->golden, name, NULL);
        g_autofree char *id = path_relative(path, config->root);
        if (selection_takes(selection, id, fixture, key))
            g_ptr_array_add(results, stale_result(id, fixture, key, why));
    }
}
