#include "golden/golden.h"

#include <errno.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"

char *golden_clean(const char *text) {
    g_autofree char *repaired =
        g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    const char *at = repaired ? repaired : text;
    GString *clean = g_string_sized_new(strlen(at) + 1);
    size_t end_of_text = 0;
    // A reader would take a first character like this for the file's BOM.
    while (g_str_has_prefix(at, "\xEF\xBB\xBF"))
        at += strlen("\xEF\xBB\xBF");
    while (*at) {
        const char *end = strchrnul(at, '\n');
        size_t length = (size_t)(end - at);
        while (length > 0 && g_ascii_isspace(at[length - 1]))
            length--;
        g_string_append_c(g_string_append_len(clean, at, (gssize)length), '\n');
        end_of_text = length > 0 ? clean->len : end_of_text;
        at = end + (*end == '\n');
    }
    return g_string_free(g_string_truncate(clean, end_of_text), FALSE);
}

GoldenState golden_compare(const char *path, const char *actual, char **detail) {
    g_autoptr(GError) error = NULL;
    g_autofree char *stored = file_read_text(path, MAX_ARTIFACT_BYTES, "a golden", &error);
    if (!stored && access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return GOLDEN_MISSING;
    if (!stored) {
        *detail = g_strdup(error->message);
        return GOLDEN_UNREADABLE;
    }
    if (g_str_equal(stored, actual))
        return GOLDEN_SAME;
    g_autofree char *expected = golden_clean(stored);
    if (g_str_equal(expected, actual))
        return GOLDEN_SAME;
    *detail = g_steal_pointer(&expected);
    return GOLDEN_DIFFERENT;
}
