#include "cache/store.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

// Each subfolder has an equal share of the size, so that making room looks at few files.
enum { SUBFOLDERS = 64, KEY_DIGITS = 64, SUM_BYTES = 16, BLOCK_BYTES = 512 };

struct Store {
    char *folder;
    uint64_t share;
    int64_t room[SUBFOLDERS]; // what this process may still write there before it looks again
};

typedef struct Entry {
    const char *name;
    int64_t bytes;
    time_t used;
} Entry;

Store *store_new(const char *folder, uint64_t most_bytes) {
    Store *store = g_new0(Store, 1);
    store->folder = g_strdup(folder);
    store->share = most_bytes / SUBFOLDERS;
    return store;
}

void store_free(Store *store) {
    g_free(store->folder);
    g_free(store);
}

static int subfolder_of(const char *key) {
    return (g_ascii_xdigit_value(key[0]) * 16 + g_ascii_xdigit_value(key[1])) % SUBFOLDERS;
}

static char *path_of(const Store *store, const char *key) {
    return g_strdup_printf("%s/%02d/%s", store->folder, subfolder_of(key), key);
}

// With the key, so that a file under another's name is damaged too.
static void sum_up(const char *key, const void *data, size_t size, guint8 sum[SUM_BYTES]) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)key, KEY_DIGITS);
    g_checksum_update(checksum, data, (gssize)size);
    g_checksum_get_digest(checksum, sum, &(gsize){SUM_BYTES});
}

GBytes *store_get(const Store *store, const char *key) {
    g_autofree char *path = path_of(store, key);
    g_autoptr(GBytes) file = file_read(path, store->share, "an entry", NULL);
    size_t size = 0;
    const guint8 *data = file ? g_bytes_get_data(file, &size) : NULL;
    if (size <= SUM_BYTES)
        return NULL;
    guint8 sum[SUM_BYTES];
    sum_up(key, data + SUM_BYTES, size - SUM_BYTES, sum);
    return memcmp(sum, data, SUM_BYTES) == 0
               ? g_bytes_new_from_bytes(file, SUM_BYTES, size - SUM_BYTES)
               : NULL;
}

static int longest_unused_first(const void *left, const void *right) {
    const time_t first = ((const Entry *)left)->used;
    const time_t second = ((const Entry *)right)->used;
    return (first > second) - (first < second);
}

// Deletes only what starts with a key: the folder may be anyone's. Returns the bytes that are left.
static int64_t trim(const char *folder, int64_t most_bytes) {
    g_autoptr(GPtrArray) names = folder_list(folder, NULL);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    int64_t total = 0;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        struct stat status;
        if (strspn(names->pdata[i], "0123456789abcdef") != KEY_DIGITS || lstat(path, &status) != 0)
            continue;
        const Entry entry = {names->pdata[i], MAX(status.st_blocks * BLOCK_BYTES, status.st_size),
                             MAX(status.st_atime, status.st_mtime)};
        g_array_append_val(entries, entry);
        total += entry.bytes;
    }
    g_array_sort(entries, longest_unused_first);
    for (guint i = 0; i < entries->len && total > most_bytes; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        g_autofree char *path = g_build_filename(folder, entry->name, NULL);
        (void)unlink(path);
        total -= entry->bytes;
    }
    return total;
}

// A process takes only a part of the room that it finds, since others are writing too.
static void make_room(Store *store, int subfolder, const char *folder, int64_t bytes) {
    enum { WRITERS = 8, PAGE_BYTES = 4096 };
    bytes += PAGE_BYTES;
    store->room[subfolder] -= bytes;
    if (store->room[subfolder] >= 0)
        return;
    const int64_t free_bytes = (int64_t)store->share - bytes;
    store->room[subfolder] =
        (free_bytes - trim(folder, free_bytes - free_bytes / WRITERS)) / WRITERS;
}

void store_put(Store *store, const char *key, GBytes *bytes) {
    size_t size = 0;
    const void *data = g_bytes_get_data(bytes, &size);
    g_autofree char *path = path_of(store, key);
    g_autofree char *folder = g_path_get_dirname(path);
    if (size + SUM_BYTES > store->share || g_mkdir_with_parents(folder, 0777) != 0)
        return;
    make_room(store, subfolder_of(key), folder, (int64_t)size);
    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    const int file = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        return;
    guint8 sum[SUM_BYTES];
    sum_up(key, data, size, sum);
    const bool written =
        write(file, sum, SUM_BYTES) == SUM_BYTES && write(file, data, size) == (ssize_t)size;
    if (close(file) != 0 || !written || rename(temporary, path) != 0)
        (void)unlink(temporary);
}
