// The insides of a Source, for the files that implement source.h.
#pragma once

#include "source/columns.h"
#include "source/source.h"

// Each table is made when it is first needed, also through a const Source.
struct Source {
    char *path;
    GBytes *bytes;
    char *text;
    const Language *language;

    // Each line has the same offset in all of these, and ends with a NUL.
    char *written;
    char *code;
    uint32_t *offsets; // by line, from 1; one more gives the end
    uint32_t line_count;
    GArray *comments; // of uint32_t: the offset of the last comment of each line that has one

    Columns *columns;
    struct LineNames *line_names;
    uint32_t lookups;
    GHashTable *lines_by_gram;
};

void line_names_free(struct LineNames *names);
