// Watches one case's compile for its dump folder, its `passes` golden and its pass times.
#pragma once

#include "compilers/observer.h"

typedef struct TraceOptions {
    const char *dump_dir; // the run's dump folder, or NULL
    const char *case_id;
    bool record_changes;            // for trace_changes
    const char *const *only_passes; // NULL-terminated names to record; NULL or empty for all
    bool time_passes;
} TraceOptions;

typedef struct Trace Trace;

Trace *trace_new(const TraceOptions *options);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

// NULL if the options ask for nothing.
const Observer *trace_observer(Trace *trace);

// Ends the dump with the log and the index, also after a failed compile. Adds a CHECK_DUMP warning
// if it could not be written, and a CHECK_DIRECTIVE error for a name in `only_passes` that no pass
// of a finished compile had. `path` is the fixture.
void trace_finish(Trace *trace, const Compiled *compiled, const char *path, GPtrArray *findings);

// The text of the `passes` golden.
char *trace_changes(const Trace *trace);

// [{"stage", "pass", "seconds", "runs"}], one for each pass name; NULL unless times were asked for.
json_t *trace_times(const Trace *trace);
