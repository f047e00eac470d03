#include "formats/container.h"

#include "base/bounds.h"
#include "base/files.h"

static void part_free(void *data) {
    Part *part = data;
    g_free(part->name);
    g_free(part->path);
    g_free(part->triple);
    g_free(part->cpu);
    g_clear_pointer(&part->bytes, g_bytes_unref);
    g_clear_error(&part->error);
    g_free(part);
}

GPtrArray *parts_of_file(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, MAX_ARTIFACT_BYTES, "an artifact", error);
    if (!bytes)
        return NULL;
    const Format *format = format_detect(bytes, error);
    if (!format) {
        g_prefix_error(error, "cannot read %s: ", path);
        return NULL;
    }
    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    Part *part = g_new(Part, 1);
    *part = (Part){.path = g_strdup(path), .format = format, .bytes = g_bytes_ref(bytes)};
    g_ptr_array_add(parts, part);
    return parts;
}

Program *part_read(const Part *part, bool uses_installed_tools, GError **error) {
    const Artifact artifact = {.format = part->format,
                               .bytes = part->bytes,
                               .uses_installed_tools = uses_installed_tools,
                               .path = part->path};
    Program *program = part->error ? NULL : artifact_read(&artifact, error);
    if (part->error)
        g_propagate_error(error, g_error_copy(part->error));
    if (!program && part->name)
        g_prefix_error(error, "cannot read %s (%s): ", part->path, part->name);
    else if (!program)
        g_prefix_error(error, "cannot read %s: ", part->path);
    return program;
}
