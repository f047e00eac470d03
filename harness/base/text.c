#include "base/text.h"

#include <errno.h>

char *text_decode(const char *data, size_t size, const char *name, GError **error) {
    if (size >= 2 && (memcmp(data, "\xFF\xFE", 2) == 0 || memcmp(data, "\xFE\xFF", 2) == 0)) {
        error_set(error, ERROR_INPUT, "%s is UTF-16: save it as UTF-8", name);
        return NULL;
    }
    if (size > 0 && memchr(data, '\0', size)) {
        error_set(error, ERROR_INPUT, "%s has a NUL byte: save it as UTF-8", name);
        return NULL;
    }
    char *text = g_malloc(size + 1);
    size_t length = 0;
    for (size_t i = size >= 3 && memcmp(data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; i < size; i++)
        if (data[i] != '\r' || i + 1 == size || data[i + 1] != '\n')
            text[length++] = data[i];
    text[length] = '\0';
    return text;
}

char *text_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const bool control = g_unichar_iscntrl(character) && *at != '\n' && *at != '\t';
        if (control || character == 0xFFFE || character == 0xFFFF)
            g_string_append_printf(out, "\\x%02x", character);
        else
            g_string_append_unichar(out, character);
    }
    return g_string_free(out, FALSE);
}

char *text_replace(const char *text, const char *old, const char *replacement) {
    // Not g_string_replace, which moves the whole tail at each match.
    g_auto(GStrv) parts = g_strsplit(text, old, -1);
    return g_strjoinv(replacement, parts);
}

size_t text_count_lines(const char *text) {
    size_t count = 0;
    for (; *text; count++) {
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    return count;
}

bool word_equal(const char *left, const char *right) {
    return g_ascii_strcasecmp(left, right) == 0;
}

int word_index(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (word_equal(word, words[i]))
            return i;
    return -1;
}

enum { LONGEST_WORD = 48 };

// Edits from one word to the other, where swapping two neighbours is one edit.
// Gives `enough` as soon as the distance cannot be less, since every comment's first word is tried.
static size_t edit_distance(const char *left, const char *right, size_t enough) {
    const size_t rows = strnlen(left, LONGEST_WORD);
    const size_t columns = strnlen(right, LONGEST_WORD);
    if (MAX(rows, columns) - MIN(rows, columns) >= enough)
        return enough;
    guint8 cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (guint8)(i + j);
                continue;
            }
            const bool same = g_ascii_tolower(left[i - 1]) == g_ascii_tolower(right[j - 1]);
            int least = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same);
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = (guint8)least;
        }
    }
    return cost[rows][columns];
}

const char *word_nearest(const char *word, const char *const *words) {
    const char *nearest = NULL;
    size_t least = strlen(word) / 3 + 2;
    for (size_t i = 0; words[i]; i++) {
        const size_t distance = edit_distance(word, words[i], least);
        if (distance < least && distance < strlen(words[i])) {
            least = distance;
            nearest = words[i];
        }
    }
    return nearest;
}

char *word_unknown(const char *what, const char *word, const char *const *words) {
    const char *nearest = word_nearest(word, words);
    if (nearest)
        return g_strdup_printf("unknown %s '%s'; did you mean '%s'?", what, word, nearest);
    if (!words[0])
        return g_strdup_printf("unknown %s '%s'; there are none", what, word);
    g_autofree char *all = g_strjoinv(", ", (char **)words);
    return g_strdup_printf("unknown %s '%s'; use one of: %s", what, word, all);
}

int word_choose(const char *what, const char *word, const char *const *words, GError **error) {
    const int index = word_index(word, words);
    if (index < 0) {
        g_autofree char *message = word_unknown(what, word, words);
        error_set(error, ERROR_INPUT, "%s", message);
    }
    return index;
}

void shell_append(GString *command, const char *word) {
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "@%+=:,./-_";
    g_autofree char *quoted = *word && !word[strspn(word, plain)] ? NULL : g_shell_quote(word);
    if (command->len > 0)
        g_string_append_c(command, ' ');
    g_string_append(command, quoted ? quoted : word);
}

char *shell_karat(const char *command, const char *operand) {
    GString *line = g_string_new(NULL);
    // In libkarat the program is somebody else's.
    shell_append(line, g_str_equal(program_invocation_short_name, "karat") ? program_invocation_name
                                                                           : "karat");
    g_string_append_printf(line, " %s%s", command, operand && *operand == '-' ? " --" : "");
    if (operand)
        shell_append(line, operand);
    return g_string_free(line, FALSE);
}

GPtrArray *strings_new(void) {
    return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void strings_sort(GPtrArray *strings) {
    g_ptr_array_sort(strings, compare_strings);
}

bool strings_contain(const GPtrArray *strings, const char *string) {
    return g_strv_contains(strings_vector(strings), string);
}

void strings_add_once(GPtrArray *strings, const char *string) {
    if (!strings_contain(strings, string))
        g_ptr_array_add(strings, g_strdup(string));
}

const char *const *strings_vector(const GPtrArray *strings) {
    return (const char *const *)strings->pdata;
}

char *strings_join(const GPtrArray *strings, const char *separator) {
    return g_strjoinv(separator, (char **)strings->pdata);
}
