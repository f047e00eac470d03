#include "run/file_events.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/text.h"

enum { BUFFER_BYTES = 64 * 1024 };

struct FileEvents {
    int descriptor;
    GHashTable *followed; // a set of folders
    GHashTable *folders;  // inotify's number -> one of those
};

FileEvents *file_events_new(void) {
    FileEvents *events = g_new(FileEvents, 1);
    *events = (FileEvents){inotify_init1(IN_CLOEXEC | IN_NONBLOCK),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return events;
}

void file_events_free(FileEvents *events) {
    if (events->descriptor >= 0)
        close(events->descriptor);
    g_hash_table_unref(events->followed);
    g_hash_table_unref(events->folders);
    g_free(events);
}

void file_events_follow(FileEvents *events, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_hash_table_contains(events->followed, folder))
        return;
    // Not IN_MODIFY or IN_CREATE, which come while a file is half saved.
    const int number = inotify_add_watch(events->descriptor, folder,
                                         IN_CLOSE_WRITE | IN_MOVE | IN_DELETE | IN_ONLYDIR);
    if (number < 0)
        return;
    g_hash_table_insert(events->folders, GINT_TO_POINTER(number), g_strdup(folder));
    g_hash_table_add(events->followed, g_steal_pointer(&folder));
}

GPtrArray *file_events_wait(FileEvents *events, int milliseconds) {
    GPtrArray *paths = strings_new();
    g_autofree char *buffer = g_malloc(BUFFER_BYTES);
    struct pollfd wait = {.fd = events->descriptor, .events = POLLIN};
    const ssize_t size =
        poll(&wait, 1, milliseconds) > 0 ? read(events->descriptor, buffer, BUFFER_BYTES) : 0;
    for (ssize_t at = 0; at < size;) {
        struct inotify_event event;
        memcpy(&event, buffer + at, sizeof event);
        const char *folder = g_hash_table_lookup(events->folders, GINT_TO_POINTER(event.wd));
        if (folder && event.len > 0)
            g_ptr_array_add(paths, g_build_filename(folder, buffer + at + sizeof event, NULL));
        if (folder && event.mask & IN_IGNORED) // the folder is gone, and may come again
            g_hash_table_remove(events->followed, folder);
        at += (ssize_t)(sizeof event + event.len);
    }
    return paths;
}
