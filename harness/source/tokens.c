#include "source/tokens.h"

const Token *token_at(const GArray *tokens, int64_t index) {
    static const Token none = {.text = ""};
    return index >= 0 && index < tokens->len ? &g_array_index(tokens, Token, index) : &none;
}

bool token_is_name(const Token *token) {
    return token->kind == LEXEME_NAME;
}

bool token_is_sign(const Token *token, const char *signs) {
    return token->kind == LEXEME_SIGN && strchr(signs, token->text[0]);
}

bool token_is_word(const Token *token, const char *word) {
    return token->length == strlen(word) && memcmp(token->text, word, token->length) == 0;
}

bool token_is_any_word(const Token *token, const char *const *words) {
    for (; *words; words++)
        if (token_is_word(token, *words))
            return true;
    return false;
}

static void close_last(GArray *tokens, GArray *open, uint32_t closing) {
    if (open->len == 0)
        return;
    const uint32_t opening = g_array_index(open, uint32_t, open->len - 1);
    g_array_index(tokens, Token, opening).closing = closing;
    g_array_index(tokens, Token, closing).opening = opening;
    g_array_set_size(open, open->len - 1);
}

// A statement ends at a semicolon or a brace, outside brackets and initialisers. In an indented
// language its line has ended it already.
static void find_structure(GArray *tokens, bool indented) {
    g_autoptr(GArray) brackets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t statement = 0;
    for (uint32_t i = 0; i < tokens->len; i++) {
        Token *token = &g_array_index(tokens, Token, i);
        token->statement = indented ? token->statement : statement;
        token->in_brackets = brackets->len > 0;
        token->top_level = blocks->len == 0 && !token->in_brackets;
        const bool in_value =
            indented || token->in_brackets || token_is_sign(token_at(tokens, i - 1LL), "=");
        if (token_is_sign(token, in_value ? "([{" : "(["))
            g_array_append_val(brackets, i);
        else if (token->in_brackets && token_is_sign(token, ")]}"))
            close_last(tokens, brackets, i);
        else if (token_is_sign(token, "{"))
            g_array_append_val(blocks, i);
        else if (token_is_sign(token, "}"))
            close_last(tokens, blocks, i);
        if (!token->in_brackets && brackets->len == 0 && token_is_sign(token, ";{}"))
            statement = i + 1;
    }
}

// A decorator is a part of the statement after it.
static void add_token(GArray *tokens, const Lexer *at, bool after_decorator) {
    const bool goes_on = tokens->len > 0 && (!at->starts_line || after_decorator);
    const Token token = {
        .text = at->text,
        .length = at->length,
        .line = at->line,
        .statement = goes_on ? token_at(tokens, tokens->len - 1)->statement : tokens->len,
        .closing = tokens->len,
        .opening = tokens->len,
        .kind = at->kind,
    };
    g_array_append_val(tokens, token);
}

Tokens tokens_scan(const Source *source) {
    const Language *language = source_language(source);
    const Tokens tokens = {g_array_new(FALSE, FALSE, sizeof(Token)),
                           g_array_new(FALSE, FALSE, sizeof(Token))};
    bool after_decorator = false;
    for (Lexer at = lexer_start(language, source_text(source)); lexer_next_token(&at);) {
        add_token(at.in_directive ? tokens.directives : tokens.code, &at, after_decorator);
        after_decorator = at.in_decorator;
    }
    find_structure(tokens.code, language->syntax->is_indented);
    return tokens;
}

void tokens_clear(Tokens *tokens) {
    g_array_unref(tokens->code);
    g_array_unref(tokens->directives);
}
