// What the Vulkan registry says a device must have to take a SPIR-V capability or extension. The
// table is cut from vk.xml when karat is built.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// One way to have it. Each part is NULL, or must hold.
typedef struct Enabler {
    const char *version;   // "VK_VERSION_1_1"
    const char *extension; // "VK_KHR_16bit_storage"
    const char *member;    // a feature or a property: "shaderFloat64"
    const char *value;     // a bit that the member has; NULL if it must be true
    const char *needs;     // versions and extensions between commas, of which one must be there
} Enabler;

typedef struct Requirement {
    const char *name; // an extension, or a capability as registry_capability_name has it
    bool is_extension;
    GArray *enablers; // of Enabler; any one will do
} Requirement;

// Of Requirement. Nothing here is ever freed.
const GPtrArray *registry_requirements(void);
// NULL if the registry does not have it.
const Requirement *registry_find(const char *name);
// The 239 of Vulkan 1.3.239.
uint32_t registry_patch_version(void);

// A capability may have several names, of which this is the first; with none it is the number.
const char *registry_capability_name(uint32_t number);
// The same from any of its names, in any letter case, or from its number. Else NULL.
const char *registry_capability_named(const char *word);
// NULL-terminated.
const char *const *registry_capability_names(void);
