// How the text of a language divides into comments, literals and tokens. Languages share these.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Syntax {
    const char *comment_open; // with `comment_close`, a block comment; NULL if there is none
    const char *comment_close;
    bool comments_nest;
    // The length of the string or character literal that starts here, with its prefix; else 0.
    size_t (*literal_length)(const char *at);

    // A line that starts with "#" is a directive, a backslash joins a line to the next, and a
    // number may have a "'" between its digits.
    bool has_preprocessor;
    // As in Python: a line's end ends a statement, a block is indented, a string alone is a
    // comment, and a statement that starts with "@" is a decorator.
    bool is_indented;
    // The word before the name of each function that is defined, or NULL if it is declared as in C.
    const char *function_word;
    bool has_functions;
    bool has_traits; // as in Rust: `impl … for` defines what operators call, and `name!` is a macro
} Syntax;

extern const Syntax c_syntax; // also C++, and the shading languages that have a preprocessor
extern const Syntax python_syntax;
extern const Syntax rust_syntax;
extern const Syntax wgsl_syntax;
extern const Syntax assembly_syntax;
extern const Syntax plain_syntax; // a suite's own language
