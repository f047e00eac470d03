// The two questions that `karat lines` answers. Each gives an array of Cursor, in order.
#pragma once

#include "source/locator.h"

GArray *rows_all(const Program *program);

// The instructions from the one line with `text`, or from FILE:LINE, with those inlined there.
// No such line, or several, is ERROR_INPUT.
GArray *rows_at_line(const Program *program, Locator *locator, const char *text, GError **error);

// The instruction that holds the address, which is decimal or starts with 0x.
GArray *rows_at_address(const Program *program, const char *address, GError **error);
