// `contains`, `absent`, `count` and `error`: the expectations that search a text.
#include "base/text.h"
#include "check/expect.h"
#include "check/log_text.h"
#include "check/outputs.h"

enum { LINES_SHOWN = 5 };

typedef struct Search {
    int64_t count;
    GPtrArray *lines; // the first few that match
} Search;

static void search_clear(Search *search) {
    g_clear_pointer(&search->lines, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static void note_match(Search *search, const char *text, const char *match) {
    if (search->count++ >= LINES_SHOWN)
        return;
    const char *start = match;
    while (start > text && start[-1] != '\n')
        start--;
    g_autofree char *line = g_strndup(start, (size_t)(strchrnul(match, '\n') - start));
    strings_add_once(search->lines, g_strstrip(line));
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
                        Search *search) {
    *search = (Search){.lines = strings_new()};
    if (!directive->regex) {
        g_autofree char *wanted = with_single_spaces(directive->text);
        g_autofree char *plain = with_single_spaces(text);
        for (const char *at = plain; (at = strstr(at, wanted)); at += strlen(wanted))
            note_match(search, plain, at);
        return true;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(directive->regex, text, -1, 0, 0, &match, &error);
    for (int start = 0; !error && g_match_info_matches(match); g_match_info_next(match, &error))
        if (g_match_info_fetch_pos(match, 0, &start, NULL))
            note_match(search, text, text + start);
    if (error)
        expectation_fail(build, CHECK_DIRECTIVE, directive, "%s", error->message);
    return !error;
}

static char *pattern_text(const Directive *directive) {
    return directive->regex ? g_strdup_printf("/%s/", g_regex_get_pattern(directive->regex))
                            : g_strdup_printf("\"%s\"", directive->text);
}

static void expect_matches(Build *build, const Directive *directive, Check check, int64_t least,
                           int64_t most) {
    const char *kind = output_names[directive->kind];
    const char *text = build_output(build, directive->kind);
    if (!text) {
        expectation_fail(build, build->program->invalid ? check : CHECK_DIRECTIVE, directive,
                         "this case has no `%s`", kind);
        return;
    }
    g_auto(Search) search = {0};
    if (!search_text(build, directive, text, &search) ||
        (search.count >= least && search.count <= most))
        return;
    g_autofree char *pattern = pattern_text(directive);
    g_autofree char *wanted = check == CHECK_COUNT
                                  ? g_strdup_printf(", not %" G_GINT64_FORMAT, least)
                                  : g_strdup(check == CHECK_ABSENT ? ", and should be absent" : "");
    Finding *finding =
        search.count == 0 && check == CHECK_CONTAINS
            ? expectation_fail(build, check, directive, "%s is not in the %s", pattern, kind)
            : expectation_fail(build, check, directive,
                               "%s is in the %s %" G_GINT64_FORMAT " time%s%s", pattern, kind,
                               search.count, search.count == 1 ? "" : "s", wanted);
    for (guint i = 0; i < search.lines->len; i++)
        finding_append(finding, "  %s", (const char *)search.lines->pdata[i]);
    g_autofree char *command = g_strconcat("show --kind ", kind, NULL);
    g_autofree char *show = build->test->id ? case_command(build->test, command) : NULL;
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
    expect_matches(build, directive, CHECK_COUNT, directive->numbers[0], directive->numbers[0]);
}

// Takes the findings that refuse the kernel out, and returns their words.
static char *take_refusals(GPtrArray *findings) {
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < findings->len;) {
        const Finding *finding = findings->pdata[i];
        if (finding->severity == SEVERITY_ERROR &&
            (finding->check == CHECK_COMPILE || finding->check == CHECK_DEVICE)) {
            g_string_append_printf(words, "%s\n", finding->message);
            g_ptr_array_remove_index(findings, i);
        } else {
            i++;
        }
    }
    return g_string_free(words, FALSE);
}

void expect_errors(Build *build, const GPtrArray *directives) {
    g_autofree char *refusal = take_refusals(build->findings);
    // A crash, say, is neither a refusal nor an acceptance, and fails the case by itself.
    if (!*refusal && !build->program)
        return;
    g_autofree char *own = text_without_directives(refusal, build->settings->source);
    g_autofree char *words = log_without_places(own, build->locator);
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        g_autofree char *pattern = pattern_text(directive);
        g_auto(Search) search = {0};
        if (!*refusal)
            expectation_fail(build, CHECK_ERROR, directive,
                             "the kernel should be refused with %s, and it was accepted", pattern);
        else if (search_text(build, directive, words, &search) && search.count == 0)
            expectation_fail(build, CHECK_ERROR, directive,
                             "the kernel was refused, but not with %s:\n%s", pattern, refusal);
    }
}
