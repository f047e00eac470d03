#include "source/tokens.h"

static bool is_name_character(char character) {
    return g_ascii_isalnum(character) || character == '_' || character == '$' ||
           (unsigned char)character >= 0x80;
}

const Token *token_at(const GArray *tokens, int64_t index) {
    static const Token none = {.text = ""};
    return index >= 0 && index < tokens->len ? &g_array_index(tokens, Token, index) : &none;
}

bool token_is_name(const Token *token) {
    return is_name_character(token->text[0]) && !g_ascii_isdigit(token->text[0]);
}

bool token_is_sign(const Token *token, const char *signs) {
    return token->length == 1 && strchr(signs, token->text[0]);
}

bool token_is_word(const Token *token, const char *word) {
    return token->length == strlen(word) && memcmp(token->text, word, token->length) == 0;
}

static uint32_t token_length(const char *text) {
    uint32_t length = 1;
    if (*text == '"' || *text == '\'') {
        while (text[length] && text[length] != *text)
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        return length + (text[length] != '\0');
    }
    while (is_name_character(*text) &&
           (is_name_character(text[length]) || (g_ascii_isdigit(*text) && text[length] == '.')))
        length++;
    return length;
}

static void scan_line(GArray *tokens, const char *code, uint32_t line, uint32_t statement) {
    for (const char *at = code; *(at += strspn(at, " \\"));) {
        const Token token = {.text = at,
                             .length = token_length(at),
                             .line = line,
                             .statement = statement,
                             .closing = tokens->len};
        g_array_append_val(tokens, token);
        at += token.length;
    }
}

// A statement ends at a semicolon or a brace, outside brackets and initialisers.
static void find_structure(GArray *tokens) {
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t statement = 0;
    uint32_t blocks = 0;
    for (uint32_t i = 0; i < tokens->len; i++) {
        Token *token = &g_array_index(tokens, Token, i);
        token->statement = statement;
        token->top_level = blocks == 0 && open->len == 0;
        const bool initialiser = open->len > 0 || token_is_sign(token_at(tokens, i - 1LL), "=");
        if (token_is_sign(token, initialiser ? "([{" : "([")) {
            g_array_append_val(open, i);
        } else if (open->len > 0 && token_is_sign(token, ")]}")) {
            g_array_index(tokens, Token, g_array_index(open, uint32_t, open->len - 1)).closing = i;
            g_array_set_size(open, open->len - 1);
        } else if (open->len == 0 && token_is_sign(token, ";{}")) {
            statement = i + 1;
            blocks += token_is_sign(token, "{");
            blocks -= blocks > 0 && token_is_sign(token, "}");
        }
    }
}

Tokens tokens_scan(const Source *source) {
    const Tokens tokens = {g_array_new(FALSE, FALSE, sizeof(Token)),
                           g_array_new(FALSE, FALSE, sizeof(Token))};
    bool continued = false;
    uint32_t directive = 0;
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        const char *code = source_line_code(source, line);
        const bool in_directive = continued || *code == '#';
        if (!continued)
            directive = tokens.directives->len;
        scan_line(in_directive ? tokens.directives : tokens.code, code, line, directive);
        continued = in_directive && g_str_has_suffix(code, "\\");
    }
    find_structure(tokens.code);
    return tokens;
}

void tokens_clear(Tokens *tokens) {
    g_array_unref(tokens->code);
    g_array_unref(tokens->directives);
}
