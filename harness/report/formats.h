// The reporters. Each writes one case at a time, so that a report is never whole in memory, and
// leaves write errors in the stream.
#pragma once

#include <stdio.h>

#include "model/result.h"

typedef struct Report {
    FILE *out;
    const RunResult *run;
    bool listings; // `--listings`
} Report;

typedef void (*ReportWriter)(const Report *report);

// Writes a report to `path`, with its folders, or to standard output for "-". `mode` is fopen's.
// A failure is ERROR_MACHINE.
bool report_to_file(ReportWriter write, Report report, const char *path, const char *mode,
                    GError **error);

void report_json(const Report *report);
void report_junit(const Report *report);
void report_tap(const Report *report);
void report_html(const Report *report);
void report_github_annotations(const Report *report);
void report_github_summary(const Report *report);

// The JSON report without its cases. `with_excerpts` is as in causes_to_json.
json_t *report_json_head(const RunResult *run, bool with_excerpts);

// Reads what report_json wrote. Failures are ERROR_INPUT.
RunResult *report_json_read(const char *path, GError **error);
