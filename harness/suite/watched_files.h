// The files that could change a case's result, besides its goldens.
#pragma once

#include "suite/fixture.h"

// Absolute paths: the fixture, what the compile `read` (which may be NULL), the compiler's own
// files, and each place where an include or import is looked for, whether or not a file is there.
// So a new header that shadows another is among them, as are the headers of a compiler that lists
// none.
GPtrArray *watched_files(const Case *test, const GPtrArray *read);
