// GitHub Actions: annotations on the lines of a pull request, and the step's summary page.
#include "base/text.h"
#include "report/changes.h"
#include "report/formats.h"
#include "report/shared_findings.h"
#include "report/terminal.h"

enum {
    ANNOTATIONS = 10, // of each severity: GitHub drops the rest of a step's
    ANNOTATION_BYTES = 4000,
    CASE_BYTES = 16 * 1024,
    SUMMARY_BYTES = 512 * 1024, // GitHub drops a summary of over 1 MiB
};

// A workflow command ends at a newline, and a property at a comma or a colon.
static void write_escaped(FILE *out, const char *text, const char *special) {
    g_autofree char *printable = text_printable(text);
    for (const char *at = printable; *at; at++) {
        if (strchr(special, *at))
            fprintf(out, "%%%02X", *at);
        else
            fputc(*at, out);
    }
}

static char *annotation_message(const SharedFinding *shared) {
    GString *message = g_string_new(NULL);
    if (shared->finding->check == CHECK_GOLDEN) {
        g_autofree char *moved = case_moved_text(shared->first);
        g_string_append_printf(message, "%s%s", moved, *moved ? "\n" : "");
    }
    g_string_append(message, shared->finding->message);
    for (guint i = 0; i < shared->first->differences->len; i++) {
        const Difference *difference = shared->first->differences->pdata[i];
        if (difference->diff && g_strcmp0(difference->path, shared->finding->file) == 0)
            g_string_append_printf(message, "\n%s", difference->diff);
    }
    if (message->len > ANNOTATION_BYTES)
        g_string_append(g_string_truncate(message, ANNOTATION_BYTES), " ...");
    return g_strchomp(g_string_free(message, FALSE));
}

static void write_annotation(FILE *out, const RunResult *run, const SharedFinding *shared) {
    const Finding *finding = shared->finding;
    fprintf(out, "::%s ", severity_name(finding->severity));
    if (finding->file) {
        g_autofree char *path = run_result_repository_path(run, finding->file);
        fputs("file=", out);
        write_escaped(out, path, "%\n:,");
        fprintf(out, ",line=%u,", MAX(finding->line, 1));
    }
    fprintf(out, "title=%s in ", check_names[finding->check]);
    write_escaped(out, shared->first->id, "%\n:,");
    if (shared->cases > 1)
        fprintf(out, " and %zu more", shared->cases - 1);
    fputs("::", out);
    g_autofree char *message = annotation_message(shared);
    write_escaped(out, message, "%\n");
    fputc('\n', out);
}

// A warning that a passing case has was accepted with its golden, and is no news to a reviewer.
static bool is_news(const CaseResult *result, const Finding *finding) {
    return !finding->known &&
           (result->status == STATUS_FAIL || check_kind(finding->check) != WARNING_RULE);
}

static int examples_first(const void *left, const void *right, void *ranks) {
    const guint first = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, *(void *const *)left));
    const guint second = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, *(void *const *)right));
    return (first < second) - (first > second);
}

// The few annotations that are shown should each stand for another cause.
static void order_by_cause(GPtrArray *findings, const RunResult *run) {
    g_autoptr(GPtrArray) causes = causes_find(run->cases);
    g_autoptr(GHashTable) by_case = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    for (guint i = causes->len; i-- > 0;)
        g_hash_table_insert(by_case, ((const Cause *)causes->pdata[i])->example,
                            GUINT_TO_POINTER(causes->len - i));
    for (guint i = 0; i < findings->len; i++) {
        const CaseResult *result = ((const SharedFinding *)findings->pdata[i])->first;
        g_hash_table_insert(ranks, findings->pdata[i], g_hash_table_lookup(by_case, result));
        g_hash_table_remove(by_case, result);
    }
    g_ptr_array_sort_with_data(findings, examples_first, ranks);
}

void report_github_annotations(const Report *report) {
    g_autoptr(GPtrArray) findings = run_shared_findings(report->run, is_news);
    order_by_cause(findings, report->run);
    size_t written[] = {[SEVERITY_ERROR] = 0, [SEVERITY_WARNING] = 0};
    for (guint i = 0; i < findings->len; i++) {
        const SharedFinding *shared = findings->pdata[i];
        if (written[shared->finding->severity]++ < ANNOTATIONS)
            write_annotation(report->out, report->run, shared);
    }
    const size_t left = MAX(written[SEVERITY_ERROR], ANNOTATIONS) - ANNOTATIONS +
                        MAX(written[SEVERITY_WARNING], ANNOTATIONS) - ANNOTATIONS;
    if (left > 0)
        fprintf(report->out,
                "::notice title=karat::%zu more finding%s no annotation, since GitHub shows %d "
                "errors and %d warnings a step: see the summary and the log\n",
                left, left == 1 ? " has" : "s have", ANNOTATIONS, ANNOTATIONS);
}

// Users' text goes only in a fence that is longer than any run of backticks in it.
static void append_fenced(GString *page, const char *language, const char *text) {
    size_t longest = 2;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_autofree char *printable = g_strchomp(text_printable(text));
    g_string_append_printf(page, "%s%s\n%s\n%s\n\n", fence, language, printable, fence);
}

static void append_overview(GString *page, const RunResult *run) {
    g_autoptr(json_t) upgrade = run_upgrade(run);
    g_autoptr(GPtrArray) causes = causes_find(run->cases);
    g_autofree char *text = NULL;
    size_t size = 0;
    const Terminal terminal = {.stream = causes->len > 0 ? open_memstream(&text, &size) : NULL};
    if (!terminal.stream)
        return;
    if (upgrade)
        terminal_upgrade(&terminal, upgrade);
    terminal_causes(&terminal, run, causes, true);
    fclose(terminal.stream);
    append_fenced(page, "diff", text);
}

static void append_failure(GString *page, const RunResult *run, const CaseResult *result) {
    // On one line, so that all of it is an HTML block and none of it Markdown.
    g_autofree char *id = g_strdelimit(text_printable(result->id), "\n", ' ');
    g_autofree char *escaped = g_markup_escape_text(id, -1);
    g_string_append_printf(page, "<details><summary><code>%s</code></summary>\n\n", escaped);
    g_autofree char *text = terminal_case_text(run, result);
    g_autofree char *shown =
        g_strdup_printf("%.*s%s", CASE_BYTES, text, strlen(text) > CASE_BYTES ? " ..." : "");
    append_fenced(page, "diff", shown);
    g_string_append(page, "</details>\n\n");
}

void report_github_summary(const Report *report) {
    const RunResult *run = report->run;
    const size_t failed = run_result_count(run, STATUS_FAIL);
    const size_t known = run_result_count(run, STATUS_KNOWN_BUG);
    g_autoptr(GString) page = g_string_new("### karat");
    if (run->shard_count > 1)
        g_string_append_printf(page, ", shard %u/%u", run->shard, run->shard_count);
    g_string_append_printf(page, ": %zu passed, %zu failed\n\n", run->cases->len - failed, failed);
    if (known > 0)
        g_string_append_printf(page, "Known bugs, counted as passed: %zu\n\n", known);
    if (run->not_run > 0)
        g_string_append_printf(page, "Cases that did not run: %zu\n\n", run->not_run);
    append_overview(page, run);
    size_t shown = 0;
    for (guint i = 0; i < run->cases->len && page->len < SUMMARY_BYTES; i++) {
        const CaseResult *result = run->cases->pdata[i];
        if (result->status == STATUS_FAIL) {
            append_failure(page, run, result);
            shown++;
        }
    }
    if (shown < failed)
        g_string_append_printf(page, "The log has %zu more.\n\n", failed - shown);
    fputs(page->str, report->out);
}
