// The directives that mean the same as a lit test's RUN lines.
#pragma once

#include "lit/run_line.h"

// Each without its marker. With several RUN lines, the Nth is the variant "runN". NULL, with the
// reason as an ERROR_INPUT, if one of them is for no target of karat's. It changes the test's
// flags.
GPtrArray *lit_translate(const LitTest *test, const Source *source, GError **error);
