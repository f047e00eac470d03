#include "base/path_join.h"

#include "base/files.h"
#include "base/inputs.h"

static char *parent_of(const char *folder) {
    inputs_note_file(folder);
    g_autofree char *real = g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? path_real(folder) : NULL;
    return g_path_get_dirname(real ? real : folder);
}

char *path_join(const char *name, const char *folder) {
    char *path = g_canonicalize_filename(g_path_is_absolute(name) ? "/" : ".", folder);
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++) {
        if (!**part || g_str_equal(*part, "."))
            continue;
        g_autofree char *before = path;
        path = g_str_equal(*part, "..") ? parent_of(before) : g_build_filename(before, *part, NULL);
    }
    return path;
}
