// Which files come with a compiler or a library, and are not the user's.
#pragma once

#include <stdbool.h>

// Whether the path leads through a folder in which toolchains are installed. The way to `project`
// (or NULL) does not count. It looks at no file, so it is the same on every machine.
bool is_system_path(const char *path, const char *project);
