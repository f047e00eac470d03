// Comparing a case's outputs with its goldens.
#pragma once

#include "build/build.h"
#include "model/result.h"
#include "suite/fixture.h"

// Adds a finding to the build, and a Difference to the result, for each golden that is missing or
// differs. A build that failed or is invalid has no outputs worth a golden, and is not compared.
void case_compare_goldens(const Case *test, Build *build, CaseResult *result);
