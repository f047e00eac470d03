#include "passes/dump.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "suite/plan.h"

enum { MAX_NAME_BYTES = 200, HASH_DIGITS = 12 };

// It keeps the folder's files from being taken for fixtures, and says whose folder it is.
static const char owner_file[] = IGNORE_MARKER;
static const char index_file[] = "index.txt";

struct Dump {
    char *folder;
    uint32_t passes;
    GString *index;
    GHashTable *names; // of the files so far
    GError *error;     // the first
};

char *dump_name(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    GString *safe = g_string_new(NULL);
    for (const char *at = valid; *at && safe->len < MAX_NAME_BYTES - 3; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const bool plain = g_unichar_isalnum(character) || (at > valid && strchr("-.@", *at));
        g_string_append_unichar(safe, plain ? character : '_');
    }
    return g_string_free(safe->len > 0 ? safe : g_string_append_c(safe, '_'), FALSE);
}

static bool is_free_for(const char *folder, const char *name) {
    struct stat status;
    if (lstat(folder, &status) != 0)
        return true;
    g_autofree char *path = g_build_filename(folder, owner_file, NULL);
    g_autofree char *owner = NULL;
    return S_ISDIR(status.st_mode) && g_file_get_contents(path, &owner, NULL, NULL) &&
           g_str_equal(owner, name);
}

static void claim(Dump *dump, const char *name) {
    if (!is_free_for(dump->folder, name)) {
        g_autofree char *plain = dump->folder;
        g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
        dump->folder = g_strdup_printf("%s-%.*s", plain, HASH_DIGITS, hash);
    }
    if (!is_free_for(dump->folder, name)) {
        error_set(&dump->error, ERROR_MACHINE, "%s is in the way", dump->folder);
        return;
    }
    folder_remove(dump->folder);
    g_autofree char *path = g_build_filename(dump->folder, owner_file, NULL);
    file_write(path, name, strlen(name), &dump->error);
}

Dump *dump_open(const char *root, const char *name) {
    g_autofree char *safe = dump_name(name);
    Dump *dump = g_new(Dump, 1);
    *dump = (Dump){
        .folder = g_build_filename(root, safe, NULL),
        .index = g_string_new(NULL),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    g_hash_table_add(dump->names, g_strdup(index_file));
    // Two workers must not claim one folder at once.
    const int lock =
        g_mkdir_with_parents(root, 0777) == 0 ? open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (lock < 0) {
        error_set(&dump->error, ERROR_MACHINE, "cannot write %s: %s", root, g_strerror(errno));
        return dump;
    }
    (void)flock(lock, LOCK_EX);
    claim(dump, name);
    close(lock);
    return dump;
}

static void write_file(Dump *dump, const char *name, const void *data, size_t size) {
    g_autofree char *path = g_build_filename(dump->folder, name, NULL);
    if (!dump->error)
        file_write(path, data, size, &dump->error);
}

void dump_file(Dump *dump, const char *name, GBytes *contents) {
    g_autofree char *safe = dump_name(name);
    char *unique = g_strdup(safe);
    for (uint32_t copy = 2; g_hash_table_contains(dump->names, unique); copy++) {
        g_free(unique);
        unique = g_strdup_printf("copy%u-%s", copy, safe);
    }
    g_hash_table_add(dump->names, unique);
    write_file(dump, unique, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
}

void dump_pass(Dump *dump, const DumpedPass *pass, GBytes *contents) {
    g_autofree char *wanted =
        g_strdup_printf("%04u-%s.%s", ++dump->passes, pass->name, pass->extension);
    g_autofree char *name = dump_name(wanted);
    dump_file(dump, name, contents);
    g_string_append_printf(dump->index, "%-7s  %s%s%s\n", pass->changed ? "changed" : "same", name,
                           pass->function ? "  " : "", pass->function ? pass->function : "");
}

bool dump_close(Dump *dump, GError **error) {
    write_file(dump, index_file, dump->index->str, dump->index->len);
    const bool written = !dump->error;
    if (!written)
        g_propagate_error(error, dump->error);
    g_hash_table_unref(dump->names);
    g_string_free(dump->index, TRUE);
    g_free(dump->folder);
    g_free(dump);
    return written;
}
