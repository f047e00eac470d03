// The causes of a run's failures, each with an example.
#include "report/terminal.h"

enum {
    EXAMPLE_LINES = 70, // for all causes together
    MOST_EXAMPLES = 10,
    MOST_HEADINGS = 25,
    HEADING_BYTES = 200,
};

void terminal_cause_heading(const Terminal *terminal, const Cause *cause) {
    const guint count = cause->cases->len;
    const char *noun =
        findings_find(cause->example->findings, CHECK_STALE_GOLDEN) ? "file" : "case";
    const bool cut = terminal->verbosity < 1 && strlen(cause->summary) > HEADING_BYTES;
    terminal_print(terminal, STYLE_FAILURE, "%u %s%s", count, noun, count == 1 ? "" : "s");
    terminal_print(terminal, STYLE_BOLD, ": %.*s%s\n", cut ? HEADING_BYTES : INT_MAX,
                   cause->summary, cut ? " ..." : "");
}

static void print_excerpts(const Terminal *terminal, const Cause *cause, size_t lines) {
    g_autoptr(GPtrArray) excerpts = cause_excerpts(cause);
    const size_t each = MAX(lines / MAX(excerpts->len, 1), 2);
    for (guint i = 0; i < excerpts->len && i * each < lines; i++)
        terminal_excerpt(terminal, excerpts->pdata[i], each);
}

// Hashes show nothing, and the finding says how to see the text.
static const Finding *digest_finding(const Cause *cause) {
    const GPtrArray *differences = cause->example->differences;
    return cause->edits->len > 0 && ((const Difference *)differences->pdata[0])->kinds
               ? findings_find(cause->example->findings, CHECK_GOLDEN)
               : NULL;
}

static void print_example(const Terminal *terminal, const RunResult *run, const Cause *cause,
                          size_t lines) {
    terminal_print(terminal, STYLE_FAILURE, "FAIL");
    terminal_print(terminal, STYLE_PLAIN, " %s\n", cause->example->id);
    const Finding *digest = digest_finding(cause);
    if (digest)
        terminal_finding_start(terminal, digest, run->suite_prefix, lines);
    if (cause->finding)
        terminal_finding_start(terminal, cause->finding, run->suite_prefix, lines);
    if (!digest)
        print_excerpts(terminal, cause, lines);
    fputc('\n', terminal->stream);
}

guint terminal_causes(const Terminal *terminal, const RunResult *run, const GPtrArray *causes,
                      bool with_examples) {
    const bool all = terminal->verbosity > 0;
    const guint examples = !with_examples ? 0 : all ? causes->len : MIN(causes->len, MOST_EXAMPLES);
    const guint headings = all ? causes->len : MIN(causes->len, MOST_HEADINGS);
    const size_t failed = run_result_count(run, STATUS_FAIL);
    terminal_print(terminal, STYLE_BOLD, "%zu failure%s %u cause%s:\n\n", failed,
                   failed == 1 ? " has" : "s have", causes->len, causes->len == 1 ? "" : "s");
    for (guint i = 0; i < headings; i++) {
        terminal_cause_heading(terminal, causes->pdata[i]);
        if (i < examples)
            print_example(terminal, run, causes->pdata[i],
                          EXAMPLE_LINES / MIN(examples, MOST_EXAMPLES) - 3);
    }
    if (headings < causes->len)
        terminal_print(terminal, STYLE_DIM, "... and %u smaller cause%s; -v shows all\n",
                       causes->len - headings, causes->len - headings == 1 ? "" : "s");
    if (examples < headings)
        fputc('\n', terminal->stream);
    return examples;
}
