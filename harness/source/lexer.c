#include "source/lexer.h"

static const char blanks[] = " \t\r\f\v";

bool is_name_character(char character) {
    return g_ascii_isalnum(character) || character == '_' || character == '$' ||
           (unsigned char)character >= 0x80;
}

static bool starts_with(const char *at, const char *marker) {
    return marker && *at == *marker && strncmp(at, marker, strlen(marker)) == 0;
}

static size_t line_comment_length(const Syntax *syntax, const char *at) {
    size_t length = strcspn(at, "\n");
    while (syntax->has_preprocessor && at[length] && at[length - 1] == '\\')
        length += 1 + strcspn(at + length + 1, "\n");
    return length;
}

static size_t block_comment_length(const Syntax *syntax, const char *start) {
    const char *at = start + strlen(syntax->comment_open);
    for (size_t depth = 1; depth > 0 && *at;) {
        if (starts_with(at, syntax->comment_close)) {
            at += strlen(syntax->comment_close);
            depth--;
        } else if (syntax->comments_nest && starts_with(at, syntax->comment_open)) {
            at += strlen(syntax->comment_open);
            depth++;
        } else {
            at++;
        }
    }
    return (size_t)(at - start);
}

static size_t number_length(const Syntax *syntax, const char *at) {
    size_t length = 1;
    while (is_name_character(at[length]) || (at[length] == '.' && at[length + 1] != '.') ||
           (at[length] == '\'' && syntax->has_preprocessor && g_ascii_isalnum(at[length + 1])))
        length++;
    return length;
}

static size_t name_length(const char *at) {
    size_t length = 1;
    while (is_name_character(at[length]))
        length++;
    return length;
}

static size_t space_length(const Syntax *syntax, const char *at) {
    if (*at == '\\' && at[1] == '\n' && (syntax->has_preprocessor || syntax->is_indented))
        return 2;
    return *at == '\n' ? 1 : strspn(at, blanks);
}

static bool is_docstring(const Lexer *lexer, const char *after) {
    after += strspn(after, blanks);
    return lexer->language->syntax->is_indented && !lexer->line_has_token &&
           (!*after || *after == '\n' || starts_with(after, lexer->language->comment));
}

static Lexeme measure(const Lexer *lexer, size_t *length) {
    const Syntax *syntax = lexer->language->syntax;
    const char *at = lexer->text;
    if ((*length = space_length(syntax, at)) > 0)
        return LEXEME_SPACE;
    if (starts_with(at, lexer->language->comment)) {
        *length = line_comment_length(syntax, at);
        return LEXEME_COMMENT;
    }
    if (starts_with(at, syntax->comment_open)) {
        *length = block_comment_length(syntax, at);
        return LEXEME_COMMENT;
    }
    if ((*length = syntax->literal_length(at)) > 0)
        return is_docstring(lexer, at + *length) ? LEXEME_DOCSTRING : LEXEME_LITERAL;
    if (g_ascii_isdigit(*at)) {
        *length = number_length(syntax, at);
        return LEXEME_NUMBER;
    }
    *length = is_name_character(*at) ? name_length(at) : 1;
    return is_name_character(*at) ? LEXEME_NAME : LEXEME_SIGN;
}

static void follow_line(Lexer *lexer) {
    const Syntax *syntax = lexer->language->syntax;
    lexer->starts_line = lexeme_is_token(lexer->kind) && !lexer->line_has_token;
    if (lexer->starts_line) {
        lexer->line_has_token = true;
        lexer->in_directive = syntax->has_preprocessor && *lexer->text == '#';
        lexer->in_decorator = syntax->is_indented && *lexer->text == '@';
    } else if (*lexer->text == '\n' && lexer->brackets == 0) {
        lexer->line_has_token = lexer->in_directive = lexer->in_decorator = false;
    }
    if (syntax->is_indented) {
        lexer->brackets += lexer_at_sign(lexer, "([{");
        lexer->brackets -= lexer->brackets > 0 && lexer_at_sign(lexer, ")]}");
    }
}

Lexer lexer_start(const Language *language, const char *text) {
    return (Lexer){.text = text, .language = language, .next_line = 1};
}

bool lexer_next(Lexer *lexer) {
    lexer->text += lexer->length;
    lexer->line = lexer->next_line;
    if (!*lexer->text) {
        lexer->kind = LEXEME_SPACE;
        lexer->length = 0;
        return false;
    }
    size_t length = 0;
    lexer->kind = measure(lexer, &length);
    lexer->length = (uint32_t)length;
    for (size_t i = 0; i < length; i++)
        lexer->next_line += lexer->text[i] == '\n';
    follow_line(lexer);
    return true;
}

bool lexer_next_token(Lexer *lexer) {
    while (lexer_next(lexer))
        if (lexeme_is_token(lexer->kind))
            return true;
    return false;
}

bool lexer_at_sign(const Lexer *lexer, const char *signs) {
    return lexer->kind == LEXEME_SIGN && strchr(signs, *lexer->text);
}

bool lexer_at_word(const Lexer *lexer, const char *word) {
    return lexer->kind == LEXEME_NAME && lexer->length == strlen(word) &&
           memcmp(lexer->text, word, lexer->length) == 0;
}

LineLexer line_lexer_start(const Language *language, const char *text) {
    return (LineLexer){.whole = lexer_start(language, text), .text = text, .line = 1};
}

bool line_lexer_next(LineLexer *lexer) {
    lexer->line += lexer->length > 0 && *lexer->text == '\n';
    lexer->text += lexer->length;
    if (lexer->text == lexer->whole.text + lexer->whole.length && !lexer_next(&lexer->whole))
        return false;
    const size_t left = (size_t)(lexer->whole.text + lexer->whole.length - lexer->text);
    const char *end = memchr(lexer->text, '\n', left);
    lexer->length = (uint32_t)(end ? MAX((size_t)(end - lexer->text), 1) : left);
    return true;
}
