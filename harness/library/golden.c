#include "golden/golden.h"

#include "base/diff.h"
#include "golden/store.h"
#include "library/library.h"

enum { CONTEXT_LINES = 3 };

bool karat_golden_compare(const char *path, const char *text, char **error) {
    g_autofree char *actual = golden_clean(text);
    g_autofree char *detail = NULL;
    const GoldenState state = golden_compare(path, actual, &detail);
    if (state == GOLDEN_SAME)
        return true;
    if (state != GOLDEN_DIFFERENT)
        return library_fail(error, "%s:1: error: %s", path,
                            detail ? detail : "there is no such golden");
    g_autofree char *diff = diff_unified(detail, actual, CONTEXT_LINES);
    return library_fail(error, "%s:1: error: the output differs from its golden\n%s", path, diff);
}

bool karat_golden_update(const char *path, const char *text, char **error) {
    g_autofree char *actual = golden_clean(text);
    g_autofree char *detail = NULL;
    if (golden_compare(path, actual, &detail) == GOLDEN_SAME)
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GoldenStore) store = golden_store_open(folder, true, &cause);
    return (store && golden_store_write(store, name, actual, &cause)) ||
           library_fail(error, "%s", cause->message);
}
