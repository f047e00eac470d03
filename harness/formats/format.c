#include "formats/format.h"

#include "base/bounds.h"
#include "base/text.h"
#include "bridge/reading.h"

const Format *const formats[] = {&spirv_format,    &llvm_format, &elf_format, &ptx_format,
                                 &assembly_format, &text_format, NULL};

enum { MAGIC_BYTES = 4 };

const Format *format_named(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(formats)] = {NULL};
    for (size_t i = 0; formats[i]; i++)
        names[i] = formats[i]->name;
    const int index = word_choose("output", name, names, error);
    return index < 0 ? NULL : formats[index];
}

typedef struct Reading {
    const Artifact *artifact;
    Program *program;
    GError **error;
} Reading;

static void run_reader(void *data) {
    Reading *reading = data;
    reading->program = reading->artifact->format->read(reading->artifact, reading->error);
}

static Program *read_guarded(const Artifact *artifact, GError **error) {
    Reading reading = {artifact, NULL, error};
    if (artifact->module || !artifact->format->reader_may_crash) {
        run_reader(&reading);
    } else if (!bridge_survive(run_reader, &reading)) {
        g_clear_error(error);
        error_set(error, ERROR_INPUT, "it is corrupt: LLVM crashed on it");
    }
    return reading.program;
}

Program *artifact_read(const Artifact *artifact, GError **error) {
    const size_t size = artifact->bytes ? g_bytes_get_size(artifact->bytes) : 0;
    if (size > MAX_ARTIFACT_BYTES)
        error_set(error, ERROR_INPUT, "it has %zu bytes; the limit for an artifact is %d MiB", size,
                  MAX_ARTIFACT_BYTES / MEBIBYTE);
    else if (size == 0 && !artifact->module)
        error_set(error, ERROR_INPUT, "the artifact is empty");
    else
        return read_guarded(artifact, error);
    return NULL;
}

static const Format *detect_binary(const char *data, size_t size) {
    for (size_t i = 0; size >= MAGIC_BYTES && formats[i]; i++)
        for (const char *const *magic = formats[i]->magic_numbers; magic && *magic; magic++)
            if (memcmp(data, *magic, MAGIC_BYTES) == 0)
                return formats[i];
    return NULL;
}

static const Format *detect_text(const char *text) {
    const Format *found = NULL;
    gssize searched = (gssize)strlen(text);
    for (size_t i = 0; formats[i]; i++) {
        if (!formats[i]->telling_line)
            continue;
        g_autoptr(GRegex) regex =
            g_regex_new(formats[i]->telling_line, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        int start = 0;
        if (g_regex_match_full(regex, text, searched, 0, 0, &match, NULL) &&
            g_match_info_fetch_pos(match, 0, &start, NULL)) {
            found = formats[i];
            searched = start;
        }
    }
    return found;
}

static void refuse_unknown(GError **error) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; formats[i]; i++)
        g_string_append_printf(list, "%s%s",
                               i == 0           ? ""
                               : formats[i + 1] ? ", "
                                                : ", and ",
                               formats[i]->description);
    error_set(error, ERROR_INPUT, "unknown format; karat reads %s", list->str);
}

const Format *format_detect(GBytes *bytes, GError **error) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size == 0) {
        error_set(error, ERROR_INPUT, "the artifact is empty");
        return NULL;
    }
    const Format *format = detect_binary(data, size);
    if (format)
        return format;
    const bool is_utf16 =
        size >= 2 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0);
    // Each reader of text judges a NUL for itself: clang writes some in assembly's comments.
    g_autofree char *text = text_decode(data, is_utf16 ? size : strnlen(data, size), "the artifact",
                                        is_utf16 ? error : NULL);
    format = text ? detect_text(text) : NULL;
    if (!format && !is_utf16)
        refuse_unknown(error);
    return format;
}
