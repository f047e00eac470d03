// The value of a `budget` directive, such as "vgprs<=32 scratch=0".
#pragma once

#include "base/error.h"

// Its terms, or NULL with an ERROR_INPUT that has the nearest valid word.
GArray *budget_parse(const char *budget, GError **error);
