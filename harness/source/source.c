#include "source/source.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"
#include "source/columns.h"

typedef struct Line {
    const char *text;
    const char *code;
    const char *comment;
    uint32_t occurrence; // among the lines with this code, from 1; 0 until a name is asked for
} Line;

struct Source {
    char *path;
    GBytes *bytes;
    char *text;
    const Language *language;
    GStringChunk *strings;
    GArray *lines;    // of Line
    GArray *marks;    // of LineMark
    Columns *columns; // NULL until a column is asked for
};

// What one line leaves open for the next.
typedef struct Scanner {
    const Language *language;
    bool in_block_comment;
    char quote;
    GString *code;
} Scanner;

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

static bool is_word_character(char character) {
    return g_ascii_isalnum(character) || character == '_';
}

// Returns where the code goes on. A comment parts two words; elsewhere it is as if never written.
static const char *skip_block_comment(Scanner *scanner, const char *at) {
    const char *end = strstr(at, scanner->language->comment_close);
    scanner->in_block_comment = !end;
    if (!end)
        return at + strlen(at);
    const GString *code = scanner->code;
    end += strlen(scanner->language->comment_close);
    if (code->len > 0 && is_word_character(code->str[code->len - 1]) && is_word_character(*end))
        source_append_code(scanner->code, ' ');
    return end;
}

static bool starts_with(const char *at, const char *marker) {
    return marker && *at == *marker && g_str_has_prefix(at, marker);
}

// Leaves the line's code in the scanner, and returns its last comment.
static const char *scan_line(Scanner *scanner, const char *text) {
    const Language *language = scanner->language;
    const char *comment = scanner->in_block_comment ? text : NULL;
    const char *at = scanner->in_block_comment ? skip_block_comment(scanner, text) : text;
    while (*at) {
        if (scanner->quote) {
            if (*at == '\\' && at[1])
                source_append_code(scanner->code, *at++);
            else if (*at == scanner->quote)
                scanner->quote = '\0';
        } else if (starts_with(at, language->comment)) {
            return at;
        } else if (starts_with(at, language->comment_open)) {
            comment = at;
            at = skip_block_comment(scanner, at + strlen(language->comment_open));
            continue;
        } else if (strchr(language->quotes, *at)) {
            scanner->quote = *at;
        }
        source_append_code(scanner->code, *at++);
    }
    if (!language->literals_span_lines)
        scanner->quote = '\0';
    return comment;
}

static void note_line_mark(Source *source, const char *code) {
    if (code[0] != '#')
        return;
    const char *at = code + 1 + (code[1] == ' ');
    if (g_str_has_prefix(at, "line "))
        at += strlen("line ");
    if (!g_ascii_isdigit(*at))
        return;
    char *rest = NULL;
    LineMark mark = {.at = source->lines->len, .number = (uint32_t)g_ascii_strtoull(at, &rest, 10)};
    const char *open = strchr(rest, '"');
    const char *close = open ? strchr(open + 1, '"') : NULL;
    if (close)
        mark.file = g_string_chunk_insert_len(source->strings, open + 1, close - open - 1);
    else if (source->marks->len > 0)
        mark.file = g_array_index(source->marks, LineMark, source->marks->len - 1).file;
    g_array_append_val(source->marks, mark);
}

static void split_lines(Source *source) {
    g_autoptr(GString) code = g_string_new(NULL);
    Scanner scanner = {.language = source->language, .code = code};
    for (const char *at = source->text; *at;) {
        const size_t length = strcspn(at, "\n");
        Line line = {.text = g_string_chunk_insert_len(source->strings, at, (gssize)length)};
        g_string_truncate(code, 0);
        line.comment = scan_line(&scanner, line.text);
        line.code = g_string_chunk_insert(source->strings, g_strstrip(code->str));
        g_array_append_val(source->lines, line);
        note_line_mark(source, line.code);
        at += length + (at[length] == '\n');
    }
}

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
    *source = (Source){
        .path = g_strdup(path),
        .bytes = g_bytes_ref(bytes),
        .language = language ? language : language_of(NULL, path),
        .strings = g_string_chunk_new(strlen(text) + 1),
        .lines = g_array_new(FALSE, FALSE, sizeof(Line)),
        .marks = g_array_new(FALSE, FALSE, sizeof(LineMark)),
    };
    source->text = g_steal_pointer(&text);
    split_lines(source);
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
    g_clear_pointer(&source->columns, columns_free);
    g_clear_pointer(&source->bytes, g_bytes_unref);
    g_clear_pointer(&source->text, g_free);
    g_clear_pointer(&source->strings, g_string_chunk_free);
    g_clear_pointer(&source->lines, g_array_unref);
    g_clear_pointer(&source->marks, g_array_unref);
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

uint32_t source_line_count(const Source *source) {
    return source->lines->len;
}

static const Line *line_at(const Source *source, uint32_t line) {
    static const Line none = {.text = "", .code = ""};
    if (line == 0 || line > source->lines->len)
        return &none;
    return &g_array_index(source->lines, Line, line - 1);
}

const char *source_line_text(const Source *source, uint32_t line) {
    return line_at(source, line)->text;
}

const char *source_line_code(const Source *source, uint32_t line) {
    return line_at(source, line)->code;
}

const char *source_line_comment(const Source *source, uint32_t line) {
    return line_at(source, line)->comment;
}

static void count_occurrences(GArray *lines) {
    g_autoptr(GHashTable) last = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < lines->len; i++) {
        Line *line = &g_array_index(lines, Line, i);
        const Line *previous = g_hash_table_lookup(last, line->code);
        line->occurrence = previous ? previous->occurrence + 1 : 1;
        g_hash_table_insert(last, (char *)line->code, line);
    }
}

static char *code_line_name(const Source *source, uint32_t number) {
    const Line *line = line_at(source, number);
    if (line->occurrence == 0)
        count_occurrences(source->lines);
    if (line->occurrence == 1)
        return g_strdup(line->code);
    return g_strdup_printf("%s  #%u", line->code, line->occurrence);
}

char *source_line_name(const Source *source, uint32_t line) {
    if (*source_line_code(source, line))
        return code_line_name(source, line);
    uint32_t above = MIN(line, source_line_count(source));
    while (above > 0 && !*source_line_code(source, above))
        above--;
    if (above == 0)
        return g_strdup_printf("(no code, %u from the top)", line);
    g_autofree char *name = code_line_name(source, above);
    return g_strdup_printf("(no code, %u below) %s", line - above, name);
}

char *source_column_name(const Source *source, uint32_t line, uint32_t column) {
    if (!source->columns)
        ((Source *)source)->columns = columns_new(source->language, source->text);
    return columns_name(source->columns, line, column);
}

const GArray *source_line_marks(const Source *source) {
    return source->marks;
}
