// A device that exists only as its properties. Nothing here is read from the host.
#pragma once

#include <jansson.h>

#include "offline_device/name_set.h"
#include "offline_device/types.h"

enum { DEVICE_TEXT_SIZE = 64 };

// Plain data: copy it freely. A figure may be UNKNOWN or UNLIMITED.
typedef struct Device {
    char name[DEVICE_TEXT_SIZE];
    char fingerprint[DEVICE_TEXT_SIZE];
    int64_t plane_size_min;
    int64_t plane_size_max;
    int64_t max_shared_memory_size;
    int64_t max_units_per_cube;
    int64_t max_cube_dim[3];
    int64_t max_cube_count[3];
    int64_t max_bindings;
    int64_t load_width;
    int64_t memory_alignment;
    int64_t max_page_size;
    int64_t max_vector_size;
    int64_t cube_mma_reserved_shared_memory;
    char timing_method[DEVICE_TEXT_SIZE];
    int64_t num_streaming_multiprocessors;
    int64_t num_tensor_cores;
    int64_t num_cpu_cores;
    int64_t cache_size;
    int64_t num_vector_registers;
    bool non_semantic_info;
    int64_t max_push_constant_size;
    int64_t max_uniform_buffer_size;
    int64_t max_descriptor_sets;
    int64_t max_uniform_buffers;
    int64_t max_samplers;
    int64_t max_sampled_images;
    int64_t max_storage_images;
    int64_t max_input_attachments;
    int64_t max_resources;
    int64_t max_vertex_inputs;
    int64_t max_varyings;
    int64_t max_fragment_outputs;
    int64_t max_units_per_mesh_cube;
    int64_t max_mesh_shared_memory_size;
    int64_t max_task_shared_memory_size;
    int64_t max_static_shared_memory_size;
    int64_t shared_variable_rounding;
    int64_t max_param_size;
    int64_t max_registers_per_cube;
    int64_t max_spirv_version;  // 15 for 1.5
    int64_t compute_capability; // 90 for NVIDIA's sm_90; UNKNOWN takes any processor's code
    NameSet capabilities;
    NameSet extensions;
    NameSet features;
    NameSet plane_stages;

    // The rest are no properties that can be set.
    Api api;                  // the only one that it has, or API_UNKNOWN
    uint32_t target_vulkan;   // the 2 of a target for Vulkan 1.2; 0 for any other target
    bool is_past_registry;    // it may have capabilities and extensions that the registry lacks
    bool has_own_plane_sizes; // from a profile
    uint32_t type_uses[ELEMENT_TOTAL]; // TypeUse bits
} Device;

// The offline device for that plane size, with an empty type table.
void device_init(Device *device, uint32_t plane);

// Adds TypeUse bits to an element type. `bool` never gets USE_BUFFER.
void device_register_type(Device *device, Element element, uint32_t uses);

// Sets a property from text, as `karat.yaml` has it: one value, or three for a dimension. The
// property `buffer_types` takes any number, and leaves USE_BUFFER on exactly those types. So does
// a NameSet, which is changed and not replaced if each name has a "+" or a "-" before it.
// Returns NULL, or what is wrong with the name or the values, to g_free.
char *device_set(Device *device, const char *property, const char *const *values);

// NULL if the device runs planes of that size; else why not, to g_free.
char *device_refuse_plane(const Device *device, int64_t plane);

// The same for code with that triple and processor, as a Program has them.
char *device_refuse_code(const Device *device, const char *triple, const char *cpu);

// Every property by its name, and `types`. UNKNOWN is null; UNLIMITED is the largest integer.
json_t *device_to_json(const Device *device);

// The same for people, one property a line, to g_free.
char *device_to_text(const Device *device);
