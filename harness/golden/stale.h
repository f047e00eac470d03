// Goldens that no case owns.
#pragma once

#include "model/result.h"
#include "suite/plan.h"

// Adds a failed CaseResult for each one that the selection takes. Its id is the golden's path from
// the suite's folder. A fixture that cannot be read keeps all its goldens.
void stale_find(const Plan *plan, Selection *selection, GPtrArray *results);

// The paths of the files under the golden folder, from that folder. Follows no link, and with
// a selection enters only the folders that it may take.
GPtrArray *golden_folder_files(const Config *config, const Selection *selection);
