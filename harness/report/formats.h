// The reporters. Each writes one case at a time, so that a report is never whole in memory, and
// leaves write errors in the stream.
#pragma once

#include <stdio.h>

#include "check/result.h"

typedef struct Report {
    FILE *out;
    const RunResult *run;
    bool listings; // `--listings`
} Report;

void report_json(const Report *report);
void report_junit(const Report *report);
void report_tap(const Report *report);
void report_github_annotations(const Report *report);
void report_github_summary(const Report *report);

// Reads what report_json wrote. Failures are ERROR_INPUT.
RunResult *report_json_read(const char *path, GError **error);
