// The targets that karat compiles for. Each is one file here and one row of `targets`.
#pragma once

#include "offline_device/device.h"

typedef struct Target {
    const char *name;
    const char *default_arch;
    // Every arch that the back end knows, NULL-terminated. Never freed.
    const char *const *(*arches)(void);
    // The arch for a module with this triple and CPU (NULL if it names none), or NULL if the triple
    // is another target's.
    const char *(*arch_of_module)(const char *triple, const char *cpu);
    uint32_t (*default_plane)(const char *arch);
    // The plane sizes that the arch can run. Each is a power of two, so they are OR-ed together.
    uint32_t (*planes)(const char *arch);
    void (*register_types)(Device *device, const char *arch);
} Target;

extern const Target spirv_target, amdgpu_target, nvptx_target, cpu_target;

// NULL-terminated.
extern const Target *const targets[];
