#include "run/failed_outputs.h"

#include <ftw.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/diff.h"
#include "base/files.h"
#include "base/repository.h"
#include "base/text.h"
#include "golden/toolchain.h"
#include "run/state.h"

enum { CONTEXT_LINES = 3, OPEN_FOLDERS = 16 };

// The folder may be the user's too, so only what has a golden's extension goes.
static int remove_output(const char *path, G_GNUC_UNUSED const struct stat *status, int type,
                         G_GNUC_UNUSED struct FTW *place) {
    const char *extension = path_extension(path);
    if (type == FTW_DP || word_index(extension, output_names) >= 0 ||
        g_str_equal(extension, DIGEST_KIND))
        (void)remove(path);
    return 0;
}

void failed_outputs_start(FailedOutputs *outputs, const Config *config, char *folder) {
    *outputs = (FailedOutputs){.config = config, .folder = folder, .digests = digest_edits_new()};
    g_autofree char *patch = g_build_filename(folder, "accept.patch", NULL);
    g_autofree char *actual = g_build_filename(folder, "actual", NULL);
    // Without the patch, an `actual` there is somebody else's.
    if (remove(patch) == 0)
        nftw(actual, remove_output, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void failed_outputs_clear(FailedOutputs *outputs) {
    g_clear_pointer(&outputs->folder, g_free);
    g_clear_pointer(&outputs->digests, digest_edits_free);
    g_clear_error(&outputs->error);
}

static void write_file(FailedOutputs *outputs, const char *path, const char *text) {
    g_autofree char *state = state_path(outputs->config, "");
    if (!outputs->used && path_under(path, state))
        state_prepare(outputs->config, &outputs->error);
    outputs->used = true;
    if (!outputs->error)
        file_write(path, text, strlen(text), &outputs->error);
}

// `golden` is a path from the suite's folder.
static char *actual_path(const FailedOutputs *outputs, const char *golden) {
    g_autofree char *path = g_canonicalize_filename(golden, outputs->config->root);
    return g_build_filename(outputs->folder, "actual", path_under(path, outputs->config->golden),
                            NULL);
}

void failed_outputs_add(FailedOutputs *outputs, CaseResult *result) {
    for (guint i = 0; i < result->differences->len; i++) {
        Difference *difference = result->differences->pdata[i];
        g_autofree char *golden = g_canonicalize_filename(difference->path, outputs->config->root);
        g_autofree char *path = actual_path(outputs, golden);
        const bool is_digest = g_str_equal(difference->kind, DIGEST_KIND);
        if (is_digest && result->accept && !case_result_expects(result, difference))
            digest_edits_add(outputs->digests, golden, difference);
        if (!is_digest && result->status == STATUS_FAIL)
            write_file(outputs, path, difference->actual);
        g_clear_pointer(&difference->actual, g_free);
    }
}

// `git apply` takes paths from the top of the work tree, wherever it is run.
static char *work_tree(const Config *config) {
    char *top = repository_top(config->golden);
    return top ? top : g_strdup(config->root);
}

static char *quote(const char *side, const char *name) {
    g_autofree char *escaped = g_strescape(name, NULL);
    const char *mark = strpbrk(escaped, " \\") ? "\"" : "";
    return g_strconcat(mark, side, escaped, mark, NULL);
}

// The diff is against the golden's very bytes. `text` is NULL to delete it.
static void append_file(GString *patch, const char *top, const char *path, const char *text) {
    const bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(GBytes) bytes = file_read(path, MAX_ARTIFACT_BYTES, "a golden", NULL);
    const char *old = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    old = old ? old : "";
    if (exists && (!bytes || strlen(old) != g_bytes_get_size(bytes)))
        return; // it is no text, and only `update` can replace it
    g_autofree char *name = path_relative(path, top);
    g_autofree char *before = quote("a/", name);
    g_autofree char *after = quote("b/", name);
    g_string_append_printf(patch, "diff --git %s %s\n", before, after);
    if (!exists || !text)
        g_string_append_printf(patch, "%s file mode 100644\n", text ? "new" : "deleted");
    g_autofree char *hunks = diff_unified(old, text ? text : "", CONTEXT_LINES);
    if (*hunks)
        g_string_append_printf(patch, "--- %s\n+++ %s\n%s", exists ? before : "/dev/null",
                               text ? after : "/dev/null", hunks);
}

static void append_case(const FailedOutputs *outputs, GString *patch, const char *top,
                        const CaseResult *result) {
    const char *root = outputs->config->root;
    if (findings_find(result->findings, CHECK_STALE_GOLDEN) && result->differences->len == 0) {
        g_autofree char *path = g_canonicalize_filename(result->id, root);
        append_file(patch, top, path, NULL);
    }
    for (guint i = 0; i < result->differences->len; i++) {
        const Difference *difference = result->differences->pdata[i];
        g_autofree char *path = g_canonicalize_filename(difference->path, root);
        g_autofree char *actual = actual_path(outputs, difference->path);
        g_autofree char *text = NULL;
        if (!case_result_expects(result, difference) &&
            !g_str_equal(difference->kind, DIGEST_KIND) &&
            g_file_get_contents(actual, &text, NULL, NULL))
            append_file(patch, top, path, text);
    }
}

static void append_digests(FailedOutputs *outputs, GString *patch, const char *top) {
    g_autoptr(GPtrArray) paths = digest_edits_paths(outputs->digests);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = digest_edits_text(outputs->digests, paths->pdata[i]);
        g_autofree char *actual = actual_path(outputs, paths->pdata[i]);
        append_file(patch, top, paths->pdata[i], text);
        if (text)
            write_file(outputs, actual, text);
    }
}

bool failed_outputs_finish(FailedOutputs *outputs, RunResult *run, const char *toolchain,
                           GError **error) {
    if (run_result_count(run, STATUS_FAIL) == 0)
        return true;
    const Config *config = outputs->config;
    g_autofree char *top = work_tree(config);
    g_autoptr(GString) patch = g_string_new(NULL);
    for (guint i = 0; i < run->cases->len; i++)
        if (((const CaseResult *)run->cases->pdata[i])->accept)
            append_case(outputs, patch, top, run->cases->pdata[i]);
    append_digests(outputs, patch, top);
    g_autofree char *record = g_build_filename(config->golden, TOOLCHAIN_NAME, NULL);
    if (toolchain && patch->len > 0)
        append_file(patch, top, record, toolchain);
    g_autofree char *path = g_build_filename(outputs->folder, "accept.patch", NULL);
    if (outputs->used || patch->len > 0)
        write_file(outputs, path, patch->str);
    if (outputs->error) {
        g_propagate_error(error, g_steal_pointer(&outputs->error));
        return false;
    }
    const char *inside = path_under(outputs->folder, config->root);
    run->outputs = outputs->used ? g_strdup(inside ? inside : outputs->folder) : NULL;
    return true;
}
