// What a compile depends on that passes through neither file_read nor process_run. Both functions
// note it for the recording that is on (base/inputs.h), or spoil that.
#pragma once

#include "build/build.h"
#include "suite/fixture.h"

void case_inputs_before(const Case *test);
void case_inputs_after(const Case *test, const Build *build);

// Whether any of the findings may be gone at the next try, with the same inputs.
bool findings_are_transient(const GPtrArray *findings);
