// Running another program, never through a shell.
#pragma once

#include "base/error.h"

typedef struct Command {
    const char *const *arguments;   // NULL-terminated; the first is looked up on the PATH
    const char *const *environment; // NAME=VALUE to add, NULL-terminated; may be NULL
    const char *folder;             // the working directory; may be NULL
    const char *output_file;        // takes standard output in place of Process.output; may be NULL
    double timeout_seconds;         // 0 for no limit
    size_t output_limit; // bytes of output after which the program is ended; 0 for no limit
    size_t file_limit;   // bytes in any one file after which it gets SIGXFSZ; 0 for no limit
} Command;

typedef enum ProcessEnd {
    PROCESS_EXITED,   // `code` is the exit status
    PROCESS_SIGNALED, // `code` is the signal
    PROCESS_TIMED_OUT,
    PROCESS_FLOODED,
} ProcessEnd;

typedef struct Process {
    ProcessEnd end;
    int code;
    GString *output; // standard output and standard error, as they came
} Process;

// Runs the command in a process group of its own, with no standard input, and ends the whole group
// before it returns, or when this process dies first. NULL, with ERROR_MACHINE, if the program
// cannot be started.
Process *process_run(const Command *command, GError **error);
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

bool process_succeeded(const Process *process);

// How a process ended, as a verb phrase: "exited with status 2", "was killed by SIGSEGV (…)".
char *process_end_text(ProcessEnd end, int code);
