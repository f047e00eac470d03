// A YAML document whose faults are reported with their lines. Only the first fault is kept, so a
// caller may read on and ask `error` at the end.
#pragma once

#include <stdint.h>
#include <yaml.h>

#include "base/error.h"

typedef struct YamlFile {
    yaml_document_t document;
    char *name; // for messages
    GError *error;
} YamlFile;

typedef struct YamlEntry {
    const char *key;
    const yaml_node_t *key_node;
    const yaml_node_t *value;
} YamlEntry;

// Returns the root, or NULL for an empty file or a fault. Call yaml_file_close either way.
const yaml_node_t *yaml_file_open(YamlFile *file, const char *path);
const yaml_node_t *yaml_file_open_text(YamlFile *file, const char *name, const char *raw);
// Returns whether there was no fault.
bool yaml_file_close(YamlFile *file, GError **error);

uint32_t yaml_file_line(const yaml_node_t *node);
void yaml_file_fail(YamlFile *file, const yaml_node_t *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// A node that is NULL, or was left empty, gives NULL or an empty array and is no fault.
const char *yaml_file_text(YamlFile *file, const yaml_node_t *node);
// The nodes of a list. Anything else is a list of one.
GPtrArray *yaml_file_items(YamlFile *file, const yaml_node_t *node);
// The same as a strings_new array.
GPtrArray *yaml_file_texts(YamlFile *file, const yaml_node_t *node);
// A mapping's YamlEntry array, with what `<<` merges in. A key that stands twice, in any letter
// case, is a fault.
GArray *yaml_file_entries(YamlFile *file, const yaml_node_t *node);
// Sets values[i] to the node under keys[i], or NULL. Any other key is a fault.
void yaml_file_fields(YamlFile *file, const yaml_node_t *node, const char *const *keys,
                      const yaml_node_t **values);
