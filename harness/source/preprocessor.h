// What a source's `#line` directives say, and which of them its `#if` directives leave in.
#pragma once

#include "source/macros.h"
#include "source/source.h"

// From physical line `first` on, the lines count from `number`.
typedef struct LineMark {
    uint32_t first;
    int64_t number; // or UNKNOWN
    char *file;     // NULL if it names none
    bool certain;   // else it is under a condition that may not hold
} LineMark;

// The LineMarks that the compiler may have seen, in order. `macros` follows the source's own.
// `includer` is the file whose `#version` applies, or NULL.
GArray *line_marks_read(const Source *source, const Source *includer, Macros *macros);

// The number (uint32_t) of each line that starts a directive in a group that `#if` leaves out, in
// order. A macro that the source does not define is undefined.
GArray *skipped_directives(const Source *source);
