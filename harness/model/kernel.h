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
} ArgumentKind;

typedef struct Argument {
    char *name; // "arg2" where the artifact has none
    ArgumentKind kind;
    ValueType type;    // of a buffer's elements
    uint32_t elements; // for a struct, bit (1 << Element) for each type in it; else 0
    char *type_name;   // for an image or a struct, its name; else NULL
    Access access;
    int64_t set;     // SPIR-V's descriptor set
    int64_t binding; // SPIR-V's binding, or the id of a specialisation constant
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
} Kernel;

// An array that owns its Kernels.
GPtrArray *kernels_new(void);
// Adds a kernel of which nothing else is known.
Kernel *kernels_add(GPtrArray *kernels, const char *name);
// The kernel of that name, or NULL.
Kernel *kernels_find(const GPtrArray *kernels, const char *name);
// Adds an argument of which nothing else is known. A NULL or empty name becomes "argN".
Argument *kernel_add_argument(Kernel *kernel, const char *name, ArgumentKind kind);
