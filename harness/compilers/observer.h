// How dumps, timings, the `passes` golden and blame watch a compile. Compile code reports
// unconditionally: with a NULL observer each call does nothing and builds nothing.
#pragma once

#include "compilers/compiled.h"

// One step has run. The front end is a step too, so the first event has the first code.
typedef struct PassEvent {
    Stage stage;
    const char *name; // as the tool's command line has it: "instcombine", "merge-return"
    double seconds;
    // The code after the pass. With no format, it is a file that an external compiler left in
    // {dump_dir}. NULL for a step that has only a time, and for a machine pass.
    const Artifact *code;

    // LLVM runs most passes on one function at a time, and takes each function through a run of
    // them before it starts the next. This is its symbol; NULL if the pass had the whole module.
    const char *function;
    // The pass says that it changed nothing, so nothing need be read. A back end's passes never
    // say.
    bool unchanged;
    // For a machine pass, `function` as machine code, in a form that `read_machine` knows. Else
    // NULL.
    const void *machine;
    // Reads that, during the event. The Program has the one function, without debug instructions;
    // program_code gives its text. From a function's first machine event on, its IR no longer
    // counts.
    Program *(*read_machine)(const struct PassEvent *event);
} PassEvent;

// For `read_machine`: a debug instruction of the program's function. Of a variable it gives only
// the name, the line, and whether it has a location at all; `location` is NULL if not.
void machine_code_add_variable(Program *program, const char *name, uint32_t line,
                               const char *location);

// Builds a file's contents when somebody wants them. May return NULL.
typedef GBytes *(*Contents)(void *data);

typedef struct Observer {
    void (*pass)(void *data, const PassEvent *event); // NULL lets a compiler run its passes as one
    void (*file)(void *data, const char *name, GBytes *contents); // may be NULL
    void *data;
    // A step is about to start on this input. `command` is a shell line that runs the same step
    // with the stock tool on the file "$input", and writes only into the folder "$here". May be
    // NULL.
    void (*checkpoint)(void *data, const char *name, GBytes *input, const char *command);
    bool reads_code; // and not only times
} Observer;

bool observer_wants_passes(const Observer *observer);
void observer_pass(const Observer *observer, const PassEvent *event);
// One of the compiler's own files, such as "module.spv". Calls `contents` only if it is wanted.
void observer_file(const Observer *observer, const char *name, Contents contents, void *data);
// The same for contents that exist anyway.
void observer_bytes(const Observer *observer, const char *name, GBytes *contents);

bool observer_wants_checkpoints(const Observer *observer);
// `extension` is that of the input's file.
void observer_checkpoint(const Observer *observer, const char *extension, GBytes *input,
                         const char *command);
