// The figures `line_coverage` and `variable_coverage`.
#pragma once

#include "model/program.h"

// Gives each kernel its figures, over its own instructions and those of the functions that it
// calls. A figure of nothing stays UNKNOWN.
void coverage_measure(Program *program, DebugLevel debug);
