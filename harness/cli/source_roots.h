// What `lines` and `verify` share: an artifact has no suite to say where its sources are.
#pragma once

#include "source/locator.h"

// The `--source-root` option, which fills a GStrv.
#define SOURCE_ROOT_OPTION(roots)                                                                  \
    {"source-root",                                                                                \
     0,                                                                                            \
     0,                                                                                            \
     G_OPTION_ARG_FILENAME_ARRAY,                                                                  \
     roots,                                                                                        \
     "Look for the sources in DIR first; may be repeated",                                         \
     "DIR"}

// Each of `roots`, which may be NULL, must be a folder.
bool source_roots_check(char *const *roots, GError **error);

// Looks in `roots`, then beside the artifact, then in the working directory.
Locator *source_roots_locator(char *const *roots, const char *artifact);

// The path from the working directory if it is under it, else the path itself. Part of `path`.
const char *path_shown(const char *path);

// Prints text that came from an artifact or a source to standard output, safe for a terminal.
void print_safely(const char *text);
