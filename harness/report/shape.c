#include "report/shape.h"

#include "base/text.h"

#define WORD_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$"

enum { LONGEST_REGISTER_PREFIX = 2 };

// "v12", "R3" or "BB7"; but "i32" and "f16" are types.
static bool is_register(const char *word, size_t length) {
    const size_t letters = strspn(word, G_CSET_A_2_Z G_CSET_a_2_z);
    return letters > 0 && letters <= LONGEST_REGISTER_PREFIX && letters < length &&
           letters + strspn(word + letters, G_CSET_DIGITS) == length && !strchr("iuf", *word);
}

// The length of the name that starts here, or 0. "%tid.x" is no name, since it has a meaning.
static size_t name_length(const char *at, size_t word) {
    const size_t after_mark = 1 + strspn(at + 1, WORD_CHARACTERS);
    if (*at == '%')
        return after_mark > 1 && at[after_mark] != '.' ? after_mark : 0;
    if (*at == '@' || *at == '!' || *at == '#')
        return after_mark > 1 && (*at != '#' || at[after_mark] == '\0') ? after_mark : 0;
    if (*at == '`')
        return strchr(at + 1, '`') ? (size_t)(strchr(at + 1, '`') - at) + 1 : 0;
    if (word == 1 && at[1] == '[' && at[2 + strspn(at + 2, G_CSET_DIGITS ":")] == ']')
        return strlen("v[]") + strspn(at + 2, G_CSET_DIGITS ":");
    const bool is_symbol = g_str_has_prefix(at, "_Z") || g_strstr_len(at, (gssize)word, "_param_");
    return is_symbol || is_register(at, word) ? word : 0;
}

char *line_shape(const char *line, bool masks_numbers, GPtrArray *names) {
    GString *shape = g_string_new(NULL);
    for (const char *at = line + strspn(line, " "); *at;) {
        const size_t word = strspn(at, WORD_CHARACTERS);
        const bool is_suffix = at > line && at[-1] == '.';
        const size_t name = masks_numbers && g_ascii_isdigit(*at) ? word
                            : is_suffix                           ? 0
                                                                  : name_length(at, word);
        if (name > 0 && names && *at == '%')
            g_ptr_array_add(names, g_strndup(at, name));
        if (name > 0)
            g_string_append_c(shape, '_');
        else if (*at != ' ' || at[1] != ' ')
            g_string_append_len(shape, at, (gssize)MAX(word, 1));
        at += name > 0 ? name : MAX(word, 1);
    }
    return g_string_free(shape, FALSE);
}

char *message_shape(const char *message, const char *fixture) {
    static GRegex *places;
    if (!places)
        places =
            g_regex_new("(?<![^\\s'\"(])[^\\s'\"(:]+(:\\d+)+|(?<=kernel ')[^']*|(?<=line )\\d+",
                        G_REGEX_RAW, 0, NULL);
    g_autofree char *line = g_strndup(message, strcspn(message, "\n"));
    g_autofree char *placeless = g_regex_replace_literal(places, line, -1, 0, "_", 0, NULL);
    const char *shape = placeless ? placeless : line;
    return fixture && *fixture ? text_replace(shape, fixture, "_") : g_strdup(shape);
}
