// Scopes: the tags in `//@[amdgpu,!O0]`, and which cases have them.
#pragma once

#include "suite/fixture.h"

bool scope_holds(const Directive *directive, const Case *test);

// The same, but a tool's version counts as right whatever it is: a directive for another toolchain
// is no mistake.
bool scope_could_hold(const Directive *directive, const Case *test);

// Adds a CHECK_DIRECTIVE error for each unknown tag, device or compiler in `directives`. `layers`
// are the arrays of Directive that declare the variants.
void scope_check_words(const Config *config, const GPtrArray *layers, const GPtrArray *directives,
                       GPtrArray *findings);
