// For commands that print something of each case. The compile is in a worker, so that a crash or a
// hang is reported like any other failure.
#pragma once

#include "build/build.h"
#include "cli/command.h"
#include "suite/fixture.h"

typedef struct CasePrinter {
    // Appends what to print. Returns the build, whose errors are then printed and fail the command.
    Build *(*print)(void *data, const Case *test, GString *out);
    void *data;
    uint32_t channels;
    bool binary;      // the text is printed as it is, also on a terminal
    uint32_t repeats; // as in WorkerOptions
} CasePrinter;

ExitCode print_each_case(const Config *config, const GPtrArray *cases, const CasePrinter *printer);
