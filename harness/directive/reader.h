// Finding a source's directives, and the comments that were meant to be directives.
#pragma once

#include "directive/directive.h"

// What follows the marker ("//@", ";@") if the line is a directive; else NULL.
const char *directive_on_line(const Source *source, uint32_t line);

// The directives of a source, which borrow `path` for their origins. Adds a CHECK_DIRECTIVE error
// for each fault and each near miss.
GPtrArray *directives_read(const Source *source, const char *path, GPtrArray *findings);

// For a file whose language is not known: the lines that parse as directives after any of the usual
// markers. Others may be another tool's.
GPtrArray *directives_in_any_comment(const Source *source, const char *path);
