// The three kinds of error. Library code returns them; only commands turn them into exit codes.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum ErrorKind {
    ERROR_INPUT,   // the user's file or arguments
    ERROR_MACHINE, // a tool is missing, the disk is full
    ERROR_BUG,     // karat's own fault
} ErrorKind;

#define HARNESS_ERROR (g_quark_from_static_string("karat"))

// Sets `error` and returns false, for `return error_set(error, ...)`.
bool error_set(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Errors from other domains (GLib's file and option errors) count as bad input.
ErrorKind error_kind(const GError *error);
