#include "artifact/artifact.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"
#include "bridge/reading.h"

typedef Program *(*Reader)(const Artifact *artifact, GError **error);

static const Reader readers[] = {
    [FORMAT_SPIRV] = spirv_read, [FORMAT_LLVM] = llvm_read,           [FORMAT_ELF] = elf_read,
    [FORMAT_PTX] = ptx_read,     [FORMAT_TEXT] = generated_text_read,
};

enum { MAGIC_BYTES = 4 };

static const struct {
    const char *bytes;
    Format format;
} magic_numbers[] = {
    {"\x03\x02\x23\x07", FORMAT_SPIRV}, {"\x07\x23\x02\x03", FORMAT_SPIRV}, {"\177ELF", FORMAT_ELF},
    {"BC\xc0\xde", FORMAT_LLVM},        {"\xde\xc0\x17\x0b", FORMAT_LLVM},
};

// The first line that matches decides.
static const struct {
    const char *pattern;
    Format format;
} telling_lines[] = {
    {"^[ \t]*\\.version[ \t]+[0-9]+\\.[0-9]", FORMAT_PTX},
    {"^[ \t]*(; ModuleID =|source_filename *=|target +(triple|datalayout) *=|"
     "(define|declare) [^@\n]*@)",
     FORMAT_LLVM},
    {"^[ \t]*#[ \t]*(line[ \t]+[0-9]|[0-9]+[ \t]+\")", FORMAT_TEXT},
};

typedef struct Reading {
    const Artifact *artifact;
    Program *program;
    GError **error;
} Reading;

static void run_reader(void *data) {
    Reading *reading = data;
    reading->program = readers[reading->artifact->format](reading->artifact, reading->error);
}

// LLVM's readers of bitcode, objects and machine code can crash on a corrupt file.
static Program *read_guarded(const Artifact *artifact, GError **error) {
    Reading reading = {artifact, NULL, error};
    if (artifact->module || (artifact->format != FORMAT_LLVM && artifact->format != FORMAT_ELF)) {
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

static bool detect_text(const char *text, Format *format) {
    bool found = false;
    gssize searched = (gssize)strlen(text);
    for (size_t i = 0; i < G_N_ELEMENTS(telling_lines); i++) {
        g_autoptr(GRegex) regex =
            g_regex_new(telling_lines[i].pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        int start = 0;
        if (g_regex_match_full(regex, text, searched, 0, 0, &match, NULL) &&
            g_match_info_fetch_pos(match, 0, &start, NULL)) {
            *format = telling_lines[i].format;
            searched = start;
            found = true;
        }
    }
    return found;
}

bool artifact_detect(GBytes *bytes, Format *format, GError **error) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size == 0)
        return error_set(error, ERROR_INPUT, "the artifact is empty");
    for (size_t i = 0; size >= MAGIC_BYTES && i < G_N_ELEMENTS(magic_numbers); i++) {
        if (memcmp(data, magic_numbers[i].bytes, MAGIC_BYTES) == 0) {
            *format = magic_numbers[i].format;
            return true;
        }
    }
    const bool is_utf16 =
        size >= 2 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0);
    g_autofree char *text = text_decode(data, size, "the artifact", is_utf16 ? error : NULL);
    if (is_utf16 && !text)
        return false;
    return (text && detect_text(text, format)) ||
           error_set(error, ERROR_INPUT,
                     "unknown format; karat reads SPIR-V binaries, LLVM IR and bitcode, ELF, PTX, "
                     "and generated source with #line directives");
}

Program *artifact_read_file(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, MAX_ARTIFACT_BYTES, "an artifact", error);
    if (!bytes)
        return NULL;
    Artifact artifact = {.bytes = bytes};
    Program *program =
        artifact_detect(bytes, &artifact.format, error) ? artifact_read(&artifact, error) : NULL;
    if (!program)
        g_prefix_error(error, "cannot read %s: ", path);
    return program;
}
