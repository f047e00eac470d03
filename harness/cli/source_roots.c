#include "cli/source_roots.h"

#include <stdio.h>

#include "base/files.h"
#include "base/text.h"

bool source_roots_check(char *const *roots, GError **error) {
    for (size_t i = 0; roots && roots[i]; i++)
        if (!g_file_test(roots[i], G_FILE_TEST_IS_DIR))
            return error_set(error, ERROR_INPUT, "--source-root: %s is not a folder", roots[i]);
    return true;
}

Locator *source_roots_locator(char *const *roots, const char *artifact) {
    g_autoptr(GPtrArray) all = strings_new();
    for (size_t i = 0; roots && roots[i]; i++)
        strings_add_once(all, roots[i]);
    g_ptr_array_add(all, g_path_get_dirname(artifact));
    strings_add_once(all, ".");
    return locator_new(strings_vector(all), NULL);
}

const char *path_shown(const char *path) {
    static char *here; // a listing asks once a line
    if (!here)
        here = g_get_current_dir();
    const char *inside = path_under(path, here);
    return inside ? inside : path;
}

void print_safely(const char *text) {
    g_autofree char *safe = text_printable(text);
    fputs(safe, stdout);
}
