// Reflected kernels, put through the offline device's kernel builder.
#pragma once

#include "directive/settings.h"
#include "model/finding.h"

typedef struct Interface Interface;

// Adds a CHECK_DEVICE error if the device or the target cannot run the case's plane size. It needs
// no compile. Returns whether they can.
bool interface_check_plane(const Settings *settings, GPtrArray *findings);

// Builds each kernel's definition. Adds a CHECK_DEVICE error for each refusal, and a
// CHECK_DIRECTIVE error for a `bind` that fits no kernel. Keeps a reference to `kernels`, and
// borrows `settings`.
Interface *interface_new(GPtrArray *kernels, const Settings *settings, GPtrArray *findings);
void interface_free(Interface *interface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interface, interface_free)

// For an interface built from LLVM IR: takes the figures and imports from the kernels of the
// artifact that the back end made of it, and refuses what only they show. Keeps a reference to
// them.
void interface_complete(Interface *interface, GPtrArray *kernels, GPtrArray *findings);

// For an artifact with no case: adds a CHECK_DEVICE error at `path` for each refusal, and a warning
// where there is no telling. A cube that a kernel does not state is not judged.
void interface_judge(const GPtrArray *kernels, const Device *device, const char *path,
                     GPtrArray *findings);

// The `interface` golden.
char *interface_text(const Interface *interface);
// The `kernels` array of a case's JSON.
json_t *interface_json(const Interface *interface);

// [{"kernel", "figure", "before", "after"}] for each figure that differs between two goldens.
json_t *interface_moved_figures(const char *before, const char *after);

// Adds a CHECK_BUDGET error for each kernel over the budget, and a CHECK_DIRECTIVE error for a
// figure that the target lacks. `terms` are BudgetTerms.
void interface_check_budget(const Interface *interface, const GArray *terms, Origin origin,
                            GPtrArray *findings);
