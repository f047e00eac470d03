// The command line of `run`, `update`, `review`, `migrate` and `list`.
#pragma once

#include "cli/command.h"
#include "report/reporters.h"
#include "run/session.h"

typedef enum OptionGroups {
    OPTIONS_SELECT, // operands, `--target`, `--shard` and `--failed`
    OPTIONS_CHECK = 1 << 0,
    OPTIONS_RUN = 1 << 1,         // with the reports and the flags of `update`
    OPTIONS_WRITES = 1 << 2,      // no further flags, but the command writes goldens
    OPTIONS_WHOLE_SUITE = 1 << 3, // `--dry-run`, in place of operands and OPTIONS_SELECT
} OptionGroups;

typedef struct RunOptions {
    Request request;
    SessionOptions session;
    Terminal terminal;
    Reports *reports;
    // GLib's parser writes these.
    char **targets;
    char *shard, *timeout, *memory, *color, *dump_dir, *outputs;
    int jobs, repeat;
    gboolean failed, fail_fast, no_golden, no_cache, time_passes, quiet, verbose;
    gboolean watch, bless, prune, dry_run;
} RunOptions;

typedef struct RunCommand {
    const char *name;
    const char *summary;
    uint32_t groups; // OptionGroups bits
} RunCommand;

bool run_options_parse(RunOptions *options, const RunCommand *command, int argc, char **argv,
                       GError **error);
void run_options_clear(RunOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)

// The session for a suite, whose `dump_dir` holds if no flag or variable names another.
Session *run_options_session(RunOptions *options, const Config *config);
// The plan for this shard. Prints the warnings about the suite.
RunPlan *run_options_plan(const RunOptions *options, const Config *config, GError **error);
// Writes the reports, prints the run, and gives the exit code. `error` is the run's, or NULL.
ExitCode run_options_report(RunOptions *options, const RunResult *run, const GError *error);
ExitCode run_options_exit_code(const RunResult *run);
