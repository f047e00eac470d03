// Comparing a case with its line of a digest.
#pragma once

#include "build/build.h"
#include "model/result.h"
#include "suite/fixture.h"

// As case_compare_goldens, for a sound build. The Difference's `actual` is the one line.
void digest_compare(const Case *test, Build *build, CaseResult *result);
