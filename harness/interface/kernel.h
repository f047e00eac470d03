// What the files behind interface.h share.
#pragma once

#include "directive/budget.h"
#include "interface/interface.h"
#include "offline_device/builder.h"

typedef struct InterfaceKernel {
    const Kernel *reflected;
    const Kernel *emitted; // what the artifact says: `reflected`, unless that is from LLVM IR
    Definition *definition;
    GPtrArray *arguments;                 // the Argument behind each of the definition's parameters
    int64_t plane;                        // if the kernel or its artifact states it
    int64_t figures[BUDGET_FIGURE_TOTAL]; // the last is the definition's bindings
} InterfaceKernel;

struct Interface {
    const Settings *settings;
    GPtrArray *reflected; // of Kernel
    GPtrArray *emitted;   // of Kernel, or NULL
    GPtrArray *kernels;   // of InterfaceKernel
};

// Builds the definition, again if there is one. It reads only the launch, the binds and the device.
void interface_kernel_build(InterfaceKernel *kernel, const Settings *settings);

// The plane size that the kernel runs with.
int64_t interface_kernel_plane(const InterfaceKernel *kernel, const Settings *settings);

// The argument as the artifact has it, with its offset; or NULL.
const Argument *interface_emitted_argument(const InterfaceKernel *kernel, guint index);

// The `bind` that holds for the kernel's argument at `index`, or NULL.
const Bind *binds_find(const GArray *binds, const Kernel *kernel, guint index);

// The argument that a `bind` means by `name`, or NULL. "argN" is the one at N, whatever its name.
const Argument *binds_argument(const Kernel *kernel, const char *name);

// Adds a CHECK_DIRECTIVE error for each `bind` that holds for no argument of any kernel.
void binds_check(const GArray *binds, const GPtrArray *kernels, GPtrArray *findings);

// "f32", "f32x4", a struct's or an image's name, or "unknown".
char *argument_type_text(const Argument *argument);
