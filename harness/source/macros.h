// The macros at some point of a source, as far as they can be known with no compiler.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Macros Macros;

// `defines` are NAME or NAME=VALUE, or NULL. If they are `complete`, any other name is undefined;
// else it is unknown, since a compiler, its flags or an include may have defined it.
Macros *macros_new(const GPtrArray *defines, bool complete);
void macros_free(Macros *macros);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Macros, macros_free)

// Each takes what follows the directive's word. With `certain` false, the macro becomes unknown.
void macros_define(Macros *macros, const char *definition, bool certain);
void macros_undefine(Macros *macros, const char *name, bool certain);

// The text with its macros and each `defined` replaced. What is unknown becomes UNKNOWN_SIGN.
char *macros_expand(const Macros *macros, const char *text);

#define UNKNOWN_SIGN "@"
