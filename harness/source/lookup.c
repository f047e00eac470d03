// Finding a line by its text.
#include "source/source.h"

enum { CANDIDATES_SHOWN = 8, CANDIDATE_COLUMNS = 160 };

GArray *source_lines_with(const Source *source, const char *text) {
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (const char *at = text; *at; at++)
        source_append_code(wanted, *at);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GString) padded = g_string_new(NULL);
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        // The padding lets a text that starts or ends with a space match at a line's edge.
        g_string_append(g_string_assign(padded, " "), source_line_code(source, line));
        if (padded->len > 1 && strstr(g_string_append_c(padded, ' ')->str, wanted->str))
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
    g_autofree char *name = g_path_get_basename(source_path(source));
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
