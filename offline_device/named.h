// The built-in devices.
#pragma once

#include "offline_device/device.h"

// NULL-terminated. The first is "offline".
extern const char *const builtin_device_names[];

// Makes the offline device, which may have a target's types, into the one at that index.
void device_apply_builtin(Device *device, size_t index);
