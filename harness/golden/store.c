#include "golden/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// One name is enough, since only the holder of the lock writes.
static const char temporary_name[] = ".karat-tmp";

struct GoldenStore {
    char *path;
    int folder;
};

void golden_store_free(GoldenStore *store) {
    if (store->folder >= 0)
        close(store->folder);
    g_free(store->path);
    g_free(store);
}

GoldenStore *golden_store_open(const char *folder, bool wait, GError **error) {
    g_autoptr(GoldenStore) store = g_new(GoldenStore, 1);
    *store = (GoldenStore){.path = g_strdup(folder), .folder = -1};
    if (g_mkdir_with_parents(folder, 0777) == 0 &&
        (store->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0 &&
        flock(store->folder, LOCK_EX | (wait ? 0 : LOCK_NB)) == 0) {
        unlinkat(store->folder, temporary_name, 0);
        return g_steal_pointer(&store);
    }
    if (errno == EWOULDBLOCK)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_AGAIN, "another update has %s", folder);
    else
        error_set(error, ERROR_MACHINE, "cannot write %s: %s", folder, g_strerror(errno));
    return NULL;
}

// The folder that holds `name`, or -1 with errno.
static int open_parent(const GoldenStore *store, const char *name, bool create) {
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    int folder = fcntl(store->folder, F_DUPFD_CLOEXEC, 0);
    for (size_t i = 0; folder >= 0 && parts[i] && parts[i + 1]; i++) {
        int inner = -1;
        struct stat status;
        if (g_str_equal(parts[i], "..") ||
            (fstatat(folder, parts[i], &status, AT_SYMLINK_NOFOLLOW) == 0 &&
             S_ISLNK(status.st_mode)))
            errno = ELOOP;
        else if (!create || mkdirat(folder, parts[i], 0777) == 0 || errno == EEXIST)
            inner = openat(folder, parts[i], O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        const int cause = errno;
        close(folder);
        errno = cause;
        folder = inner;
    }
    return folder;
}

static const char *last_part(const char *name) {
    return strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
}

static bool fail(const GoldenStore *store, const char *verb, const char *name, GError **error) {
    return error_set(error, ERROR_MACHINE, "cannot %s %s/%s: %s", verb, store->path, name,
                     errno == ELOOP ? "a link on the way could lead out of the golden folder"
                                    : g_strerror(errno));
}

static bool write_temporary(const GoldenStore *store, const char *text) {
    const int descriptor =
        openat(store->folder, temporary_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (!file)
        return false;
    const bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

bool golden_store_write(GoldenStore *store, const char *name, const char *text, GError **error) {
    const int parent = write_temporary(store, text) ? open_parent(store, name, true) : -1;
    const bool done =
        (parent >= 0 && renameat(store->folder, temporary_name, parent, last_part(name)) == 0) ||
        fail(store, "write", name, error);
    if (!done)
        unlinkat(store->folder, temporary_name, 0);
    if (parent >= 0)
        close(parent);
    return done;
}

static bool remove_entry(const GoldenStore *store, const char *name, int flags) {
    const int parent = open_parent(store, name, false);
    if (parent < 0)
        return false;
    const bool removed = unlinkat(parent, last_part(name), flags) == 0;
    const int cause = errno;
    close(parent);
    errno = cause;
    return removed;
}

bool golden_store_remove(GoldenStore *store, const char *name, GError **error) {
    if (!remove_entry(store, name, 0))
        return fail(store, "delete", name, error);
    g_autofree char *folder = g_strdup(name);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        if (!remove_entry(store, folder, AT_REMOVEDIR))
            break;
    }
    return true;
}

void golden_store_sweep(const char *folder) {
    g_autofree char *left = g_build_filename(folder, temporary_name, NULL);
    GoldenStore *store = access(left, F_OK) == 0 ? golden_store_open(folder, false, NULL) : NULL;
    if (store)
        golden_store_free(store);
}
