// The tokeniser: all that karat knows of a source's text comes through here.
#pragma once

#include "source/language.h"

typedef enum Lexeme {
    LEXEME_SPACE, // a line's end is one of its own
    LEXEME_COMMENT,
    LEXEME_DOCSTRING,
    LEXEME_NAME,
    LEXEME_NUMBER,
    LEXEME_LITERAL,
    LEXEME_SIGN, // one character
} Lexeme;

static inline bool lexeme_is_comment(Lexeme kind) {
    return kind == LEXEME_COMMENT || kind == LEXEME_DOCSTRING;
}

static inline bool lexeme_is_token(Lexeme kind) {
    return kind != LEXEME_SPACE && !lexeme_is_comment(kind);
}

// Visits each piece of a text in turn, and leaves no byte out:
//     for (Lexer at = lexer_start(language, text); lexer_next(&at);)
typedef struct Lexer {
    Lexeme kind;
    const char *text; // not NUL-terminated
    uint32_t length;
    uint32_t line;     // on which it starts, from 1
    bool starts_line;  // it is the first token of a line that does not continue another
    bool in_directive; // of the preprocessor
    bool in_decorator;

    const Language *language;
    uint32_t next_line;
    uint32_t brackets; // open, in an indented language
    bool line_has_token;
} Lexer;

Lexer lexer_start(const Language *language, const char *text);
bool lexer_next(Lexer *lexer);
// The same, passing over spaces, comments and docstrings.
bool lexer_next_token(Lexer *lexer);

// Whether it is at one of those signs.
bool lexer_at_sign(const Lexer *lexer, const char *signs);
bool lexer_at_word(const Lexer *lexer, const char *word);

bool is_name_character(char character);

// The same pieces, cut at the ends of lines. Each line's end is a part of its own.
typedef struct LineLexer {
    Lexer whole; // the piece that this is a part of
    const char *text;
    uint32_t length;
    uint32_t line;
} LineLexer;

LineLexer line_lexer_start(const Language *language, const char *text);
bool line_lexer_next(LineLexer *lexer);
