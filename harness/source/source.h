// A source file, seen as lines of code: comments, directives and spacing do not count.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "source/language.h"

typedef struct Source Source;

// Reads a file, within the limit for a source. With no `language`, the built-in one of its
// extension.
Source *source_load(const char *path, const Language *language, GError **error);
// The same for text from elsewhere, such as a module's embedded source.
Source *source_from_text(const char *path, const Language *language, const char *text, size_t size,
                         GError **error);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

// Frees all but the path and the language. Nothing else may be asked of it afterwards.
void source_forget_text(Source *source);

const char *source_path(const Source *source);
// The bytes as they were saved.
GBytes *source_bytes(const Source *source);
// The whole text, as text_decode gives it.
const char *source_text(const Source *source);
const Language *source_language(const Source *source);
uint32_t source_line_count(const Source *source);

// Lines count from 1. Out of range, each of these gives "".
// The line as it is written, without its line end.
const char *source_line_text(const Source *source, uint32_t line);
// The line without comments, trimmed, with each run of spaces as one space and none after "(" or
// "[" or before ")", "]", "," or ";". It is "" for a blank or comment line.
const char *source_line_code(const Source *source, uint32_t line);
// The rest of the line from where its last comment starts, or NULL if it has none.
const char *source_line_comment(const Source *source, uint32_t line);
// Appends a character to code, with the spacing that source_line_code has.
void source_append_code(GString *code, char character);

// How wide the line is up to the end of its code, with a tab as wide as any compiler takes it.
uint32_t source_line_width(const Source *source, uint32_t line);
bool source_line_is_decorator(const Source *source, uint32_t line);
// The last line with code that is not below this one, or 0.
uint32_t source_code_above(const Source *source, uint32_t line);

// A name for the line that no other line has, and that comments and spacing do not change: its
// code, with "#2" after it if it is its function's second with that code. Where another function
// has that code too, "in NAME" follows, unless that is the `function` (or NULL) that the reader
// expects. A line with no code is named by its distance from the code above it, and a very long
// one by its start and a hash.
char *source_line_name(const Source *source, uint32_t line, const char *function);

// A short name for a column (in bytes, from 1) that comments and spacing do not change: the token
// there, as "x", or "x#2" for the line's second. Else "inside x", "after x", "before x",
// "(past the end)", "(no code)" or, for 0, "(no column)".
char *source_column_name(const Source *source, uint32_t line, uint32_t column);

// The number (uint32_t) of each line whose code contains `text`, however wide its spaces.
GArray *source_lines_with(const Source *source, const char *text);

// Finds the one line whose code contains `text`, however wide its spaces. No such line, or several,
// is an ERROR_INPUT that lists the candidates.
bool source_find(const Source *source, const char *text, uint32_t *line, GError **error);
