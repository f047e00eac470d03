// What `lines` and `verify` share: going through the programs of a file that `--target` picks.
#pragma once

#include "formats/containers/container.h"

#define TARGET_OPTION(target)                                                                      \
    {"target", 0,                                                                                  \
     0,        G_OPTION_ARG_FILENAME,                                                              \
     target,   "Of the programs in a file, only those for this target or arch",                    \
     "NAME"}

typedef struct ProgramWalk {
    const char *target; // "amdgpu", "sass:sm_90", "gfx90a" or a part's name; NULL for all
    Artifact how;       // as in part_read
    // Gets each program, or why it cannot be read. `title` names the file and the part.
    void (*visit)(void *data, const Part *part, const char *title, const Program *program,
                  const GError *error);
    void (*note)(void *data, const char *path, const char *message);
    void *data;
} ProgramWalk;

// The parts that the walk would read. With no target, the host's code beside a device's is left
// out, with a note. ERROR_INPUT if the file cannot be read, or has nothing for the target.
GPtrArray *programs_pick(const ProgramWalk *walk, const char *path, GError **error);
void programs_walk(const ProgramWalk *walk, const GPtrArray *parts);
