// What each name in PTX stands for. Braces open a scope, as in C, and inline assembly uses that to
// declare the same register or label many times in one function.
#pragma once

#include "formats/ptx/reader.h"

typedef enum BindingKind {
    BINDING_REGISTER,
    BINDING_LABEL,
    BINDING_OTHER,
} BindingKind;

typedef struct Binding {
    BindingKind kind;
    const char *name;
    Symbol *symbol;   // of a function, a module's variable or shared memory; else NULL
    const char *type; // a register's, with its lanes: ".v2 .f32"
    int64_t bits;     // a register's
    bool is_numbered; // one of a family such as "%r<7>"
    bool is_used;
    bool shows_type;   // this and the next are for the caller
    const char *shown; // its name in `code`, if that is another

    int64_t family;
    GHashTable *members;
    guint order;
    struct Binding *hidden;
} Binding;

typedef struct Names Names;

Names *names_new(PtxReader *reader);
void names_free(Names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

void names_open_scope(Names *names);
void names_close_scope(Names *names);
// Frees the bindings of the scopes that were closed, which last until then.
void names_forget_closed(Names *names);

Symbol *names_declare_function(Names *names, const char *name, size_t length);
Binding *names_declare_label(Names *names, const char *name);
// Declares the variables that `text`, a part of `statement`, starts with. Their memory counts for
// `owner`, which is NULL outside functions. Returns what follows, or NULL if it is no declaration.
const char *names_declare(Names *names, const Statement *statement, const char *text,
                          Symbol *owner);

// NULL if nothing declares it.
Binding *names_find(Names *names, const char *name, size_t length);
// Notes that an instruction of `user` names it.
void names_use(Binding *binding, Symbol *user);
