// `contains`, `absent`, `count` and `error`: the expectations that search a text.
#include "base/text.h"
#include "check/expect.h"
#include "golden/log_text.h"
#include "golden/outputs.h"

enum { LINES_SHOWN = 5 };

typedef struct Matches {
    int64_t count;
    GPtrArray *lines; // the first few that match
} Matches;

static void matches_clear(Matches *matches) {
    g_clear_pointer(&matches->lines, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matches, matches_clear)

static void note_match(Matches *matches, const char *text, const char *match) {
    if (matches->count++ >= LINES_SHOWN)
        return;
    const char *start = match;
    while (start > text && start[-1] != '\n')
        start--;
    g_autofree char *line = g_strndup(start, (size_t)(strchrnul(match, '\n') - start));
    strings_add_once(matches->lines, g_strstrip(line));
}

static char *with_single_spaces(const char *text) {
    char *copy = g_strdup(text);
    char *out = copy;
    for (const char *at = text; *at; at++) {
        const bool blank = *at == ' ' || *at == '\t';
        if (!blank || out == copy || out[-1] != ' ')
            *out++ = (char)(blank ? ' ' : *at);
    }
    *out = '\0';
    return copy;
}

// False, with a finding, if the search could not be finished.
static bool search_text(Build *build, const Directive *directive, const char *text,
                        Matches *matches) {
    *matches = (Matches){.lines = strings_new()};
    if (!directive->value.search.regex) {
        g_autofree char *wanted = with_single_spaces(directive->value.search.text);
        g_autofree char *plain = with_single_spaces(text);
        for (const char *at = plain; (at = strstr(at, wanted)); at += strlen(wanted))
            note_match(matches, plain, at);
        return true;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(directive->value.search.regex, text, -1, 0, 0, &match, &error);
    for (int start = 0; !error && g_match_info_matches(match); g_match_info_next(match, &error))
        if (g_match_info_fetch_pos(match, 0, &start, NULL))
            note_match(matches, text, text + start);
    if (error)
        expectation_fail(build, CHECK_DIRECTIVE, directive, "%s", error->message);
    return !error;
}

static char *pattern_text(const Directive *directive) {
    return directive->value.search.regex
               ? g_strdup_printf("/%s/", g_regex_get_pattern(directive->value.search.regex))
               : g_strdup_printf("\"%s\"", directive->value.search.text);
}

static void expect_matches(Build *build, const Directive *directive, Check check, int64_t least,
                           int64_t most) {
    const char *kind = output_names[directive->value.search.kind];
    const char *text = expectation_output(build, check, directive, directive->value.search.kind);
    g_auto(Matches) matches = {0};
    if (!text || !search_text(build, directive, text, &matches) ||
        (matches.count >= least && matches.count <= most))
        return;
    g_autofree char *pattern = pattern_text(directive);
    g_autofree char *wanted = check == CHECK_COUNT
                                  ? g_strdup_printf(", not %" G_GINT64_FORMAT, least)
                                  : g_strdup(check == CHECK_ABSENT ? ", and should be absent" : "");
    Finding *finding =
        matches.count == 0 && check == CHECK_CONTAINS
            ? expectation_fail(build, check, directive, "%s is not in the %s", pattern, kind)
            : expectation_fail(build, check, directive,
                               "%s is in the %s %" G_GINT64_FORMAT " time%s%s", pattern, kind,
                               matches.count, matches.count == 1 ? "" : "s", wanted);
    for (guint i = 0; i < matches.lines->len; i++)
        finding_append(finding, "  %s", (const char *)matches.lines->pdata[i]);
    g_autofree char *command = g_strconcat("show --kind ", kind, NULL);
    g_autofree char *show = build->settings.id ? shell_karat(command, build->settings.id) : NULL;
    if (show)
        finding_append(finding, "see it all: %s", show);
}

void expect_contains(Build *build, const Directive *directive) {
    expect_matches(build, directive, CHECK_CONTAINS, 1, INT64_MAX);
}

void expect_absent(Build *build, const Directive *directive) {
    expect_matches(build, directive, CHECK_ABSENT, 0, 0);
}

void expect_count(Build *build, const Directive *directive) {
    const int64_t count = directive->value.search.count;
    expect_matches(build, directive, CHECK_COUNT, count, count);
}

// Appends a compiler's messages without its warnings, and without the notes and indented lines
// that belong to those.
static void append_errors(GString *words, const char *log) {
    g_autoptr(GRegex) severity = g_regex_new(
        "(?i)(warning|remark|error|fatal|note)\\b *(?:#[\\w-]+|\\[[^]]*\\]|[A-Z]+\\d+)? *:",
        G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    bool in_warning = false;
    for (size_t i = 0; lines[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *word =
            g_regex_match(severity, lines[i], 0, &match) ? g_match_info_fetch(match, 1) : NULL;
        if (word && !word_equal(word, "note"))
            in_warning = word_equal(word, "warning") || word_equal(word, "remark");
        else if (!word && !g_ascii_isspace(*lines[i]))
            in_warning = false;
        if (!in_warning)
            g_string_append_printf(words, "%s\n", lines[i]);
    }
}

// Takes the findings that refuse the kernel out, and returns their words.
static char *take_refusals(GPtrArray *findings) {
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < findings->len;) {
        const Finding *finding = findings->pdata[i];
        if (finding->severity == SEVERITY_ERROR &&
            (finding->check == CHECK_COMPILE || finding->check == CHECK_DEVICE)) {
            append_errors(words, finding->message);
            g_ptr_array_remove_index(findings, i);
        } else {
            i++;
        }
    }
    return g_string_free(words, FALSE);
}

void expect_errors(Build *build) {
    const GPtrArray *directives = build->settings.errors;
    g_autofree char *refusal = take_refusals(build->findings);
    // A crash, say, is neither a refusal nor an acceptance, and fails the case by itself.
    if (!*refusal && !build_succeeded(build))
        return;
    g_autofree char *own = text_without_directives(refusal, build->settings.source);
    g_autofree char *words = log_without_places(own, build->locator);
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        g_autofree char *pattern = pattern_text(directive);
        g_auto(Matches) matches = {0};
        if (!*refusal)
            expectation_fail(build, CHECK_ERROR, directive,
                             "the kernel should be refused with %s, and it was accepted", pattern);
        else if (search_text(build, directive, words, &matches) && matches.count == 0)
            expectation_fail(build, CHECK_ERROR, directive,
                             "the kernel was refused, but not with %s:\n%s", pattern, refusal);
    }
}
