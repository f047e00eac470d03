// The report that a person reads. All of it is safe to print, whatever a compiler wrote.
#pragma once

#include <stdio.h>

#include "report/causes.h"

typedef struct Terminal {
    FILE *stream;
    bool color;
    bool progress;         // keep one line up to date
    bool defuses_commands; // GitHub would obey a compiler's line such as "::error::"
    bool hides_diffs;      // `review` has shown them
    int verbosity;         // -1 for `-q`, 1 for `-v`
    gint64 drawn_at;       // when the progress line was drawn; 0 while there is none
} Terminal;

// `color` is the value of `--color` (auto, always, never), or NULL; it wins over NO_COLOR.
bool terminal_init(Terminal *terminal, FILE *stream, const char *color, GError **error);

typedef enum Style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_RED,
    STYLE_GREEN,
    STYLE_CYAN,
    STYLE_FAILURE,
    STYLE_SUCCESS,
    STYLE_WARNING,
} Style;

// Prints any bytes safely, in that style if colour is on.
void terminal_print(const Terminal *terminal, Style style, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Redraws the progress line, at most a few times a second.
void terminal_progress(Terminal *terminal, size_t done, size_t failed, size_t total,
                       const char *last_id);
void terminal_clear_progress(Terminal *terminal);

// Prints `file:line: error: message [check]`. `prefix` goes before a relative file.
void terminal_finding(const Terminal *terminal, const Finding *finding, const char *prefix);

// The same in about that many lines.
void terminal_finding_start(const Terminal *terminal, const Finding *finding, const char *prefix,
                            size_t max_lines);

// Prints the first changed lines of a difference, with little else.
void terminal_excerpt(const Terminal *terminal, const Difference *difference, size_t max_lines);

// Prints a difference, cut after `max_lines` (0 for no limit).
void terminal_difference(const Terminal *terminal, const RunResult *run,
                         const Difference *difference, size_t max_lines);

// Prints the figures that moved, the findings with their differences, and the commands to go on.
void terminal_case(const Terminal *terminal, const RunResult *run, const CaseResult *result);
// The same as plain text, for other reporters.
char *terminal_case_text(const RunResult *run, const CaseResult *result);

// Prints "N cases: summary".
void terminal_cause_heading(const Terminal *terminal, const Cause *cause);
// Prints the largest causes in under two screens, or with `-v` all. Returns how many got an
// example.
guint terminal_causes(const Terminal *terminal, const RunResult *run, const GPtrArray *causes,
                      bool with_examples);

// Prints what run_upgrade gave.
void terminal_upgrade(const Terminal *terminal, const json_t *upgrade);

// Prints the time of each stage and pass, if the run has any.
void terminal_pass_times(const Terminal *terminal, const RunResult *run);

// Prints the causes, the warnings, any pass times, the failures if they are short or with `-v`, and
// `N passed, N failed` last.
void terminal_report(Terminal *terminal, const RunResult *run);
