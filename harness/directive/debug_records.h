// Patterns for debug records. `code` and `ir` leave those out, so there they are always absent.
#pragma once

#include "base/error.h"
#include "model/output_kind.h"

// ERROR_INPUT, with what to write instead, if `kind` could never have the text or regular
// expression.
bool debug_records_check_absent(const char *pattern, OutputKind kind, GError **error);
