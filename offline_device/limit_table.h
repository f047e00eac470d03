// The properties that are limits, with each API's own name for them.
#pragma once

#include "offline_device/device.h"

typedef enum Limit {
    LIMIT_SHARED,
    LIMIT_STATIC_SHARED,
    LIMIT_MESH_SHARED,
    LIMIT_TASK_SHARED,
    LIMIT_UNITS,
    LIMIT_MESH_UNITS,
    LIMIT_CUBE_DIM,
    LIMIT_CUBE_COUNT,
    LIMIT_BINDINGS,
    LIMIT_UNIFORM_BUFFERS,
    LIMIT_SAMPLERS,
    LIMIT_SAMPLED_IMAGES,
    LIMIT_STORAGE_IMAGES,
    LIMIT_INPUT_ATTACHMENTS,
    LIMIT_RESOURCES,
    LIMIT_DESCRIPTOR_SETS,
    LIMIT_STORAGE_BUFFER_SIZE,
    LIMIT_UNIFORM_BUFFER_SIZE,
    LIMIT_PUSH_CONSTANTS,
    LIMIT_VERTEX_INPUTS,
    LIMIT_VARYINGS,
    LIMIT_FRAGMENT_OUTPUTS,
    LIMIT_PARAMETERS,
    LIMIT_REGISTERS,
    LIMIT_TOTAL,
} Limit;

typedef struct LimitRow {
    const char *property;
    size_t offset; // in Device
    size_t axes;
    int64_t vulkan_minimum[3];    // 0 if it is not simply Vulkan's limit of that name
    const char *names[API_TOTAL]; // NULL where an API has no such limit
} LimitRow;

extern const LimitRow limit_rows[LIMIT_TOTAL];

static inline int64_t *limit_field(const Device *device, Limit limit) {
    return (int64_t *)((const char *)device + limit_rows[limit].offset);
}
