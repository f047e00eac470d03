#include "directive/words.h"

#include "base/text.h"

static bool is_round_equals_sign(const GString *word, const char *at) {
    if (!g_ascii_isspace(*at))
        return false;
    const char *next = at + strspn(at, " \t");
    if (!g_str_has_suffix(word->str, "="))
        return *next == '=';
    next += strspn(next, NAME_CHARACTERS);
    if (*next == '(' && strchr(next, ')'))
        next = strchr(next, ')') + 1;
    return next[strspn(next, " \t")] != '=';
}

static const char *take_list_item(GString *word, const char *at, GError **error) {
    bool quoted = false;
    uint32_t depth = 0;
    for (; *at; at++) {
        if (*at == '"') {
            quoted = !quoted;
            continue;
        }
        if (!quoted && depth == 0 && is_round_equals_sign(word, at))
            continue;
        if (!quoted && depth == 0 && (g_ascii_isspace(*at) || *at == ','))
            break;
        if (!quoted && *at == '(')
            depth++;
        else if (!quoted && *at == ')' && depth > 0)
            depth--;
        at += at[0] == '\\' && at[1] == '"';
        g_string_append_c(word, *at);
    }
    if (quoted || depth > 0) {
        error_set(error, ERROR_INPUT, "a %s is not closed", quoted ? "quote" : "bracket");
        return NULL;
    }
    return at;
}

GPtrArray *words_split(const char *value, GError **error) {
    g_autoptr(GPtrArray) words = strings_new();
    for (const char *at = value; *(at += strspn(at, " \t\r\n\f,"));) {
        g_autoptr(GString) word = g_string_new(NULL);
        if (!(at = take_list_item(word, at, error)))
            return NULL;
        if (word->len > 0)
            g_ptr_array_add(words, g_strdup(word->str));
    }
    if (words->len == 0) {
        error_set(error, ERROR_INPUT, "the list is empty");
        return NULL;
    }
    return g_steal_pointer(&words);
}

bool words_number(const char *word, int64_t least, int64_t most, int64_t *number, GError **error) {
    return g_ascii_string_to_signed(word, 10, least, most, number, NULL) ||
           error_set(error, ERROR_INPUT,
                     "'%s' is not a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                     word, least, most);
}

void words_skip_spaces(const char **at) {
    while (g_ascii_isspace(**at))
        ++*at;
}

char *words_take(const char **at) {
    const size_t length = strcspn(*at, " \t\"");
    char *word = g_strndup(*at, length);
    *at += length;
    words_skip_spaces(at);
    return word;
}

bool words_take_keyword(const char **at, const char *keyword) {
    const char *after = *at;
    g_autofree char *word = words_take(&after);
    if (!word_equal(word, keyword))
        return false;
    *at = after;
    return true;
}

// Returns what stands between the delimiter at `*at` and the next one that has no backslash.
static char *take_delimited(const char **at, bool keep_backslashes, GError **error) {
    const char delimiter = **at;
    g_autoptr(GString) text = g_string_new(NULL);
    const char *next = *at + 1;
    for (; *next && *next != delimiter; next++) {
        if (*next == '\\' && (next[1] == delimiter || next[1] == '\\')) {
            if (keep_backslashes)
                g_string_append_c(text, '\\');
            next++;
        }
        g_string_append_c(text, *next);
    }
    if (!*next) {
        error_set(error, ERROR_INPUT, "%s has no closing %c", *at, delimiter);
        return NULL;
    }
    *at = next + 1;
    words_skip_spaces(at);
    return g_strdup(text->str);
}

char *words_take_text(const char **at, GError **error) {
    if (**at != '"') {
        error_set(error, ERROR_INPUT, "expected a text in straight double quotes%s%s",
                  **at ? ", not " : "", *at);
        return NULL;
    }
    g_autofree char *text = take_delimited(at, false, error);
    if (text && !text[strspn(text, " \t")]) {
        error_set(error, ERROR_INPUT, "the text is empty, and would match anything");
        return NULL;
    }
    return g_steal_pointer(&text);
}

GRegex *words_take_regex(const char **at, GError **error) {
    g_autofree char *pattern = take_delimited(at, true, error);
    g_autoptr(GRegex) regex = pattern ? g_regex_new(pattern, G_REGEX_MULTILINE, 0, error) : NULL;
    if (regex && g_regex_match(regex, "", 0, NULL)) {
        error_set(error, ERROR_INPUT, "/%s/ matches the empty text, and so proves nothing",
                  pattern);
        return NULL;
    }
    return g_steal_pointer(&regex);
}

bool words_end(const char *at, GError **error) {
    return !*at || error_set(error, ERROR_INPUT, "unexpected '%s' at the end", at);
}
