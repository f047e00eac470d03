// What `run --bless` and `review` share with `update`.
#pragma once

#include "cli/run_options.h"
#include "golden/accept.h"

ExitCode update_goldens(RunOptions *options);

// Records the tools, if there is no record or every golden is now theirs, and lists the changes.
bool update_finish(const RunOptions *options, Acceptor *acceptor, const RunResult *run, bool whole,
                   GError **error);

// Lists the files that were changed.
void update_print_changes(const RunOptions *options, Acceptor *acceptor);

// Whether TOOLCHAIN is due, once all that can be accepted of a whole run has been.
bool update_would_record(const RunResult *run, bool old_format);
