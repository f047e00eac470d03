// The part of a program's code that decides what it does.
#pragma once

#include "model/program.h"

// program_code without what debug info may keep alive or put in another order to no effect: a
// SPIR-V function's variables, and the constants and types that nothing uses.
char *running_code(const Program *program);
