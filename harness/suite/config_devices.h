// The `devices:` of `karat.yaml`.
#pragma once

#include "offline_device/device.h"
#include "suite/yaml_file.h"

struct Config;

// An array that owns a suite's devices.
GPtrArray *config_devices_new(void);

// `root` is the suite's folder. `node` may be NULL.
void config_read_devices(GPtrArray *devices, const char *root, YamlFile *file,
                         const yaml_node_t *node);

// Applies a named device's overrides. "offline" has none. An unknown name is ERROR_INPUT.
bool config_apply_device(const struct Config *config, const char *name, Device *device,
                         GError **error);
