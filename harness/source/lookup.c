// Finding a line by its text.
#include "base/files.h"
#include "source/parts.h"

enum { CANDIDATES_SHOWN = 8, CANDIDATE_COLUMNS = 160 };
// A gram is that many bytes of code. An index of them pays only after some lookups.
enum { GRAM_BYTES = sizeof(uint32_t), LOOKUPS_WITHOUT_INDEX = 32 };

static void *gram_at(const char *at) {
    uint32_t gram = 0;
    memcpy(&gram, at, sizeof gram);
    return GUINT_TO_POINTER(gram);
}

// The padding lets a text that starts or ends with a space match at a line's edge.
static const char *padded_code(const Source *source, uint32_t line, GString *padded) {
    const char *code = source_line_code(source, line);
    return *code ? g_string_append_c(g_string_append(g_string_assign(padded, " "), code), ' ')->str
                 : "";
}

static GHashTable *index_grams(const Source *source) {
    GHashTable *index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GString) padded = g_string_new(NULL);
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        const char *code = padded_code(source, line, padded);
        for (; strnlen(code, GRAM_BYTES) == GRAM_BYTES; code++) {
            GArray *lines = g_hash_table_lookup(index, gram_at(code));
            if (!lines) {
                lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
                g_hash_table_insert(index, gram_at(code), lines);
            }
            if (lines->len == 0 || g_array_index(lines, uint32_t, lines->len - 1) != line)
                g_array_append_val(lines, line);
        }
    }
    return index;
}

// The lines that have the text's rarest gram, or NULL if all must be tried.
static const GArray *likely_lines(Source *source, const GString *text) {
    static const GArray none = {0};
    if (text->len < GRAM_BYTES || ++source->lookups <= LOOKUPS_WITHOUT_INDEX)
        return NULL;
    if (!source->lines_by_gram)
        source->lines_by_gram = index_grams(source);
    const GArray *fewest = NULL;
    for (size_t i = 0; i + GRAM_BYTES <= text->len; i++) {
        const GArray *lines = g_hash_table_lookup(source->lines_by_gram, gram_at(text->str + i));
        if (!lines)
            return &none;
        fewest = fewest && fewest->len <= lines->len ? fewest : lines;
    }
    return fewest;
}

GArray *source_lines_with(const Source *source, const char *text) {
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (const char *at = text; *at; at++)
        source_append_code(wanted, *at);
    const GArray *likely = likely_lines((Source *)source, wanted);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GString) padded = g_string_new(NULL);
    for (uint32_t i = 0; i < (likely ? likely->len : source_line_count(source)); i++) {
        const uint32_t line = likely ? g_array_index(likely, uint32_t, i) : i + 1;
        const char *code = padded_code(source, line, padded);
        if (*code && strstr(code, wanted->str))
            g_array_append_val(lines, line);
    }
    return lines;
}

enum { PAIRS = 128 * 128 };

static size_t pair_at(const char *at) {
    return (size_t)(g_ascii_tolower(at[0]) & 127) * 128 + (size_t)(g_ascii_tolower(at[1]) & 127);
}

static char *without_spaces(const char *text) {
    g_auto(GStrv) parts = g_strsplit_set(text, " \t", -1);
    return g_strjoinv("", parts);
}

// The lines that have the most, and at least half, of the text's pairs of letters.
static GArray *lines_like(const Source *source, const char *text) {
    g_autofree char *wanted = without_spaces(text);
    g_autofree uint32_t *last_seen_on = g_new0(uint32_t, PAIRS); // 0 for a pair that is not wanted
    size_t best = 0;
    for (const char *at = wanted; at[0] && at[1]; at++) {
        best += last_seen_on[pair_at(at)] == 0;
        last_seen_on[pair_at(at)] = UINT32_MAX;
    }
    best = best / 2 + 1;
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        g_autofree char *code = without_spaces(source_line_code(source, line));
        size_t shared = 0;
        for (const char *at = code; at[0] && at[1]; at++) {
            uint32_t *seen = &last_seen_on[pair_at(at)];
            shared += *seen != 0 && *seen != line;
            *seen = *seen ? line : 0;
        }
        if (shared > best)
            g_array_set_size(lines, 0);
        if (shared >= best)
            g_array_append_val(lines, line);
        best = MAX(best, shared);
    }
    return lines;
}

static void append_candidates(GString *message, const Source *source, const GArray *lines) {
    for (guint i = 0; i < MIN(lines->len, CANDIDATES_SHOWN); i++) {
        const uint32_t line = g_array_index(lines, uint32_t, i);
        g_string_append_printf(message, "\n  %s:%u: %.*s", source_path(source), line,
                               CANDIDATE_COLUMNS, source_line_code(source, line));
    }
    if (lines->len > CANDIDATES_SHOWN)
        g_string_append_printf(message, "\n  and %u more", lines->len - CANDIDATES_SHOWN);
}

bool source_find(const Source *source, const char *text, uint32_t *line, GError **error) {
    if (!text[strspn(text, " \t")])
        return error_set(error, ERROR_INPUT, "the text to look for is empty");
    g_autoptr(GArray) lines = source_lines_with(source, text);
    if (lines->len == 1) {
        *line = g_array_index(lines, uint32_t, 0);
        return true;
    }
    const char *name = path_name(source_path(source));
    g_autoptr(GString) message = g_string_new(NULL);
    if (lines->len > 1) {
        g_string_printf(message,
                        "%u lines of %s have \"%s\"; give more of the one you mean:", lines->len,
                        name, text);
        append_candidates(message, source, lines);
    } else {
        g_autoptr(GArray) near = lines_like(source, text);
        g_string_printf(message, "no line of %s has \"%s\" (comments do not count)%s", name, text,
                        near->len > 0 ? "; the nearest:" : "");
        append_candidates(message, source, near);
    }
    return error_set(error, ERROR_INPUT, "%s", message->str);
}
