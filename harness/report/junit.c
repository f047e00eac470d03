// JUnit XML: a suite for each fixture, and a test case for each case.
#include "base/text.h"
#include "report/formats.h"
#include "report/terminal.h"

enum { MESSAGE_BYTES = 1000 };

static void write_text(FILE *out, const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    fputs(escaped, out);
}

static void write_attribute(FILE *out, const char *name, const char *value) {
    g_autofree char *printable = text_printable(value);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    // A parser would turn these two into spaces.
    g_autofree char *tabs = text_replace(escaped, "\t", "&#9;");
    g_autofree char *lines = text_replace(tabs, "\n", "&#10;");
    fprintf(out, " %s=\"%s\"", name, lines);
}

static void write_place(FILE *out, const RunResult *run, const Finding *finding) {
    if (!finding || !finding->file)
        return;
    g_autofree char *path = run_result_repository_path(run, finding->file);
    write_attribute(out, "file", path);
    fprintf(out, " line=\"%u\"", MAX(finding->line, 1));
}

static const Finding *first_error(const CaseResult *result) {
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        if (finding->severity == SEVERITY_ERROR && !finding->known)
            return finding;
    }
    return NULL;
}

static const char *suite_name(const CaseResult *result) {
    return result->fixture && *result->fixture ? result->fixture : result->id;
}

// Readers take one <failure> a test, so it names the first error and its text has them all.
static void write_case(FILE *out, const RunResult *run, const CaseResult *result) {
    const Finding *error = first_error(result);
    fputs("    <testcase", out);
    write_attribute(out, "name", result->id);
    write_attribute(out, "classname", suite_name(result));
    write_place(out, run, error);
    fprintf(out, " time=\"%.4f\"", result->seconds);
    if (result->status != STATUS_FAIL && result->findings->len == 0) {
        fputs("/>\n", out);
        return;
    }
    const char *element = result->status == STATUS_FAIL ? "failure" : "system-out";
    fprintf(out, ">\n      <%s", element);
    if (result->status == STATUS_FAIL && error) {
        g_autofree char *message =
            g_strndup(error->message, MIN(strcspn(error->message, "\n"), MESSAGE_BYTES));
        write_attribute(out, "message", message);
        write_attribute(out, "type", check_names[error->check]);
    }
    fputc('>', out);
    g_autofree char *text = terminal_case_text(run, result);
    write_text(out, text);
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

// Writes the cases from `first` on that share its fixture, and returns the index after them.
static guint write_suite(FILE *out, const RunResult *run, guint first) {
    CaseResult *const *cases = (CaseResult *const *)run->cases->pdata;
    const char *name = suite_name(cases[first]);
    guint end = first;
    size_t failures = 0;
    double seconds = 0;
    for (; end < run->cases->len && g_str_equal(suite_name(cases[end]), name); end++) {
        failures += cases[end]->status == STATUS_FAIL;
        seconds += cases[end]->seconds;
    }
    fputs("  <testsuite", out);
    write_attribute(out, "name", name);
    fprintf(out, " tests=\"%u\" failures=\"%zu\" errors=\"0\" skipped=\"0\" time=\"%.3f\">\n",
            end - first, failures, seconds);
    for (guint i = first; i < end; i++)
        write_case(out, run, cases[i]);
    fputs("  </testsuite>\n", out);
    return end;
}

void report_junit(const Report *report) {
    const RunResult *run = report->run;
    fprintf(report->out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuites name=\"karat\" tests=\"%u\" failures=\"%zu\" errors=\"0\" "
            "time=\"%.3f\">\n",
            run->cases->len, run_result_count(run, STATUS_FAIL), run->seconds);
    for (guint next = 0; next < run->cases->len;)
        next = write_suite(report->out, run, next);
    fputs("</testsuites>\n", report->out);
}
