// A fixture's CHECK lines. FileCheck passes over a line that it does not recognise, so a slip in
// one would be a check that never runs.
#pragma once

#include "directive/directive.h"

// Adds a CHECK_DIRECTIVE error at each line that is meant for FileCheck and that none of the
// `filecheck` directives would read, or that could never fail.
void check_lines_examine(const Source *source, const GPtrArray *filechecks, GPtrArray *findings);
