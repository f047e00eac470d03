// The processors that an LLVM back end knows.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Visits their names in alphabetical order. For x86, only those that run 64-bit code.
void bridge_each_processor(const char *triple, void (*visit)(void *data, const char *name),
                           void *data);

// Whether two names are those of one chip.
bool bridge_is_same_amdgpu(const char *left, const char *right);

#ifdef __cplusplus
}
#endif
