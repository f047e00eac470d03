// The dump folder of one kernel or case.
#pragma once

#include "base/error.h"

typedef struct Dump Dump;

// The name as one file name of at most 200 bytes: `matmul<f32>/tile` is `matmul_f32__tile`.
char *dump_name(const char *name);

// Makes or empties the folder of `name` under `root`. If another name has that folder, or somebody
// else made it, a hash of `name` is added. Never fails: see dump_close.
Dump *dump_open(const char *root, const char *name);

typedef struct DumpedPass {
    const char *name;
    const char *extension;
    const char *function; // or NULL
    bool changed;
} DumpedPass;

// Writes the next numbered file, and its line of the index.
void dump_pass(Dump *dump, const DumpedPass *pass, GBytes *contents);
void dump_file(Dump *dump, const char *name, GBytes *contents);

// Writes the index and frees the dump. False, with ERROR_MACHINE, if anything was not written.
bool dump_close(Dump *dump, GError **error);
