#include "golden/stale.h"

#include <dirent.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"

static bool is_folder(const char *folder, const struct dirent *entry) {
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void walk(const char *top, const char *name, GPtrArray *files) {
    g_autofree char *path = g_build_filename(top, name, NULL);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.')
            continue;
        g_autofree char *inner = g_build_filename(name, entry->d_name, NULL);
        if (is_folder(path, entry))
            walk(top, inner, files);
        else
            g_ptr_array_add(files, g_steal_pointer(&inner));
    }
    if (folder)
        closedir(folder);
}

GPtrArray *golden_folder_files(const Config *config) {
    GPtrArray *files = strings_new();
    walk(config->golden, "", files);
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
    return case_settings(test)->goldens & output_bit(kind) ? NULL
                                                           : "its case has no golden of this kind";
}

static CaseResult *stale_result(const char *id, const char *fixture, const char *key,
                                const char *why) {
    CaseResult *result = case_result_new(id, fixture);
    g_autofree char *operand = g_strconcat(fixture, "@", key, NULL);
    findings_add(result->findings, CHECK_STALE_GOLDEN, id, 0, "no case owns this golden: %s", why);
    result->status = STATUS_FAIL;
    result->repeat = shell_karat("run", operand);
    result->accept = shell_karat("update --prune", operand);
    return result;
}

void stale_find(const Plan *plan, Selection *selection, GPtrArray *results) {
    const Config *config = plan->config;
    g_autoptr(GPtrArray) files = golden_folder_files(config);
    for (guint i = 0; i < files->len; i++) {
        const char *name = files->pdata[i];
        const char *slash = strrchr(name, '/');
        const char *extension = path_extension(name);
        const int kind = word_index(extension, output_names);
        if (!slash || kind < 0 || !g_str_equal(extension, output_names[kind]))
            continue;
        g_autofree char *fixture = g_strndup(name, (size_t)(slash - name));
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
