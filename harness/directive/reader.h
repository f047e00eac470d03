// Finding a source's directives, and the comments that were meant to be directives.
#pragma once

#include "directive/directive.h"

// What follows the marker ("//@", ";@") if the line is a directive; else NULL.
const char *directive_on_line(const Source *source, uint32_t line);

// The directives of a source, which borrow `path` for their origins. Adds a CHECK_DIRECTIVE error
// for each fault and each near miss.
GPtrArray *directives_read(const Source *source, const char *path, GPtrArray *findings);
