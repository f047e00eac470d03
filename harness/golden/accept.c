#include "golden/accept.h"

#include <stdio.h>

#include "base/files.h"
#include "base/text.h"
#include "golden/toolchain.h"

Acceptor *acceptor_new(const Config *config, bool dry_run, GError **error) {
    g_autoptr(GError) cause = NULL;
    GoldenStore *store = dry_run ? NULL : golden_store_open(config->golden, false, &cause);
    if (g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_AGAIN)) {
        fputs("karat: waiting for another update of these goldens to end\n", stderr);
        g_clear_error(&cause);
        store = golden_store_open(config->golden, true, &cause);
    }
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    g_autofree char *here = g_get_current_dir();
    Acceptor *acceptor = g_new(Acceptor, 1);
    *acceptor = (Acceptor){config, store, strings_new(), path_relative(config->golden, here),
                           digest_edits_new()};
    return acceptor;
}

void acceptor_free(Acceptor *acceptor) {
    g_clear_pointer(&acceptor->store, golden_store_free);
    g_ptr_array_unref(acceptor->changes);
    g_free(acceptor->prefix);
    digest_edits_free(acceptor->digests);
    g_free(acceptor);
}

// `golden` is a path from the suite's folder, and `text` is NULL to delete it.
static bool change(Acceptor *acceptor, const char *golden, const char *text, GError **error) {
    g_autofree char *path = g_canonicalize_filename(golden, acceptor->config->root);
    const char *name = path_under(path, acceptor->config->golden);
    if (!name)
        return error_set(error, ERROR_BUG, "%s is outside the golden folder", path);
    const char *verb = !text                                   ? "deleted"
                       : g_file_test(path, G_FILE_TEST_EXISTS) ? "updated"
                                                               : "created";
    if (acceptor->store && !(text ? golden_store_write(acceptor->store, name, text, error)
                                  : golden_store_remove(acceptor->store, name, error)))
        return false;
    g_autofree char *shown = g_build_filename(acceptor->prefix, name, NULL);
    g_ptr_array_add(acceptor->changes, g_strconcat(verb, " ", shown, NULL));
    return true;
}

static void settle(CaseResult *result, const char *path) {
    bool known = false;
    for (guint i = result->findings->len; i-- > 0;) {
        const Finding *finding = result->findings->pdata[i];
        known |= finding->known;
        if (g_strcmp0(finding->file, path) == 0)
            g_ptr_array_remove_index(result->findings, i);
    }
    if (findings_fail(result->findings))
        return;
    result->status = known ? STATUS_KNOWN_BUG : STATUS_PASS;
    g_clear_pointer(&result->repeat, g_free);
    g_clear_pointer(&result->accept, g_free);
}

static bool accept_difference(Acceptor *acceptor, CaseResult *result, Difference *difference,
                              GError **error) {
    g_autofree char *path = g_canonicalize_filename(difference->path, acceptor->config->root);
    if (g_str_equal(difference->kind, DIGEST_KIND))
        digest_edits_add(acceptor->digests, path, difference);
    else if (!change(acceptor, path, difference->actual, error))
        return false;
    settle(result, difference->path);
    g_ptr_array_remove(result->differences, difference);
    return true;
}

bool accept_case(Acceptor *acceptor, CaseResult *result, GError **error) {
    if (findings_find(result->findings, CHECK_STALE_GOLDEN) && result->differences->len == 0) {
        if (!change(acceptor, result->id, NULL, error))
            return false;
        settle(result, result->id);
    }
    for (guint i = result->differences->len; i-- > 0;) {
        Difference *difference = result->differences->pdata[i];
        if (!case_result_expects(result, difference) &&
            !accept_difference(acceptor, result, difference, error))
            return false;
    }
    return true;
}

bool accept_digests(Acceptor *acceptor, GError **error) {
    g_autoptr(GPtrArray) paths = digest_edits_paths(acceptor->digests);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = digest_edits_text(acceptor->digests, paths->pdata[i]);
        if (!change(acceptor, paths->pdata[i], text, error))
            return false;
    }
    return true;
}

bool accept_toolchain(Acceptor *acceptor, const char *record, GError **error) {
    g_autofree char *path = g_build_filename(acceptor->config->golden, TOOLCHAIN_NAME, NULL);
    return change(acceptor, path, record, error);
}
