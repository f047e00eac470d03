// PTX text as a list of statements.
#include "formats/ptx/reader.h"

typedef struct Splitter {
    const char *at;
    uint32_t line;
    uint32_t depth;
    GString *text; // of the statement so far
    uint32_t first_line;
    bool has_value; // an "=" came, so a brace is part of the statement
    GStringChunk *strings;
    GArray *statements;
} Splitter;

static bool is_word_character(char character) {
    return g_ascii_isalnum(character) || character == '_' || character == '$' || character == '%';
}

size_t ptx_word_length(const char *at) {
    size_t length = 0;
    while (is_word_character(at[length]))
        length++;
    return length;
}

static const char *after_prefix(const char *text, const char *word) {
    const size_t length = strlen(word);
    if (strncmp(text, word, length) != 0 || is_word_character(text[length]))
        return NULL;
    return text + length + strspn(text + length, " ");
}

const char *ptx_directive(const Statement *statement, const char *name) {
    return statement->kind == STATEMENT_DIRECTIVE ? after_prefix(statement->text, name) : NULL;
}

const char *ptx_after(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++)
        if (after_prefix(at, word))
            return after_prefix(at, word);
    return NULL;
}

static size_t string_length(const char *quote) {
    size_t length = 1;
    while (quote[length] && quote[length] != '"' && quote[length] != '\n')
        length += quote[length] == '\\' && quote[length + 1] ? 2 : 1;
    return length + (quote[length] == '"');
}

const char *ptx_next_name(const char **rest, size_t *length) {
    const char *at = *rest;
    while (*at && (*length = ptx_word_length(at)) == 0)
        at += *at == '"' ? string_length(at) : 1 + (*at == '.' ? ptx_word_length(at + 1) : 0);
    *rest = *at ? at + *length : at;
    return *at ? at : NULL;
}

// These have no semicolon. A list of data goes on after a comma.
static bool ends_with_its_line(const GString *text) {
    static const char *const names[] = {".loc",    ".b8",          ".b16",     ".b32",
                                        ".b64",    ".file",        ".section", ".version",
                                        ".target", ".address_size"};
    for (size_t i = 0; text->str[0] == '.' && i < G_N_ELEMENTS(names); i++)
        if (after_prefix(text->str, names[i]))
            return text->str[text->len - 1] != ',';
    return g_str_has_prefix(text->str, "@@DWARF");
}

static void emit(Splitter *splitter, StatementKind kind) {
    GString *text = splitter->text;
    if (text->len > 0 && text->str[text->len - 1] == ' ')
        g_string_truncate(text, text->len - 1);
    const Statement statement = {kind, text->len > 0 ? splitter->first_line : splitter->line,
                                 g_string_chunk_insert(splitter->strings, text->str)};
    g_array_append_val(splitter->statements, statement);
    g_string_truncate(text, 0);
    splitter->has_value = false;
}

static void end_statement(Splitter *splitter) {
    const char *text = splitter->text->str;
    if (*text)
        emit(splitter, *text == '.' || g_str_has_prefix(text, "@@") ? STATEMENT_DIRECTIVE
                                                                    : STATEMENT_INSTRUCTION);
}

static void take(Splitter *splitter, size_t length) {
    if (splitter->text->len == 0)
        splitter->first_line = splitter->line;
    g_string_append_len(splitter->text, splitter->at, (gssize)length);
    splitter->at += length;
}

static void take_space(Splitter *splitter) {
    GString *text = splitter->text;
    if (*splitter->at++ == '\n') {
        if (text->len > 1 && text->str[text->len - 1] == ' ')
            g_string_truncate(text, text->len - 1);
        if (ends_with_its_line(text))
            end_statement(splitter);
        splitter->line++;
    }
    if (text->len > 0 && !strchr(" ([", text->str[text->len - 1]))
        g_string_append_c(text, ' ');
}

static void skip_comment(Splitter *splitter) {
    const bool to_line_end = splitter->at[1] == '/';
    splitter->at += 2;
    for (; *splitter->at; splitter->at++) {
        if (to_line_end ? *splitter->at == '\n' : g_str_has_prefix(splitter->at, "*/"))
            break;
        splitter->line += *splitter->at == '\n';
    }
    splitter->at += !to_line_end && *splitter->at ? 2 : 0;
}

// False for a closing brace that nothing opened.
static bool take_brace(Splitter *splitter) {
    const GString *text = splitter->text;
    if (text->len > 0 && (text->str[0] != '.' || splitter->has_value)) {
        take(splitter, 1);
        return true;
    }
    const bool opens = *splitter->at++ == '{';
    if (!opens && splitter->depth == 0)
        return false;
    end_statement(splitter);
    emit(splitter, opens ? STATEMENT_OPEN : STATEMENT_CLOSE);
    splitter->depth = opens ? splitter->depth + 1 : splitter->depth - 1;
    return true;
}

static bool is_label_end(const Splitter *splitter) {
    const GString *text = splitter->text;
    const size_t length = ptx_word_length(text->str);
    return length > 0 && text->len <= length + (text->str[length] == ' ') && splitter->at[1] != ':';
}

// A `.pragma` has its semicolon even between a function's parameters and its body.
static bool ends_pragma_in_heading(const Splitter *splitter) {
    const GString *text = splitter->text;
    const size_t last = text->len - (text->len > 1 && text->str[text->len - 1] == ' ');
    return splitter->depth == 0 && last > 0 && text->str[last - 1] == '"' &&
           ptx_function_name(text->str);
}

static bool step(Splitter *splitter) {
    const char *at = splitter->at;
    GString *text = splitter->text;
    if (*at == '{' || *at == '}')
        return take_brace(splitter);
    if (g_ascii_isspace(*at)) {
        take_space(splitter);
    } else if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
        skip_comment(splitter);
    } else if (*at == ';' && !ends_pragma_in_heading(splitter)) {
        splitter->at++;
        end_statement(splitter);
    } else if (*at == ':' && is_label_end(splitter)) {
        splitter->at++;
        emit(splitter, STATEMENT_LABEL);
    } else {
        if (*at == ')' && text->len > 0 && text->str[text->len - 1] == ' ')
            g_string_truncate(text, text->len - 1);
        splitter->has_value |= *at == '=';
        const size_t word = ptx_word_length(at);
        take(splitter, *at == '"' ? string_length(at) : MAX(word, 1));
    }
    return true;
}

GArray *ptx_split(const char *text, GStringChunk *strings, GError **error) {
    g_autoptr(GString) statement = g_string_new(NULL);
    g_autoptr(GArray) statements = g_array_new(FALSE, FALSE, sizeof(Statement));
    Splitter splitter = {
        .at = text, .line = 1, .text = statement, .strings = strings, .statements = statements};
    while (*splitter.at) {
        if (!step(&splitter)) {
            error_set(error, ERROR_INPUT, "line %u of the PTX closes a brace that is not open",
                      splitter.line);
            return NULL;
        }
    }
    if (ends_with_its_line(statement))
        end_statement(&splitter);
    if (statement->len > 0 || splitter.depth > 0) {
        error_set(error, ERROR_INPUT, "the PTX is cut: it ends inside a %s",
                  splitter.depth > 0 ? "function or section" : "statement");
        return NULL;
    }
    return g_steal_pointer(&statements);
}
