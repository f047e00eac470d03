// A crash as a bug report.
#pragma once

#include "suite/fixture.h"

// For a worker: if it crashes, it first prints the pass and function that LLVM was running, and a
// backtrace. It may be called again.
void crash_watch(void);

// Adds what a worker printed before it died, with the names of the functions in its backtrace.
void crash_append_output(Finding *crash, const char *output);

// Compiles the case again in a copy of this process, and keeps the input of the last step that
// starts, with scripts that repeat it by the stock tool. Adds their place to the finding.
void crash_keep_input(const Case *test, Finding *crash);
