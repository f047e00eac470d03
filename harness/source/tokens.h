// The tokens of a source in statements and brackets, with no preprocessing.
#pragma once

#include "source/lexer.h"
#include "source/source.h"

typedef struct Token {
    const char *text; // in the source's text, and not NUL-terminated
    uint32_t length;
    uint32_t line;
    uint32_t statement; // the index of its statement's first token
    uint32_t closing; // for a bracket or a brace that opens, the index of its partner; else its own
    uint32_t opening; // the same for one that closes
    Lexeme kind;
    bool top_level;   // outside all braces and brackets
    bool in_brackets; // or in an initialiser's braces
} Token;

typedef struct Tokens {
    GArray *code;       // of Token: all but the preprocessor's lines
    GArray *directives; // of Token: those lines, each a statement that starts with "#"
} Tokens;

// The tokens borrow from the source. A string or a number is one token; so is each other sign.
Tokens tokens_scan(const Source *source);
void tokens_clear(Tokens *tokens);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tokens, tokens_clear)

// Out of range, at -1 too, it is an empty token.
const Token *token_at(const GArray *tokens, int64_t index);
bool token_is_name(const Token *token);
// Whether it is one of those signs.
bool token_is_sign(const Token *token, const char *signs);
bool token_is_word(const Token *token, const char *word);
// `words` is NULL-terminated.
bool token_is_any_word(const Token *token, const char *const *words);
