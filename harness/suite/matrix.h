// From a fixture's axes to its cases.
#pragma once

#include "suite/fixture.h"

// Fills in `cases`, or adds to `findings`.
void matrix_expand(Fixture *fixture);
