// A compiler's messages, without what a comment or a moved checkout would change.
#pragma once

#include "source/locator.h"

// Puts the name of each "file:line:column" that the locator can open in its place, in backquotes.
char *log_with_named_lines(const char *log, Locator *locator);

// Takes those places out, so that a search finds the compiler's words and nothing of the user's.
char *log_without_places(const char *log, Locator *locator);
