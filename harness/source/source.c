#include "source/source.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"
#include "source/lexer.h"
#include "source/parts.h"

static Source *source_new(const char *path, const Language *language, GBytes *bytes,
                          GError **error) {
    g_autofree char *text =
        text_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), path, error);
    if (!text)
        return NULL;
    if (strchr(text, '\r') && !strchr(text, '\n')) {
        error_set(error, ERROR_INPUT, "%s ends its lines with CR alone: save it with LF or CRLF",
                  path);
        return NULL;
    }
    Source *source = g_new(Source, 1);
    *source = (Source){.path = g_strdup(path),
                       .bytes = g_bytes_ref(bytes),
                       .text = g_steal_pointer(&text),
                       .language = language ? language : language_of(NULL, path)};
    return source;
}

Source *source_load(const char *path, const Language *language, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, MAX_SOURCE_BYTES, "a source", error);
    return bytes ? source_new(path, language, bytes, error) : NULL;
}

Source *source_from_text(const char *path, const Language *language, const char *text, size_t size,
                         GError **error) {
    GString *copy = g_string_new_len(text, (gssize)size);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(copy);
    return source_new(path, language, bytes, error);
}

void source_forget_text(Source *source) {
    g_clear_pointer(&source->bytes, g_bytes_unref);
    g_clear_pointer(&source->text, g_free);
    g_clear_pointer(&source->written, g_free);
    g_clear_pointer(&source->code, g_free);
    g_clear_pointer(&source->offsets, g_free);
    g_clear_pointer(&source->comments, g_array_unref);
    g_clear_pointer(&source->columns, columns_free);
    g_clear_pointer(&source->line_names, line_names_free);
    g_clear_pointer(&source->lines_by_gram, g_hash_table_unref);
}

void source_free(Source *source) {
    source_forget_text(source);
    g_free(source->path);
    g_free(source);
}

const char *source_path(const Source *source) {
    return source->path;
}

GBytes *source_bytes(const Source *source) {
    return source->bytes;
}

const char *source_text(const Source *source) {
    return source->text;
}

const Language *source_language(const Source *source) {
    return source->language;
}

static void split_lines(Source *source) {
    const size_t size = strlen(source->text);
    source->written = g_memdup2(source->text, size + 1);
    for (size_t i = 0; i < size; i++)
        source->line_count += source->text[i] == '\n' || i == size - 1;
    source->offsets = g_new(uint32_t, (size_t)source->line_count + 2);
    size_t start = 0;
    for (uint32_t line = 1; line <= source->line_count; line++) {
        source->offsets[line] = (uint32_t)start;
        start += strcspn(source->written + start, "\n");
        source->written[start++] = '\0';
    }
    source->offsets[source->line_count + 1] = (uint32_t)start;
}

uint32_t source_line_count(const Source *source) {
    if (!source->offsets)
        split_lines((Source *)source);
    return source->line_count;
}

static bool has_line(const Source *source, uint32_t line) {
    return line <= source_line_count(source) && line > 0;
}

const char *source_line_text(const Source *source, uint32_t line) {
    return has_line(source, line) ? source->written + source->offsets[line] : "";
}

void source_append_code(GString *code, char character) {
    const int last = code->len > 0 ? code->str[code->len - 1] : '\0';
    if (g_ascii_isspace(character) || character == '\v') {
        if (last != ' ' && last != '(' && last != '[')
            g_string_append_c(code, ' ');
        return;
    }
    if (last == ' ' && strchr(")],;", character))
        g_string_truncate(code, code->len - 1);
    g_string_append_c(code, character);
}

// A comment parts two words; elsewhere it is as if never written.
static void append_part(GString *code, const LineLexer *at) {
    if (lexeme_is_comment(at->whole.kind)) {
        if (code->len > 0 && is_name_character(code->str[code->len - 1]) &&
            is_name_character(at->text[at->length]))
            source_append_code(code, ' ');
    } else {
        for (uint32_t i = 0; i < at->length; i++)
            source_append_code(code, at->text[i]);
    }
}

static void store_code(const Source *source, char *all, uint32_t line, GString *code) {
    if (code->len == 0)
        return;
    const char *trimmed = g_strstrip(code->str);
    memcpy(all + source->offsets[line], trimmed, strlen(trimmed) + 1);
    g_string_truncate(code, 0);
}

static void note_comment(GArray *comments, uint32_t line_start, uint32_t offset) {
    if (comments->len == 0 || g_array_index(comments, uint32_t, comments->len - 1) < line_start)
        g_array_set_size(comments, comments->len + 1);
    g_array_index(comments, uint32_t, comments->len - 1) = offset;
}

// A line's code is never longer than the line.
static char *read_code(const Source *source, GArray *comments) {
    char *all = g_malloc0(source->offsets[source->line_count + 1] + 1);
    g_autoptr(GString) code = g_string_new(NULL);
    for (LineLexer at = line_lexer_start(source->language, source->text); line_lexer_next(&at);) {
        if (*at.text == '\n') {
            store_code(source, all, at.line, code);
            continue;
        }
        append_part(code, &at);
        if (lexeme_is_comment(at.whole.kind))
            note_comment(comments, source->offsets[at.line], (uint32_t)(at.text - source->text));
    }
    store_code(source, all, source->line_count, code);
    return all;
}

static void need_code(Source *source) {
    if (source->code)
        return;
    source->comments = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    source->code = read_code(source, source->comments);
}

const char *source_line_code(const Source *source, uint32_t line) {
    if (!*source_line_text(source, line))
        return "";
    need_code((Source *)source);
    return source->code + source->offsets[line];
}

// `line` has the offsets of a line and of the next.
static int compare_to_line(const void *line, const void *offset) {
    const uint32_t *bounds = line;
    const uint32_t at = *(const uint32_t *)offset;
    return (bounds[0] > at) - (bounds[1] <= at);
}

const char *source_line_comment(const Source *source, uint32_t line) {
    if (!*source_line_text(source, line))
        return NULL;
    need_code((Source *)source);
    if (source->comments->len == 0)
        return NULL;
    const uint32_t *found = bsearch(&source->offsets[line], source->comments->data,
                                    source->comments->len, sizeof(uint32_t), compare_to_line);
    return found ? source->written + *found : NULL;
}

static const Columns *columns_of(const Source *source) {
    if (!source->columns)
        ((Source *)source)->columns = columns_new(source->language, source->text);
    return source->columns;
}

char *source_column_name(const Source *source, uint32_t line, uint32_t column) {
    return columns_name(columns_of(source), line, column);
}

uint32_t source_line_width(const Source *source, uint32_t line) {
    return columns_width(columns_of(source), line);
}

bool source_line_is_decorator(const Source *source, uint32_t line) {
    return source->language->syntax->is_indented && columns_in_decorator(columns_of(source), line);
}
