// Differences between two texts.
#pragma once

#include <stdint.h>

// The hunks of a unified patience diff, each starting "@@ -a,b +c,d @@", with no file header.
// "" if the texts are equal.
char *diff_unified(const char *before, const char *after, uint32_t context_lines);
