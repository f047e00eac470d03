// A variable as the `debug` golden and a failed `variable:` show it.
#pragma once

#include "model/liveness.h"
#include "source/locator.h"

// "`y = x * x;` at `y`", or "no line". `scope` is the one that it is in, or NULL.
void position_append(GString *out, Locator *locator, Position position, const Scope *scope);

// The column's name in backquotes; by its number only where the line's text cannot be had.
void column_append(GString *out, Place place, uint32_t column);

// Orders lines as the source has them, whatever comments stand between.
int place_compare(Place left, Place right);

// "parameter 1 `x`: float, declared in …", then on which lines it can be read, and as what. Each
// line starts with `indent` spaces.
void variable_append(GString *out, const Variable *variable, const Liveness *liveness,
                     Locator *locator, int indent);
