#include "passes/dump.h"

#include "library/library.h"

struct KaratDump {
    Dump *dump;
    GBytes *last; // the text after the last pass
};

KaratDump *karat_dump_open(const char *folder, const char *kernel) {
    const char *root = folder ? folder : g_getenv("KARAT_DUMP_DIR");
    if (!root || !*root)
        return NULL;
    KaratDump *dump = g_new(KaratDump, 1);
    *dump = (KaratDump){dump_open(root, kernel), g_bytes_new(NULL, 0)};
    return dump;
}

void karat_dump_pass(KaratDump *dump, const char *pass, const char *extension, KaratDumpText text,
                     void *data) {
    char *made = dump ? text(data) : NULL;
    if (!made)
        return;
    g_autoptr(GBytes) before = dump->last;
    dump->last = g_bytes_new_with_free_func(made, strlen(made), free, made);
    dump_pass(dump->dump,
              &(DumpedPass){pass, extension, .changed = !g_bytes_equal(before, dump->last)},
              dump->last);
}

void karat_dump_file(KaratDump *dump, const char *name, const void *bytes, size_t size) {
    if (!dump)
        return;
    g_autoptr(GBytes) contents = g_bytes_new_static(bytes, size);
    dump_file(dump->dump, name, contents);
}

bool karat_dump_close(KaratDump *dump, char **error) {
    if (!dump)
        return true;
    g_autoptr(GError) cause = NULL;
    const bool written = dump_close(dump->dump, &cause);
    g_bytes_unref(dump->last);
    g_free(dump);
    return written || library_fail(error, "%s", cause->message);
}
