// One case's findings and differences.
#include "base/text.h"
#include "report/changes.h"
#include "report/terminal.h"

enum {
    DIFF_LINES = 60,
    MESSAGE_LINES = 80,
    MESSAGE_TAIL_SHARE = 4,
    LINE_BYTES = 1000,
    TIGHT_LINES = 6
};

// Prints the first line of `text`, and returns the rest.
static const char *print_line(const Terminal *terminal, Style style, const char *text, bool cut) {
    const char *end = strchrnul(text, '\n');
    const size_t length = (size_t)(end - text);
    if (terminal->defuses_commands && g_str_has_prefix(text + strspn(text, " \t"), "::"))
        fputs("| ", terminal->stream);
    if (cut && length > LINE_BYTES)
        terminal_print(terminal, style, "%.*s ... %zu more bytes", LINE_BYTES, text,
                       length - LINE_BYTES);
    else
        terminal_print(terminal, style, "%.*s", (int)length, text);
    return *end ? end + 1 : end;
}

// A long log loses its middle: a compiler's first error is at the start, and a crash at the end.
static void print_details(const Terminal *terminal, const char *text, size_t max_lines) {
    const bool cut = terminal->verbosity < 1;
    const size_t tail = max_lines / MESSAGE_TAIL_SHARE;
    const size_t count = text_count_lines(text);
    for (size_t line = 0; line < count; line++) {
        if (cut && count > max_lines && line == max_lines - tail) {
            terminal_print(terminal, STYLE_DIM, "    ... %zu more lines; -v shows them\n",
                           count - max_lines);
            for (; line < count - tail; line++)
                text = strchrnul(text, '\n') + 1;
            if (tail == 0)
                return;
        }
        fputs(*text == '\n' ? "" : "    ", terminal->stream);
        text = print_line(terminal, STYLE_PLAIN, text, cut);
        fputc('\n', terminal->stream);
    }
}

void terminal_finding_start(const Terminal *terminal, const Finding *finding, const char *prefix,
                            size_t max_lines) {
    if (!finding->file)
        terminal_print(terminal, STYLE_BOLD, "karat: ");
    else // an editor jumps to `file:line:`, so a finding about a whole file takes its first line
        terminal_print(terminal, STYLE_BOLD,
                       "%s%s:%u: ", prefix && !g_path_is_absolute(finding->file) ? prefix : "",
                       finding->file, MAX(finding->line, 1));
    if (finding->known)
        terminal_print(terminal, STYLE_CYAN, "known bug: ");
    else
        terminal_print(terminal,
                       finding->severity == SEVERITY_ERROR ? STYLE_FAILURE : STYLE_WARNING,
                       "%s: ", severity_name(finding->severity));
    const char *details =
        print_line(terminal, STYLE_PLAIN, finding->message, terminal->verbosity < 1);
    terminal_print(terminal, STYLE_DIM, " [%s]\n", check_names[finding->check]);
    print_details(terminal, details, max_lines);
}

void terminal_finding(const Terminal *terminal, const Finding *finding, const char *prefix) {
    terminal_finding_start(terminal, finding, prefix, MESSAGE_LINES);
}

static Style diff_style(char marker) {
    switch (marker) {
    case '+':
        return STYLE_GREEN;
    case '-':
        return STYLE_RED;
    case '@':
        return STYLE_CYAN;
    default:
        return STYLE_PLAIN;
    }
}

void terminal_excerpt(const Terminal *terminal, const Difference *difference, size_t max_lines) {
    const char *rest = difference->diff && !terminal->hides_diffs ? difference->diff : "";
    for (size_t shown = 0; *rest && shown < max_lines;) {
        const char *next = strchrnul(rest, '\n');
        next += *next == '\n';
        const bool leads_to_change = max_lines > TIGHT_LINES && (*next == '+' || *next == '-');
        if (*rest == '+' || *rest == '-' || (*rest == ' ' && leads_to_change)) {
            print_line(terminal, diff_style(*rest), rest, true);
            fputc('\n', terminal->stream);
            shown++;
        }
        rest = next;
    }
}

void terminal_difference(const Terminal *terminal, const RunResult *run,
                         const Difference *difference, size_t max_lines) {
    if (!difference->diff || terminal->hides_diffs ||
        (difference->only_format && terminal->verbosity < 1))
        return;
    g_autofree char *path = run_result_path(run, difference->path);
    terminal_print(terminal, STYLE_BOLD, "--- %s\n", path);
    terminal_print(terminal, STYLE_BOLD, "+++ actual %s\n", difference->kind);
    const char *rest = difference->diff;
    for (size_t line = 0; *rest && (max_lines == 0 || line < max_lines); line++) {
        rest = print_line(terminal, diff_style(*rest), rest, max_lines != 0);
        fputc('\n', terminal->stream);
    }
    if (!*rest)
        return;
    g_autofree char *outputs = run->outputs ? run_result_path(run, run->outputs) : NULL;
    if (outputs)
        terminal_print(terminal, STYLE_DIM,
                       "... %zu more lines; the whole difference is in %s/accept.patch\n",
                       text_count_lines(rest), outputs);
    else
        terminal_print(terminal, STYLE_DIM, "... %zu more lines; -v shows them\n",
                       text_count_lines(rest));
}

static void print_moved(const Terminal *terminal, const CaseResult *result) {
    g_autofree char *moved = case_moved_text(result);
    for (const char *rest = moved; *rest;) {
        fputs("  ", terminal->stream);
        rest = print_line(terminal, STYLE_WARNING, rest, true);
        fputc('\n', terminal->stream);
    }
}

static void print_command(const Terminal *terminal, const char *label, const char *command) {
    if (!command)
        return;
    terminal_print(terminal, STYLE_DIM, "  %s: ", label);
    terminal_print(terminal, STYLE_PLAIN, "%s\n", command);
}

static bool is_only_format(const CaseResult *result, const Finding *finding) {
    return case_result_has_old_format(result) &&
           (finding->check == CHECK_GOLDEN || finding->check == CHECK_MISSING_GOLDEN);
}

void terminal_case(const Terminal *terminal, const RunResult *run, const CaseResult *result) {
    const size_t max_lines = terminal->verbosity > 0 ? 0 : DIFF_LINES;
    print_moved(terminal, result);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_extend(waiting, result->differences, NULL, NULL);
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        if (!is_only_format(result, finding) || result->accept)
            terminal_finding(terminal, finding, run->suite_prefix);
        for (guint j = 0; j < waiting->len; j++) {
            if (g_strcmp0(((const Difference *)waiting->pdata[j])->path, finding->file) == 0) {
                terminal_difference(terminal, run, g_ptr_array_remove_index(waiting, j), max_lines);
                break;
            }
        }
    }
    for (guint i = 0; i < waiting->len; i++)
        terminal_difference(terminal, run, waiting->pdata[i], max_lines);
    print_command(terminal, "repeat", result->repeat);
    print_command(terminal, "accept", result->accept);
}

char *terminal_case_text(const RunResult *run, const CaseResult *result) {
    char *text = NULL;
    size_t size = 0;
    const Terminal terminal = {.stream = open_memstream(&text, &size)};
    if (!terminal.stream)
        return g_strdup("");
    terminal_case(&terminal, run, result);
    fclose(terminal.stream);
    return text;
}
