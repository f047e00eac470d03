#include "base/files.h"

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/bounds.h"
#include "base/inputs.h"
#include "base/text.h"

GBytes *file_read(const char *path, size_t limit, const char *what, GError **error) {
    struct stat status;
    g_autoptr(GError) cause = NULL;
    char *data = NULL;
    size_t size = 0;
    inputs_note_file(path);
    if (stat(path, &status) != 0)
        error_set(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        error_set(error, ERROR_INPUT, "cannot read %s: it is not a regular file", path);
    else if ((size_t)status.st_size > limit)
        error_set(error, ERROR_INPUT, "%s has %zu bytes; the limit for %s is %zu MiB", path,
                  (size_t)status.st_size, what, limit / MEBIBYTE);
    else if (!g_file_get_contents(path, &data, &size, &cause))
        error_set(error, ERROR_INPUT, "%s", cause->message);
    return data ? g_bytes_new_take(data, size) : NULL;
}

char *file_read_text(const char *path, size_t limit, const char *what, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, limit, what, error);
    if (!bytes)
        return NULL;
    return text_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), path, error);
}

char *file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    return g_strdup_printf("%" G_GINT64_FORMAT " %zu %zu",
                           status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000,
                           (size_t)status.st_size, (size_t)status.st_ino);
}

bool file_write(const char *path, const void *data, size_t size, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    FILE *file = g_mkdir_with_parents(folder, 0777) == 0 ? fopen(path, "we") : NULL;
    bool written = file && (size == 0 || fwrite(data, 1, size, file) == size);
    if (file && fclose(file) != 0)
        written = false;
    return written ||
           error_set(error, ERROR_MACHINE, "cannot write %s: %s", path, g_strerror(errno));
}

Scratch *scratch_new(GError **error) {
    // Not g_get_tmp_dir: it keeps its first answer, and a worker changes TMPDIR after the fork.
    const char *parent = g_getenv("TMPDIR");
    g_autofree char *folder = g_canonicalize_filename(parent && *parent ? parent : "/tmp", NULL);
    g_autofree char *path = g_build_filename(folder, "karat-XXXXXX", NULL);
    // A run names a folder for its workers, and leaves the making to the first that needs it.
    (void)mkdir(folder, 0700);
    if (!g_mkdtemp(path)) {
        error_set(error, ERROR_MACHINE, "cannot make a folder in %s: %s", folder,
                  g_strerror(errno));
        return NULL;
    }
    inputs_ignore_folder(path);
    Scratch *scratch = g_new(Scratch, 1);
    scratch->path = g_steal_pointer(&path);
    return scratch;
}

void scratch_free(Scratch *scratch) {
    folder_remove(scratch->path);
    g_free(scratch->path);
    g_free(scratch);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk) {
    (void)remove(path);
    return 0;
}

void folder_remove(const char *path) {
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

GPtrArray *folder_list(const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &cause);
    if (!folder) {
        error_set(error, ERROR_INPUT, "%s", cause->message);
        return NULL;
    }
    GPtrArray *names = strings_new();
    for (const char *name; (name = g_dir_read_name(folder));)
        g_ptr_array_add(names, g_strdup(name));
    strings_sort(names);
    return names;
}

const char *path_under(const char *path, const char *folder) {
    const size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

char *path_relative(const char *path, const char *folder) {
    GString *way = g_string_new(NULL);
    g_autofree char *base = g_strdup(folder);
    while (!g_str_equal(path, base) && !path_under(path, base) && strchr(base, '/')) {
        *strrchr(base, '/') = '\0';
        g_string_append(way, "../");
    }
    if (path_under(path, base))
        g_string_append(way, path_under(path, base));
    if (way->len == 0)
        g_string_append_c(way, '.');
    return g_string_free(way, FALSE);
}

char *path_real(const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        return g_strdup(real);
    g_autofree char *start = g_canonicalize_filename(path, NULL);
    g_autofree char *whole = g_strdup(start);
    for (char *slash; (slash = strrchr(start, '/'));) {
        *slash = '\0';
        if (realpath(start, real))
            return g_build_filename(real, whole + strlen(start), NULL);
    }
    return g_steal_pointer(&whole);
}

const char *path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

bool path_matches(const char *glob, const char *name) {
    if (fnmatch(glob, name, 0) == 0)
        return true;
    g_autofree char *flat = strstr(glob, "**/") ? text_replace(glob, "**/", "") : NULL;
    return flat && fnmatch(flat, name, 0) == 0;
}

char *path_strip_folder(const char *text, const char *folder) {
    GString *out = g_string_new(NULL);
    const size_t length = strlen(folder);
    const char *rest = text;
    for (const char *at = text; (at = strstr(at, folder)); at++) {
        // "/src/" in "lib/src/k.cl" is not the folder "/src".
        const bool starts_path = at == text || !(g_ascii_isalnum(at[-1]) || strchr("._", at[-1]));
        if (at >= rest && length > 1 && at[length] == '/' && starts_path) {
            g_string_append_len(out, rest, at - rest);
            rest = at + length + 1;
        }
    }
    return g_string_free(g_string_append(out, rest), FALSE);
}
