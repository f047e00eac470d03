#include "source/syntax.h"

#include <glib.h>

enum { LONGEST_DELIMITER = 16, MOST_HASHES = 255 };

// Up to the same quote again. One that is left open ends with its line, or with the text.
static size_t quoted_length(const char *at, size_t quote_length, bool spans_lines) {
    size_t length = quote_length;
    for (; at[length] && (spans_lines || at[length] != '\n'); length++) {
        if (at[length] == '\\' && at[length + 1])
            length++;
        else if (at[length] == *at && strncmp(at + length, at, quote_length) == 0)
            return length + quote_length;
    }
    return length;
}

// A raw string, in which a backslash is only a backslash.
static size_t length_through(const char *at, const char *body, const char *closing) {
    for (; *body; body++)
        if (*body == *closing && strncmp(body, closing, strlen(closing)) == 0)
            return (size_t)(body - at) + strlen(closing);
    return (size_t)(body - at);
}

static size_t prefix_length(const char *at, const char *letters, size_t most) {
    size_t length = 0;
    while (length < most && at[length] && strchr(letters, at[length]))
        length++;
    return length;
}

static size_t c_literal_length(const char *at) {
    const size_t prefix = *at == '8' ? 0 : prefix_length(at, "uUL8", 2);
    const char *quote = at + prefix;
    if (*quote == '"' || *quote == '\'')
        return prefix + quoted_length(quote, 1, false);
    if (quote[0] != 'R' || quote[1] != '"')
        return 0;
    const char *delimiter = quote + 2;
    size_t length = 0;
    while (length < LONGEST_DELIMITER && !strchr("() \\\n", delimiter[length]))
        length++;
    if (delimiter[length] != '(')
        return 0;
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)length, delimiter);
    return length_through(at, delimiter + length + 1, closing);
}

static size_t python_literal_length(const char *at) {
    const size_t prefix = prefix_length(at, "rRbBuUfFtT", 2);
    const char *quote = at + prefix;
    if (*quote != '"' && *quote != '\'')
        return 0;
    const bool triple = quote[1] == *quote && quote[2] == *quote;
    return prefix + quoted_length(quote, triple ? 3 : 1, triple);
}

// A quote before a name that no quote follows is a lifetime or a label.
static bool is_rust_character(const char *quote) {
    if (quote[1] == '\\' || quote[1] == '\0' || quote[1] == '\n')
        return quote[1] == '\\';
    return *g_utf8_find_next_char(quote + 1, NULL) == '\'';
}

static size_t rust_literal_length(const char *at) {
    const size_t prefix = prefix_length(at, "bc", 1);
    const char *quote = at + prefix;
    if (*quote == '"' || (*quote == '\'' && is_rust_character(quote)))
        return prefix + quoted_length(quote, 1, *quote == '"');
    const size_t hashes = *quote == 'r' ? prefix_length(quote + 1, "#", MOST_HASHES) : 0;
    if (*quote != 'r' || quote[1 + hashes] != '"')
        return 0;
    g_autofree char *closing = g_strdup_printf("\"%.*s", (int)hashes, quote + 1);
    return length_through(at, quote + hashes + 2, closing);
}

static size_t assembly_literal_length(const char *at) {
    return *at == '"' ? quoted_length(at, 1, true) : 0;
}

static size_t plain_literal_length(const char *at) {
    return *at == '"' ? quoted_length(at, 1, false) : 0;
}

const Syntax c_syntax = {"/*", "*/", .literal_length = c_literal_length, .has_preprocessor = true,
                         .has_functions = true};
const Syntax python_syntax = {.literal_length = python_literal_length,
                              .is_indented = true,
                              .function_word = "def",
                              .has_functions = true};
const Syntax rust_syntax = {"/*",
                            "*/",
                            .comments_nest = true,
                            .literal_length = rust_literal_length,
                            .has_traits = true,
                            .function_word = "fn",
                            .has_functions = true};
const Syntax wgsl_syntax = {"/*",
                            "*/",
                            .comments_nest = true,
                            .literal_length = plain_literal_length,
                            .function_word = "fn",
                            .has_functions = true};
const Syntax assembly_syntax = {.literal_length = assembly_literal_length};
const Syntax plain_syntax = {.literal_length = plain_literal_length};
