// What a command will work on: the selected cases, and the fixtures that are at fault.
#pragma once

#include "suite/discovery.h"
#include "suite/fixture.h"
#include "suite/selection.h"

// It keeps no source's text: a worker reads the fixture again.
typedef struct Plan {
    const Config *config;
    GHashTable *fixtures; // name -> Fixture, for those that the selection could match
    GPtrArray *cases;     // of Case, in the order of their fixtures' names
    GPtrArray *broken;    // of Fixture: selected, and with findings in place of cases
    GPtrArray *warnings;  // messages about the suite as a whole
} Plan;

// Fails if the fixtures folder cannot be read, or `karat.yaml` has a directive that would never
// take effect. The selection may turn out empty.
Plan *plan_new(const Config *config, Selection *selection, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
