// What the readers need of LLVM, beyond DWARF, that its C API lacks.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Calls `work`, and returns false if it crashed: LLVM trusts its input. What it held is then lost.
bool bridge_survive(void (*work)(void *data), void *data);

// Whether LLVM's parsers leave faulty debug info in a module. Left alone, they drop it, and end
// the process on any other fault. Returns the old setting.
bool bridge_keep_faulty_debug_info(bool keep);

// A mangled function's name without its parameters, to be freed with free(); NULL if it is not one.
// `qualified` keeps the namespaces and template arguments.
char *bridge_demangle(const char *symbol, bool qualified);

#ifdef __cplusplus
}
#endif
