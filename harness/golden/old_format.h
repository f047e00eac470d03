// Goldens that an earlier format wrote.
#pragma once

#include "build/build.h"
#include "model/result.h"
#include "suite/fixture.h"

// For a case that differs from goldens of an earlier format: marks the differences `only_format` if
// it still has the instructions of its old golden. Else adds the first that changed to the finding.
void old_format_judge(const Case *test, Build *build, CaseResult *result);
