// The `lines` golden: which instructions come from which lines, with no line number in it.
#pragma once

#include "source/locator.h"

// Ends with the first line of each finding of a warning rule.
char *lines_text(const Program *program, Locator *locator, const GPtrArray *findings);

// Whether two such texts are the same up to their warnings.
bool lines_text_same_but_warnings(const char *left, const char *right);
