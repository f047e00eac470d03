// The state that one input is in now, as a text that changes whenever the input does.
#pragma once

#include <glib.h>
#include <stdbool.h>

// An input's name is one of these letters, and then its absolute path or the variable's name.
typedef enum InputKind {
    INPUT_FILE = 'f',        // its contents and where its links lead; or a folder, or not there
    INPUT_LISTING = 'l',     // the names in a folder
    INPUT_PROGRAM = 'p',     // a file by its stamp alone
    INPUT_VARIABLE = 'v',    // of the environment
    INPUT_ENVIRONMENT = 'e', // all of them
} InputKind;

// NULL if no state would do: for a pipe, or a file that cannot be read just now.
char *input_state(const char *name);

// In microseconds, by the clock that stamps files.
gint64 input_clock(void);

// Whether it is a file that may have been written at that time or later.
bool input_changed_since(const char *name, gint64 time);
