// A static library, with GNU's or BSD's long names.
#include "formats/containers/splitter.h"

enum { MAGIC_BYTES = 8, HEADER_BYTES = 60, NAME_BYTES = 16, SIZE_AT = 48, SIZE_BYTES = 10 };

typedef struct Archive {
    Splitter *splitter;
    const char *name;
    GBytes *long_names; // or NULL
} Archive;

// The text from `offset` to the end of its line, or "".
static char *text_at(GBytes *bytes, uint64_t offset, size_t most) {
    const size_t size = bytes ? g_bytes_get_size(bytes) : 0;
    if (offset >= size)
        return g_strdup("");
    char *text =
        g_strndup((const char *)g_bytes_get_data(bytes, NULL) + offset, MIN(most, size - offset));
    text[strcspn(text, "\n")] = '\0';
    return g_strchomp(text);
}

static bool add_member(Archive *archive, const char *field, GBytes *contents, GError **error) {
    enum { MAX_NAME = 1024 };
    if (g_str_equal(field, "//") && !archive->long_names) {
        archive->long_names = g_bytes_ref(contents);
        return true;
    }
    const uint64_t size = g_bytes_get_size(contents);
    const bool is_inline = g_str_has_prefix(field, "#1/");
    const uint64_t skipped = is_inline ? MIN(g_ascii_strtoull(field + 3, NULL, 10), size) : 0;
    g_autofree char *own =
        is_inline ? text_at(contents, 0, MIN(skipped, MAX_NAME))
        : field[0] == '/' && g_ascii_isdigit(field[1])
            ? text_at(archive->long_names, g_ascii_strtoull(field + 1, NULL, 10), MAX_NAME)
            : g_strdup(field);
    // These are indexes of the members' symbols.
    if (g_str_equal(own, "/") || g_str_equal(own, "/SYM64/") || g_str_has_prefix(own, "__.SYMDEF"))
        return true;
    if (g_str_has_suffix(own, "/"))
        own[strlen(own) - 1] = '\0';
    g_autofree char *name = archive->name ? g_strconcat(archive->name, ": ", own, NULL) : NULL;
    g_autoptr(GBytes) member = bytes_slice(contents, skipped, size - skipped);
    return split_any(archive->splitter, member, name ? name : own, error);
}

static bool add_members(Archive *archive, GBytes *bytes, GError **error) {
    for (uint64_t at = MAGIC_BYTES; at < g_bytes_get_size(bytes);) {
        g_autofree char *field = text_at(bytes, at, NAME_BYTES);
        g_autofree char *digits = text_at(bytes, at + SIZE_AT, SIZE_BYTES);
        guint64 size = 0;
        g_autoptr(GBytes) contents =
            g_ascii_string_to_unsigned(digits, 10, 0, G_MAXUINT64, &size, NULL)
                ? bytes_slice(bytes, at + HEADER_BYTES, size)
                : NULL;
        if (!contents)
            return error_set(error, ERROR_INPUT,
                             "the library is cut short or corrupt, in the member at byte "
                             "%" G_GUINT64_FORMAT,
                             at);
        if (!add_member(archive, field, contents, error))
            return false;
        at += HEADER_BYTES + size + size % 2;
    }
    return true;
}

uint64_t split_archive(Splitter *splitter, GBytes *bytes, const char *name, GError **error) {
    if (bytes_start_with(bytes, "!<thin>"))
        return error_set(error, ERROR_INPUT,
                         "a thin library has only its members' names: give karat those files");
    Archive archive = {splitter, name, NULL};
    const bool is_read = add_members(&archive, bytes, error);
    g_clear_pointer(&archive.long_names, g_bytes_unref);
    return is_read ? g_bytes_get_size(bytes) : 0;
}
