// The tokens of a source by their place, so that a column can be named with no number.
#pragma once

#include "source/language.h"

typedef struct Columns Columns;

// `text` must outlive the result.
Columns *columns_new(const Language *language, const char *text);
void columns_free(Columns *columns);

// See source_column_name.
char *columns_name(const Columns *columns, uint32_t line, uint32_t column);
// See source_line_width.
uint32_t columns_width(const Columns *columns, uint32_t line);
bool columns_in_decorator(const Columns *columns, uint32_t line);
