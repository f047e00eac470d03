// The properties of a device that are lists of names.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

// Names, each between spaces, in a string that is never freed. NULL has every name.
typedef const char *NameSet;

// Vulkan's features and properties that a shader can need beside its capabilities. NULL-terminated.
extern const char *const vulkan_feature_names[];

// Sorts the strings.
NameSet name_set_of(GPtrArray *names);
bool name_set_has(NameSet set, const char *name);
// An array, or null.
json_t *name_set_to_json(NameSet set);

// Adds the names that a word stands for in that property. Returns NULL, or why there are none.
char *name_set_resolve(const char *property, const char *word, GPtrArray *names);

// As device_set does, for the property of that name.
char *name_set_change(NameSet *set, const char *property, const char *const *values);
