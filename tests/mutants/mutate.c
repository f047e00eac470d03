// One small change to an artifact.
#include "tests/mutants/mutants.h"

static guint below(GRand *random, size_t limit) {
    return (guint)g_rand_int_range(random, 0, (gint32)limit);
}

Mutant mutate_byte(GBytes *original, GRand *random) {
    size_t size = 0;
    const void *data = g_bytes_get_data(original, &size);
    uint8_t *bytes = g_memdup2(data, size);
    const size_t offset = below(random, size);
    bytes[offset] ^= g_rand_boolean(random) ? 1U << below(random, 8) : 1 + below(random, UINT8_MAX);
    return (Mutant){g_bytes_new_take(bytes, size), offset};
}

// A near number or another word of the module is far more often valid than a random one.
Mutant mutate_word(GBytes *original, GRand *random) {
    size_t size = 0;
    const void *data = g_bytes_get_data(original, &size);
    uint32_t *words = g_memdup2(data, size);
    const size_t count = size / sizeof *words;
    const size_t at = below(random, count);
    for (const uint32_t old = words[at]; words[at] == old;) {
        const uint32_t choices[] = {old + 1, old - 1, old ^ 1U << below(random, 32),
                                    words[below(random, count)]};
        words[at] = choices[below(random, G_N_ELEMENTS(choices))];
    }
    return (Mutant){g_bytes_new_take(words, size), at * sizeof *words};
}

typedef struct Span {
    size_t start;
    size_t length;
} Span;

static bool is_word_character(char character) {
    return g_ascii_isalnum(character) || (character && strchr("_$%", character));
}

// The words and signs outside comments, and inside a string also its spaces.
static GArray *tokens_of(const char *text) {
    const char *comment = g_str_has_prefix(text, "; ModuleID") ? ";" : "//";
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Span));
    bool in_string = false;
    for (Span token = {0}; text[token.start]; token.start += token.length) {
        const char *at = text + token.start;
        token.length = 1;
        while (is_word_character(*at) && is_word_character(at[token.length]))
            token.length++;
        in_string = *at != '\n' && in_string != (*at == '"');
        if (!in_string && g_str_has_prefix(at, comment))
            token.length = strcspn(at, "\n");
        else if (in_string || !g_ascii_isspace(*at))
            g_array_append_val(tokens, token);
    }
    return tokens;
}

static int class_of(char first) {
    return g_ascii_isdigit(first)     ? '0'
           : g_ascii_isalpha(first)   ? 'a'
           : is_word_character(first) ? first
                                      : '+';
}

// Half of the time its last number changes. Else it is doubled or goes, if it is no word, or a
// token of its class from near by takes its place.
static char *replacement(const char *text, const GArray *tokens, guint index, GRand *random) {
    enum { NEAR = 60, TRIES = 20 };
    const Span token = g_array_index(tokens, Span, index);
    char *word = g_strndup(text + token.start, token.length);
    char *last = &word[token.length - 1];
    if (g_ascii_isdigit(*last) && g_rand_boolean(random)) {
        *last = (char)('0' + (*last - '0' + 1 + below(random, 9)) % 10);
        return word;
    }
    const char first = *word;
    g_free(word);
    if (first == ' ')
        return g_strdup("  ");
    for (int i = below(random, 8) > 0 ? 0 : TRIES; i < TRIES; i++) {
        const guint near = MAX(index, NEAR) - NEAR + below(random, (size_t)2 * NEAR);
        const Span other = g_array_index(tokens, Span, MIN(near, tokens->len - 1));
        if (class_of(text[other.start]) == class_of(first) &&
            (other.length != token.length ||
             memcmp(text + other.start, text + token.start, token.length) != 0))
            return g_strndup(text + other.start, other.length);
    }
    return g_strdup("");
}

Mutant mutate_token(GBytes *original, GRand *random) {
    GString *text =
        g_string_new_len(g_bytes_get_data(original, NULL), (gssize)g_bytes_get_size(original));
    g_autoptr(GArray) tokens = tokens_of(text->str);
    const guint index = below(random, tokens->len);
    const Span token = g_array_index(tokens, Span, index);
    g_autofree char *word = replacement(text->str, tokens, index, random);
    g_string_erase(text, (gssize)token.start, (gssize)token.length);
    g_string_insert(text, (gssize)token.start, word);
    return (Mutant){g_string_free_to_bytes(text), token.start};
}
