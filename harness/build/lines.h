// The source lines of a build that has a program.
#pragma once

#include "build/build.h"

// The include of that name, or for NULL the file that the case's lines are in. Else ERROR_INPUT.
const Source *build_find_source(const Build *build, const char *name, GError **error);

// The Instructions on that line, in order; what a system header does for the line is on it. With
// `in_doubt`, also those that may be there, as `#line` leaves it open or numbers two lines alike.
GPtrArray *build_instructions_on(Build *build, Place line, bool in_doubt);
bool build_line_is_in_doubt(Build *build, Place line);
