// `sweep`: an axis over one macro. A case's values are one text, as its key has them:
// ".T=half.N=4".
#pragma once

#include "suite/scope.h"

typedef struct Sweeps Sweeps;

// Those of a fixture's layers, which it borrows.
Sweeps *sweeps_new(const GPtrArray *layers);
void sweeps_free(Sweeps *sweeps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweeps, sweeps_free)

// How many combinations there are of the values that any directive gives each macro.
uint64_t sweeps_count(const Sweeps *sweeps);

// Sets `axes->sweeps` to that combination, which lasts as long as the process.
void sweeps_choose(Sweeps *sweeps, uint64_t index, Axes *axes);

// Whether the directives that decide each macro at that point list the chosen values.
bool sweeps_allow(const Sweeps *sweeps, const Axes *axes);

// Whether a swept value is in the scope of a directive of another axis, or of `compiler`.
bool sweeps_steer_other_axes(const Sweeps *sweeps);
