// The programs in a file. Most files are one; a fatbin, an offload bundle, a library or a host
// object with device code in it holds several.
#pragma once

#include "formats/format.h"

typedef struct Part {
    // Where it is in the file, for messages: "k.o: sm_90 PTX", "gfx90a", "host". No two are alike.
    // NULL if it is the whole file.
    char *name;
    char *path; // of the file
    // As in Program, where the container says; else NULL. They let a caller pick without reading.
    char *triple;
    char *cpu;
    const Format *format; // NULL if it cannot be read
    GBytes *bytes;
    GError *error; // why it cannot be read, or NULL
} Part;

// At least one Part, in the file's order. A file that is cut, foreign or past the limit for an
// artifact is ERROR_INPUT; a part that is foreign is listed, and part_read says why.
GPtrArray *parts_of_file(const char *path, GError **error);

// The error names the file and the part. See Artifact for `uses_installed_tools`.
Program *part_read(const Part *part, bool uses_installed_tools, GError **error);
