#include "library/library.h"

#include "base/text.h"
#include "source/source.h"

bool library_fail(char **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (error)
        *error = g_strchomp(text_printable(message));
    return false;
}

const char *karat_version(void) {
    return KARAT_VERSION;
}

void karat_free(char *text) {
    g_free(text);
}

uint32_t karat_source_line(const char *path, const char *text, char **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(Source) source = source_load(path, NULL, &cause);
    uint32_t line = 0;
    if (source && source_find(source, text, &line, &cause))
        return line;
    library_fail(error, "%s", cause->message);
    return 0;
}
