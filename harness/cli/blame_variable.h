// `karat blame --variable`.
#pragma once

#include "build/build.h"

// Compiles the case, and says what became of each variable of that name.
Build *blame_variable(const Settings *settings, const char *name, GString *out);
