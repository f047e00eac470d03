// Comparing a text with its golden file.
#pragma once

#include "base/error.h"

// The form that a golden is stored and compared in, and that editors and git leave alone: valid
// UTF-8, with no space at a line's end, no blank line at the text's, and a last newline.
char *golden_clean(const char *text);

typedef enum GoldenState {
    GOLDEN_SAME,
    GOLDEN_DIFFERENT,
    GOLDEN_MISSING,
    GOLDEN_UNREADABLE,
} GoldenState;

// `actual` must be clean. For GOLDEN_DIFFERENT, `*detail` is the golden's clean text; for
// GOLDEN_UNREADABLE, the cause.
GoldenState golden_compare(const char *path, const char *actual, char **detail);
