// The rule `unstable`.
#pragma once

#include "build/build.h"
#include "suite/fixture.h"

// Has this program compile the case again, that many times, and adds a finding if an output
// differs. Each is a new process, not a fork, so that its addresses differ too.
void unstable_check(const Case *test, Build *build, uint32_t times);
