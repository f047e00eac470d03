// The source lines of a build that has a program.
#pragma once

#include "build/build.h"

// The include of that name, or for NULL the file that the case's lines are in. Else ERROR_INPUT.
const Source *build_find_source(const Build *build, const char *name, GError **error);

// Whether the instruction's innermost frame is on that line.
bool build_is_on_line(const Build *build, const Instruction *instruction, Place wanted);
