// The types at the end of the `debug` golden.
#pragma once

#include "model/program.h"

// Those Types (any of which may be NULL) and all that they are made of, which are added to the
// array. Each that says more than its name does stands once, in the order of the names.
void types_append(GString *out, GPtrArray *types);
