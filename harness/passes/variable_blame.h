// Follows the variables of one name through a compile, to name the pass that took each one's last
// location.
#pragma once

#include "compilers/observer.h"

typedef struct VariableBlame VariableBlame;

// It borrows the name.
VariableBlame *variable_blame_new(const char *name);
void variable_blame_free(VariableBlame *blame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VariableBlame, variable_blame_free)
const Observer *variable_blame_observer(VariableBlame *blame);

// One variable of the source, with all its inlined copies.
typedef struct FollowedVariable {
    char *function; // or NULL
    char *path;     // of its declaration, or NULL
    uint32_t line;
    GHashTable *holders; // the symbols of the functions in which it has a location
    char *location;      // the last that it had; NULL if it never had one
    const char *pass;    // that last left it with none; interned
    Stage stage;
    uint32_t lost_at; // that pass's number, as dumps count
} FollowedVariable;

// The FollowedVariables, in the order in which they were first seen.
const GPtrArray *variable_blame_all(const VariableBlame *blame);

// Whether a program's variable of the name is that one.
bool followed_variable_is(const FollowedVariable *followed, const Variable *variable);
