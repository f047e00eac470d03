// The programs in a file. Most files are one; a fatbin, an offload bundle, a library or a host
// object with device code in it holds several.
#pragma once

#include "formats/format.h"

typedef enum Packing { PACKING_NONE, PACKING_LZ4, PACKING_ZSTD, PACKING_ZLIB } Packing;

typedef struct Part {
    // Where it is in the file, for messages: "k.o: sm_90 PTX", "gfx90a", "host". No two are alike.
    // NULL if it is the whole file.
    char *name;
    char *path; // of the file
    // As in Program, where the container says; else NULL. They let a caller pick without reading.
    char *triple;
    char *cpu;
    bool is_host; // code for a CPU
    GBytes *bytes;
    Packing packing;
    uint64_t unpacked_size;
    const char *obstacle; // static: why karat cannot read it, or NULL
} Part;

// At least one Part, in the file's order. A file that is cut or past the limit for an artifact is
// ERROR_INPUT; a part that is foreign is listed, and part_read says why.
GPtrArray *parts_of_file(const char *path, GError **error);
GPtrArray *parts_of_bytes(GBytes *bytes, const char *path, GError **error);

// "PATH", or "PATH (NAME)".
char *part_title(const Part *part);

// Its bytes without their compression.
GBytes *part_unpack(const Part *part, GError **error);

// The error names the file and the part. `how` has the Artifact's options; the rest is filled in.
Program *part_read(const Part *part, Artifact how, GError **error);
