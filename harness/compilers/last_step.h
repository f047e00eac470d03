// Takes a compiler's artifact on to a target that has a LastStep, such as PTX through ptxas.
#pragma once

#include "compilers/compilation.h"

// ERROR_MACHINE, with where to get it, if one of the step's programs is not on the PATH.
bool last_step_is_ready(const Target *target, GError **error);

// The release that a program of a step reports, such as "13.0.88"; NULL if it does not run.
char *last_step_version(const char *program);

// Puts the target's artifact in place of the compiler's. Returns false after adding a finding.
bool last_step_run(Compilation *compilation);
