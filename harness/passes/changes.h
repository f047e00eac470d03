// The text of the `passes` golden: a heading and a diff for each pass that changed the code.
#pragma once

#include "passes/history.h"

// Appends nothing for a pass that changed only debug info.
void changes_append(GString *out, const char *pass, const Step *step);

// The name of the first pass at which two such texts part, or NULL.
char *changes_first_divergence(const char *expected, const char *actual);
