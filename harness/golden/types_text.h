// The types at the end of the `debug` golden.
#pragma once

#include "model/program.h"

// Each type that says more than its name does, once, in the order of the names.
void types_append(GString *out, const Program *program);
