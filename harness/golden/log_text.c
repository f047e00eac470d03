#include "golden/log_text.h"

typedef struct Rewrite {
    Locator *locator;
    bool name_lines;
} Rewrite;

static gboolean rewrite_place(const GMatchInfo *match, GString *out, void *data) {
    const Rewrite *rewrite = data;
    g_autofree char *before = g_match_info_fetch_named(match, "before");
    g_autofree char *number = g_match_info_fetch_named(match, "line");
    // A path may have spaces, so the longest end of the text before the number that is a file wins.
    for (const char *path = before; *path; path += strcspn(path, " ('\"")) {
        path += strspn(path, " ('\"");
        const Source *source = *path ? locator_open(rewrite->locator, path) : NULL;
        if (!source || (!g_path_is_absolute(path) && !g_str_has_suffix(source_path(source), path) &&
                        !g_str_has_prefix(path, ".")))
            continue;
        g_string_append_len(out, before, path - before);
        const Place place = locator_place(rewrite->locator, &(ProgramFile){.path = path},
                                          (uint32_t)g_ascii_strtoull(number, NULL, 10));
        if (rewrite->name_lines)
            g_string_append_printf(out, "`%s`", locator_name(rewrite->locator, place));
        return FALSE;
    }
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_string_append(out, whole);
    return FALSE;
}

static char *rewrite_places(const char *log, Rewrite rewrite) {
    g_autofree char *valid = g_utf8_make_valid(log, -1);
    if (!*valid)
        return g_steal_pointer(&valid);
    g_autoptr(GRegex) place =
        g_regex_new("(?<=^|[:\\n]|\\G)(?<before>[^:\\n]{1,4096}?)"
                    "(?::(?<line>\\d+)(?::\\d+)?|\\((?<line>\\d+)(?:,\\d+)?\\)(?= ?:))",
                    G_REGEX_DUPNAMES, 0, NULL);
    char *rewritten = g_regex_replace_eval(place, valid, -1, 0, 0, rewrite_place, &rewrite, NULL);
    return rewritten ? rewritten : g_steal_pointer(&valid);
}

char *log_with_named_lines(const char *log, Locator *locator) {
    return rewrite_places(log, (Rewrite){locator, true});
}

char *log_without_places(const char *log, Locator *locator) {
    return rewrite_places(log, (Rewrite){locator, false});
}
