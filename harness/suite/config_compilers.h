// The `compilers:` of `karat.yaml`.
#pragma once

#include "suite/yaml_file.h"

// An array that owns its ExternalCompilers. `node` may be NULL.
GPtrArray *config_read_compilers(YamlFile *file, const yaml_node_t *node);

// A list such as [cu, .cuh, "*.hip"], as a strings_new array of bare extensions.
GPtrArray *config_read_extensions(YamlFile *file, const yaml_node_t *node);
