// The `compilers` and `validators` of `karat.yaml`.
#pragma once

#include "compilers/external/external.h"
#include "suite/yaml_file.h"

// An array that owns its ExternalCompilers.
GPtrArray *config_compilers_new(void);
// `presets` are those that an entry may start from, or NULL.
void config_read_compilers(GPtrArray *compilers, const GPtrArray *presets, YamlFile *file,
                           const yaml_node_t *node);
void config_read_validators(GPtrArray *validators, YamlFile *file, const yaml_node_t *node);

// A list of extensions, each with or without "*." or "." before it.
GPtrArray *config_read_extensions(YamlFile *file, const yaml_node_t *node);
