// Which files a report may be written to. `verify --json` takes no file, so `run --json kernel.cl`
// is an easy slip, and would cost a kernel.
#pragma once

#include "report/reporters.h"

// ERROR_INPUT if the report would take the place of a file of the user's.
bool report_file_check(ReportFile report, GError **error);

// The same for each report that the command line or the environment asks for.
bool report_files_check(const Reports *reports, GError **error);
