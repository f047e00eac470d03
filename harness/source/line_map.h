// Between the lines of a source and the files and numbers that its `#line` directives give them.
#pragma once

#include "source/preprocessor.h"

typedef struct LineMap LineMap;

// For `includer` see line_marks_read, and for `defines` macros_new.
LineMap *line_map_new(const Source *source, const Source *includer, const GPtrArray *defines);
void line_map_free(LineMap *map);

// Of LineMark.
const GArray *line_map_marks(const LineMap *map);

// The physical line that has this number in `file`, or for NULL in the source's own; 0 if none
// does or several may. With no marks it is the number itself, even past the end.
uint32_t line_map_physical(const LineMap *map, const char *file, uint32_t number);

// What a compiler may call a line.
typedef struct Numbering {
    const char *file; // NULL for the source's own
    int64_t number;   // UNKNOWN for any line of any file
} Numbering;

// Whether the path is that name, with or without folders before it.
bool path_has_tail(const char *path, const char *name);

// Of Numbering: several where it is not known which directives apply.
GArray *line_map_numberings(const LineMap *map, uint32_t physical);
