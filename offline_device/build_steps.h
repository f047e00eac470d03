// The steps of builder_build, for this folder alone.
#pragma once

#include "offline_device/builder.h"

// Adds a message under the kernel's name to the definition's `errors` or `warnings`.
void definition_log(const Definition *definition, GPtrArray *log, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Fills in `info` and each parameter's offsets.
void info_lay_out(Definition *definition);

// Logs each limit of the device that the kernel is past.
void refusals_collect(const Definition *definition, const Device *device);
