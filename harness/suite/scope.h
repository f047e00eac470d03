// Scopes: the tags in `//@[amdgpu,!O0]`, and which cases have them. `layers` are the arrays of
// Directive that hold for a fixture, which declare its variants.
#pragma once

#include "directive/directive.h"

// One point of a fixture's matrix.
typedef struct Axes {
    const char *variant; // "" if there are none
    const char *sweeps;  // ".T=half.N=4", or ""; interned
    const Target *target;
    const char *arch;
    uint32_t plane;
    uint32_t opt;
    DebugLevel debug;
} Axes;

bool scope_holds(const Directive *directive, const Axes *axes, const GPtrArray *layers);

// The same, but a tool's version counts as right whatever it is: a directive for another toolchain
// is no mistake.
bool scope_could_hold(const Directive *directive, const Axes *axes, const GPtrArray *layers);

// Adds "T=half" for each swept macro to a strings_new array.
void axes_add_swept(const Axes *axes, GPtrArray *defines);

// ERROR_INPUT for an unknown tag, and for a variant that has a tag's name.
bool scope_check_tags(const Directive *directive, const GPtrArray *layers, GError **error);

// The directive that decides an axis or a setting at that point, or NULL. A later layer wins;
// within one the longer scope, then the later line. `axes` may be NULL for a directive that takes
// no scope.
const Directive *scope_decide(const GPtrArray *layers, const Axes *axes, DirectiveId id);
