// What the subcommands share. Each takes its own name as argv[0] and returns the exit code.
#pragma once

#include "base/error.h"

typedef enum ExitCode {
    EXIT_PASSED = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,   // also a bad `karat.yaml`, an unreadable artifact, or no case selected
    EXIT_MACHINE = 3, // a tool is missing, the disk is full
} ExitCode;

// The options of `karat NAME OPERANDS`, with `--help`. `entries` may be NULL.
GOptionContext *command_options(const char *name, const char *operands, const char *summary,
                                const GOptionEntry *entries);

// Takes the options out of argv, and checks that `least` to `most` operands follow argv[0].
// Text options should be G_OPTION_ARG_FILENAME, which takes any bytes in any locale.
bool command_parse(GOptionContext *context, int *argc, char ***argv, int least, int most,
                   GError **error);

// Prints the error to standard error and returns its exit code.
ExitCode command_fail(const GError *error);

ExitCode command_run(int argc, char **argv);
ExitCode command_update(int argc, char **argv);
ExitCode command_review(int argc, char **argv);
ExitCode command_migrate(int argc, char **argv);
ExitCode command_list(int argc, char **argv);
ExitCode command_show(int argc, char **argv);
ExitCode command_line(int argc, char **argv);
ExitCode command_lines(int argc, char **argv);
ExitCode command_verify(int argc, char **argv);
ExitCode command_blame(int argc, char **argv);
ExitCode command_device(int argc, char **argv);
ExitCode command_merge(int argc, char **argv);
ExitCode command_import_lit(int argc, char **argv);
ExitCode command_init(int argc, char **argv);
ExitCode command_doctor(int argc, char **argv);
