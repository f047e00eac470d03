// The `devices:` of `karat.yaml`.
#pragma once

#include "model/program.h"
#include "offline_device/device.h"
#include "suite/yaml_file.h"

struct Config;

// An array that owns a suite's devices.
GPtrArray *config_devices_new(void);

// `root` is the suite's folder. `node` may be NULL.
void config_read_devices(GPtrArray *devices, const char *root, YamlFile *file,
                         const yaml_node_t *node);

// Makes the offline device into one of the suite's, or a built-in one. An unknown name is
// ERROR_INPUT.
bool config_apply_device(const struct Config *config, const char *name, Device *device,
                         GError **error);

// For a command line, where `name` may also be a profile's path. `config` may be NULL from here on.
bool config_apply_device_or_profile(const struct Config *config, const char *name, Device *device,
                                    GError **error);

// That device, with the types of the target that a program is for.
bool device_for_program(const struct Config *config, const char *name, const Program *program,
                        Device *device, GError **error);

// The built-in ones, then the suite's.
GPtrArray *config_device_names(const struct Config *config);
