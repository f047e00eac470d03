#include "base/input_state.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"

// The hash of a file, while it has that stamp.
typedef struct Known {
    char *stamp;
    char *hash;
} Known;

static gint64 microseconds(struct timespec time) {
    return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

gint64 input_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return microseconds(now);
}

// Some file systems keep only whole seconds, or even ones.
static bool changed_since(const struct stat *status, gint64 time) {
    const gint64 slack = status->st_ctim.tv_nsec == 0 ? 2 * G_USEC_PER_SEC : 0;
    return microseconds(status->st_ctim) + slack >= time;
}

bool input_changed_since(const char *name, gint64 time) {
    struct stat status;
    return (*name == INPUT_FILE || *name == INPUT_PROGRAM) && stat(name + 1, &status) == 0 &&
           !S_ISDIR(status.st_mode) && changed_since(&status, time);
}

static char *hash_of(const char *path) {
    g_autofree char *text = NULL;
    size_t size = 0;
    return g_file_get_contents(path, &text, &size, NULL)
               ? g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, size)
               : NULL;
}

static void known_free(void *data) {
    Known *known = data;
    g_free(known->stamp);
    g_free(known->hash);
    g_free(known);
}

// A header is hashed once for all the cases that include it. The stamp has the time of the last
// change to the inode, which no program can set back.
static char *remembered_hash(const char *path, const struct stat *status) {
    enum { MOST_KNOWN = 4096 };
    static GHashTable *files;
    if (!files)
        files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, known_free);
    g_autofree char *stamp = file_stamp(path);
    const Known *known = g_hash_table_lookup(files, path);
    if (known && g_strcmp0(known->stamp, stamp) == 0)
        return g_strdup(known->hash);
    // A second change within one tick of the clock would leave the same stamp.
    const bool is_settled = !changed_since(status, input_clock());
    char *hash = hash_of(path);
    if (g_hash_table_size(files) >= MOST_KNOWN)
        g_hash_table_remove_all(files);
    if (hash && is_settled)
        g_hash_table_insert(
            files, g_strdup(path),
            g_memdup2(&(Known){g_steal_pointer(&stamp), g_strdup(hash)}, sizeof(Known)));
    return hash;
}

static char *absence(void) {
    const bool lasts = errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG ||
                       errno == ELOOP || errno == EACCES;
    return lasts ? g_strdup_printf("error %d", errno) : NULL;
}

// To hash a compiler's libraries would take longer than to compile.
static char *file_state(const char *path, bool by_stamp) {
    struct stat status;
    if (stat(path, &status) != 0)
        return absence();
    g_autofree char *real = path_real(path);
    const char *elsewhere = g_str_equal(real, path) ? "" : real;
    if (S_ISDIR(status.st_mode))
        return g_strconcat("folder ", elsewhere, NULL);
    if (!S_ISREG(status.st_mode))
        return NULL;
    g_autofree char *contents = by_stamp || status.st_size > MAX_SOURCE_BYTES
                                    ? file_stamp(path)
                                    : remembered_hash(path, &status);
    return contents ? g_strdup_printf("%s %o %s", contents, status.st_mode, elsewhere) : NULL;
}

static char *listing_state(const char *path) {
    g_autoptr(GPtrArray) names = folder_list(path, NULL);
    return names ? strings_join(names, "/") : NULL;
}

// A value may be a secret, so only its hash is kept.
static char *variable_state(const char *name) {
    const char *value = g_getenv(name);
    return value ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, value, -1) : g_strdup("unset");
}

// Without what a shell changes as it goes, and the temporary folder, which is new in each run.
static char *environment_state(void) {
    static const char *const ignored[] = {"_", "OLDPWD", "SHLVL", "TMPDIR", NULL};
    g_autoptr(GPtrArray) variables = strings_new();
    for (char **variable = environ; *variable; variable++) {
        g_autofree char *name = g_strndup(*variable, strcspn(*variable, "="));
        if (!g_strv_contains(ignored, name))
            g_ptr_array_add(variables, g_strdup_printf("%zu %s", strlen(*variable), *variable));
    }
    strings_sort(variables);
    g_autofree char *all = strings_join(variables, "");
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

char *input_state(const char *name) {
    switch (*name) {
    case INPUT_FILE:
    case INPUT_PROGRAM:
        return file_state(name + 1, *name == INPUT_PROGRAM);
    case INPUT_LISTING:
        return listing_state(name + 1);
    case INPUT_VARIABLE:
        return variable_state(name + 1);
    case INPUT_ENVIRONMENT:
        return environment_state();
    default:
        return NULL;
    }
}
