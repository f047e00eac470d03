#include "compilers/compilation.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/path_join.h"
#include "base/text.h"

// The first match of `pattern` in the log, or NULL.
static GMatchInfo *search(const char *log, const char *pattern) {
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_DUPNAMES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, log, 0, &match) ? g_steal_pointer(&match) : NULL;
}

static Finding *add_first_error(Compilation *compilation, const char *log, const char *summary) {
    const Settings *settings = compilation->settings;
    g_autoptr(GMatchInfo) located = search(
        log, "^(?:ERROR: (?<file>.+?):(?<line>\\d+):(?:\\d+:)?"
             "|(?:\\S*\\b(?:llc|opt)[\\d-]*: (?:error: )?){0,2}" // as in "llc: error: llc: "
             "(?<file>.+?)(?::(?<line>\\d+)(?::\\d+)?|\\((?<line>\\d+)\\)): (?:fatal )?error:)"
             " *(?<words>.*)");
    if (!located) {
        g_autoptr(GMatchInfo) bare = search(log, "(?i)\\berror *: *(?<words>.+)");
        g_autofree char *words = bare ? g_match_info_fetch_named(bare, "words") : NULL;
        const char *fallback = words ? words : "the compiler failed";
        return findings_add(compilation->compiled->findings, CHECK_COMPILE,
                            source_path(settings->source), 0, "%s", summary ? summary : fallback);
    }
    g_autofree char *words = g_match_info_fetch_named(located, "words");
    g_autofree char *line = g_match_info_fetch_named(located, "line");
    g_autofree char *file = g_match_info_fetch_named(located, "file");
    g_autofree char *path = path_join(file, settings->root);
    // A name such as "<command line>" is no place that a person can open.
    const bool real = file[0] != '<';
    return findings_add(
        compilation->compiled->findings, CHECK_COMPILE, real ? path : source_path(settings->source),
        real ? (uint32_t)g_ascii_strtoull(line, NULL, 10) : 0, "%s", summary ? summary : words);
}

bool compilation_fail(Compilation *compilation, const char *summary) {
    g_autofree char *log = compiled_log(compilation->compiled);
    Finding *finding = add_first_error(compilation, log, summary);
    if (*log)
        finding_append(finding, "%s", log);
    return false;
}

char *compile_path(const Settings *settings, const char *path) {
    g_autofree char *plain = path_relative(path, settings->root);
    g_autofree char *reached = path_join(plain, settings->root);
    // Where the suite's folder is a link, the way out starts where that leads.
    g_autofree char *real = g_str_equal(reached, path) ? NULL : path_real(settings->root);
    g_autofree char *relative = path_relative(path, real ? real : settings->root);
    // The tools would take these for an option and for a file of options.
    const bool ambiguous = relative[0] == '-' || relative[0] == '@' || relative[0] == '=';
    return g_strconcat(ambiguous || !relative[0] ? "./" : "", relative, NULL);
}

char *compile_too_deep(const char *name) {
    return g_strdup_printf("includes are nested past the limit of %d: does %s include itself?",
                           MAX_INCLUDE_DEPTH, name);
}

static void append_bytes(void *string, const char *bytes, size_t size) {
    g_string_append_len(string, bytes, (gssize)size);
}

Sink sink_into(GString *string) {
    return (Sink){append_bytes, string};
}
