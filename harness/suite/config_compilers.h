// The `compilers:` of `karat.yaml`.
#pragma once

#include "suite/yaml_file.h"

// An array that owns its ExternalCompilers. `node` may be NULL.
GPtrArray *config_read_compilers(YamlFile *file, const yaml_node_t *node);
