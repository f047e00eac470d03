// A line without its names and places: what two changes with one cause have in common.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Puts "_" for each id, register, label, symbol and quoted source line, and with `masks_numbers`
// for each number. `names`, if not NULL, gets a copy of each "%name" in order.
char *line_shape(const char *line, bool masks_numbers, GPtrArray *names);

// The first line of a finding's message without its files, line numbers and kernel.
char *message_shape(const char *message, const char *fixture);
