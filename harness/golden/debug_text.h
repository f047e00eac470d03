// The `debug` golden: what a debugger would show beside lines, with no line or column number in it.
#pragma once

#include "source/locator.h"

// `root` is the folder from which paths are given.
char *debug_text(const Program *program, Locator *locator, const char *root);
