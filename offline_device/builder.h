// Builds a kernel's definition as a runtime would before a launch, and refuses what the device
// could not run. No compiler is behind it: the caller says what the kernel takes.
#pragma once

#include <glib.h>

#include "offline_device/limit_table.h"

typedef enum ParameterKind {
    PARAMETER_UNKNOWN, // it may or may not take a binding, so what depends on that is UNKNOWN
    PARAMETER_BUFFER,
    PARAMETER_TENSOR,
    PARAMETER_TENSOR_MAP,
    PARAMETER_IMAGE, // any opaque resource: it takes a binding and has no metadata
    PARAMETER_SCALAR,
    PARAMETER_INPLACE, // an output in the memory of an input: it takes no binding
} ParameterKind;

// Indexed by ParameterKind, and NULL-terminated.
extern const char *const parameter_kind_names[];

typedef struct Parameter {
    const char *name;
    ParameterKind kind;
    ValueType type;
    uint32_t elements; // for a struct, bit (1 << Element) for each type in it; else 0
    Access access;
    const char *input; // for PARAMETER_INPLACE, the name of a buffer or tensor added before it

    // Of a binding. Two with one set and binding are aliases, and count once.
    DescriptorKind descriptor;
    int64_t count;  // of an array of descriptors, UNLIMITED if the pipeline sizes it; 0 means 1
    bool has_place; // whether the next two are stated
    int64_t set;
    int64_t binding;
    int64_t bytes;  // that a buffer has at the least
    bool is_unused; // so it need not be bound
    bool is_stated; // a scalar whose place the artifact states, so it is not in the info block

    // The builder fills in the rest. Each may be UNKNOWN.
    // Bindings count from 0, and so do the scalars of each type. An in-place output has its
    // input's id.
    int64_t id;
    int64_t offset;       // in the info block, of a scalar's value or of a buffer's length
    int64_t shape_offset; // of the word that says where a tensor's shape is
    int64_t stride_offset;
} Parameter;

// In bytes. Each is UNKNOWN if a parameter's kind or a scalar's size is.
typedef struct InfoLayout {
    int64_t static_meta_offset;
    int64_t dynamic_meta_offset; // also the size of all that comes before
    bool has_dynamic_meta;
} InfoLayout;

// A figure that is UNKNOWN is not checked.
typedef struct Launch {
    int64_t cube_dim[3];
    int64_t plane;
    int64_t shared_bytes;
    uint32_t address_bits; // 32 or 64
} Launch;

// Cubes of 64 by 1 by 1, any plane, no shared memory and 32-bit addresses.
extern const Launch default_launch;

// What the compiled kernel asks of a device. It borrows all. What is 0 or NULL is not checked.
typedef struct Needs {
    Api api;
    const char *stage;
    bool hides_parameters; // it has some that were not added
    int64_t max_units;     // the largest cube that it is compiled for
    const char *bound_name;
    int64_t registers; // of the hardware, for each unit
    int64_t param_bytes;
    int64_t max_param_bytes; // of its own format
    int64_t push_constant_bytes;
    int64_t input_locations; // one more than the last
    int64_t output_locations;
    int64_t spirv_version;
    const GPtrArray *capabilities; // each of strings
    const GPtrArray *extensions;
    const GPtrArray *features;
} Needs;

typedef struct Definition {
    char *name;
    Launch launch;
    int64_t units; // in a cube; UNLIMITED if there are too many to count
    // How many descriptors count against each limit from LIMIT_BINDINGS, the storage buffers, to
    // LIMIT_DESCRIPTOR_SETS. UNKNOWN if a parameter's kind is; UNLIMITED if the pipeline decides.
    int64_t descriptors[LIMIT_TOTAL];
    int64_t bindings;   // the first of those
    GArray *parameters; // of Parameter, in the order they were added
    InfoLayout info;
    // Of strings, each of which starts "kernel 'NAME': ". With any error it cannot be launched.
    GPtrArray *errors;
    GPtrArray *warnings;
    GPtrArray *doubts; // what there is no telling that the device has
    GStringChunk *strings;
} Definition;

typedef struct Builder Builder;

// Copies the device. With NULL for it, no limit and no type is checked.
Builder *builder_new(const char *kernel, const Device *device);

// Copies the parameter and returns its id. A fault is kept for the definition's errors.
int64_t builder_add(Builder *builder, Parameter parameter);

// Borrows what `needs` points to, until the builder ends.
void builder_set_needs(Builder *builder, const Needs *needs);

// Ends the builder. Never fails: the definition has every error, not only the first.
Definition *builder_build(Builder *builder, const Launch *launch);

// For a builder that is never built.
void builder_free(Builder *builder);

void definition_free(Definition *definition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Definition, definition_free)

static inline Parameter *definition_parameter(const Definition *definition, size_t index) {
    return &g_array_index(definition->parameters, Parameter, index);
}

// A buffer, a tensor or a tensor map: what has a length in the info block.
static inline bool parameter_has_length(const Parameter *parameter) {
    return parameter->kind == PARAMETER_BUFFER || parameter->kind == PARAMETER_TENSOR ||
           parameter->kind == PARAMETER_TENSOR_MAP;
}

static inline bool parameter_takes_binding(const Parameter *parameter) {
    return parameter_has_length(parameter) || parameter->kind == PARAMETER_IMAGE;
}
