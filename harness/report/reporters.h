// The report files. Each reporter is one file here and one row of the table in reporters.c.
#pragma once

#include "report/terminal.h"

// Where each report goes; "-" is standard output.
typedef struct Reports Reports;

Reports *reports_new(void);
void reports_free(Reports *reports);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reports, reports_free)

// Adds each reporter's flag, such as `--junit FILE`, to a command's options.
void reports_add_options(Reports *reports, GOptionContext *context);

// A file that a report would replace.
typedef struct ReportFile {
    const char *flag;     // of that report
    const char *variable; // which names the file in the flag's place; or NULL
    const char *path;
} ReportFile;

// Of ReportFile.
GArray *reports_files(const Reports *reports);

// Whether a report needs every case's listing.
bool reports_want_listings(const Reports *reports);
// Whether a report goes to standard output, so that the terminal report must use standard error.
bool reports_use_stdout(const Reports *reports);

// Writes the reports that flags, GITHUB_ACTIONS and XML_OUTPUT_FILE ask for, then the terminal's.
// It tries them all, and a failure is ERROR_MACHINE.
bool reports_write(const Reports *reports, Terminal *terminal, const RunResult *run,
                   GError **error);
