// What an artifact says of one kernel. What its format cannot tell is UNKNOWN, never 0.
#pragma once

#include <glib.h>

#include "offline_device/types.h"

#define FIGURES(X)                                                                                 \
    X(INSTRUCTIONS, "instructions") /* with those of the functions that it calls */                \
    X(SHARED_BYTES, "shared_bytes")                                                                \
    X(VGPRS, "vgprs")                                                                              \
    X(SGPRS, "sgprs")                                                                              \
    X(SCRATCH, "scratch")                                                                          \
    X(SPILLS, "spills")                                                                            \
    X(REGISTERS, "registers")                                                                      \
    X(LOCAL_BYTES, "local_bytes")                                                                  \
    X(STACK, "stack")                                                                              \
    X(PUSH_CONSTANT_BYTES, "push_constant_bytes")                                                  \
    X(PARAM_BYTES, "param_bytes")                                                                  \
    X(LINE_COVERAGE, "line_coverage") /* per cent, rounded down */                                 \
    X(VARIABLE_COVERAGE, "variable_coverage")

typedef enum Figure {
#define X(id, name) FIGURE_##id,
    FIGURES(X)
#undef X
        FIGURE_TOTAL
} Figure;

// Indexed by Figure, and NULL-terminated.
extern const char *const figure_names[];

typedef enum ArgumentKind {
    ARGUMENT_UNKNOWN,        // such as a 64-bit PTX parameter, which may or may not be a pointer
    ARGUMENT_BUFFER,         // a global or constant pointer, a storage or uniform block
    ARGUMENT_IMAGE,          // an image, sampler or other opaque resource: it takes a binding
    ARGUMENT_SCALAR,         // passed by value, or a member of the push constants
    ARGUMENT_SHARED,         // a pointer to shared memory that the launch sizes
    ARGUMENT_SPECIALISATION, // a specialisation constant
    ARGUMENT_INPUT,          // of a stage; in Kernel.varyings
    ARGUMENT_OUTPUT,
} ArgumentKind;

typedef struct Argument {
    char *name; // "arg2" where the artifact has none
    ArgumentKind kind;
    ValueType type;    // of a buffer's elements
    uint32_t elements; // for a struct, bit (1 << Element) for each type in it; else 0
    char *type_name;   // for an image or a struct, its name; else NULL
    Access access;
    int64_t set;     // SPIR-V's descriptor set
    int64_t binding; // SPIR-V's binding; a specialisation constant's id; a varying's location
    DescriptorKind descriptor; // of a buffer or an image
    // The descriptors in an array of them, UNLIMITED if the pipeline sizes it; the locations that a
    // varying takes; else 1.
    int64_t count;
    int64_t offset; // where the artifact puts it, among the parameters or the push constants
    int64_t bytes;  // that it takes there; of a shader's buffer, without a runtime array
    bool is_unused; // a shader's resource that its code does not reach, so that none must be bound
    char *detail;   // a specialisation constant's value, a varying's component; or NULL
} Argument;

typedef struct Kernel {
    char *name;
    GPtrArray *arguments; // of Argument, in the order of the signature or of the bindings
    GPtrArray *imports;   // the functions that it calls and the artifact lacks, sorted
    int64_t cube_dim[3];  // if the kernel states it
    int64_t plane;        // if the artifact states it
    // UNLIMITED is unbounded, as scratch is where the stack is dynamic.
    int64_t figures[FIGURE_TOTAL];

    bool hides_arguments;    // the artifact does not list them, so none listed does not mean none
    bool has_real_registers; // FIGURE_REGISTERS counts those of the hardware, not virtual ones
    int64_t max_units;       // the largest cube that it is compiled for, if it states that bound
    const char *bound_name;  // static: the format's word for max_units, such as ".maxntid"
    Api api;                 // that would launch it
    int64_t max_param_bytes; // if its version of the format has a limit

    // The rest is SPIR-V's.
    const char *stage;      // static, as `stage:` has it; NULL for a kernel that is no shader
    bool lacks_cube;        // its stage has no workgroup
    int64_t cube_dim_id[3]; // of the specialisation constant that is that dimension
    uint32_t spirv_version; // 15 for 1.5, or 0
    GPtrArray *varyings;    // of Argument: the inputs and the outputs, by location
    GArray *shared_sizes;   // of int64_t: the bytes of each shared variable, if those add up
    // Each of strings. A capability that the headers lack is its number.
    GPtrArray *capabilities;
    GPtrArray *extensions;
    GPtrArray *features; // of Vulkan, where no capability stands for them: "scalarBlockLayout"
} Kernel;

// An array that owns its Kernels.
GPtrArray *kernels_new(void);
// Adds a kernel of which nothing else is known.
Kernel *kernels_add(GPtrArray *kernels, const char *name);
// The kernel of that name, or NULL.
Kernel *kernels_find(const GPtrArray *kernels, const char *name);
// Adds an argument of which nothing else is known. A NULL or empty name becomes "argN".
Argument *kernel_add_argument(Kernel *kernel, const char *name, ArgumentKind kind);
// The same for ARGUMENT_INPUT and ARGUMENT_OUTPUT.
Argument *kernel_add_varying(Kernel *kernel, const char *name, ArgumentKind kind);
