// The scopes and variables of a module's debug info. The module describes a function once; the
// program has a copy of its blocks and variables for each call of it that was inlined.
#pragma once

#include "formats/spirv/debug.h"
#include "formats/spirv/debug_types.h"

typedef struct SpirvScopes SpirvScopes;

// Borrows all. `debug` has taken the records before the first function.
SpirvScopes *spirv_scopes_new(const SpirvModule *module, const SpirvDebugReader *debug,
                              const SpirvTypes *types, Program *program);
void spirv_scopes_free(SpirvScopes *scopes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpirvScopes, spirv_scopes_free)

// The scope that a DebugScope starts, or NULL.
const Scope *spirv_scopes_enter(SpirvScopes *scopes, const SpirvRecord *debug_scope);

// The variable that `described` stands for under a DebugScope, which may be NULL. One of another
// function is marked as stray. NULL if it is no variable, or there is no telling which copy it is.
Variable *spirv_scopes_variable(SpirvScopes *scopes, const SpirvRecord *described,
                                const SpirvRecord *debug_scope);
