// The Test Anything Protocol, version 13, which `prove` and Meson read.
#include "base/text.h"
#include "report/formats.h"
#include "report/terminal.h"

// Unescaped, a "# TODO" in a fixture's name would excuse its failure.
static void write_description(FILE *out, const char *id) {
    g_autofree char *printable = text_printable(id);
    for (const char *at = printable; *at; at++) {
        if (*at == '#' || *at == '\\')
            fputc('\\', out);
        fputc(*at == '\n' ? ' ' : *at, out);
    }
}

static void write_comments(FILE *out, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            fprintf(out, "# %s\n", *line);
}

void report_tap(const Report *report) {
    const RunResult *run = report->run;
    fprintf(report->out, "TAP version 13\n1..%u%s\n", run->cases->len,
            run->cases->len == 0 ? " # SKIP no case fell to this shard" : "");
    for (guint i = 0; i < run->cases->len; i++) {
        const CaseResult *result = run->cases->pdata[i];
        fprintf(report->out, "%s %u - ", result->status == STATUS_PASS ? "ok" : "not ok", i + 1);
        write_description(report->out, result->id);
        fputs(result->status == STATUS_KNOWN_BUG ? " # TODO known bug\n" : "\n", report->out);
        if (result->findings->len > 0) {
            g_autofree char *text = terminal_case_text(run, result);
            write_comments(report->out, text);
        }
    }
}
