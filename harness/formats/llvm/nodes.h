// The metadata of a printed module, as `code` shows it. A short node that refers to no other stands
// in place. The others are named after the attachment that first leads to them ("!tbaa2"), and
// counted within each function. Debug info is left out.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Nodes Nodes;

// Borrows the module's lines.
Nodes *nodes_new(const GPtrArray *lines);
void nodes_free(Nodes *nodes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Nodes, nodes_free)

// Appends the node whose number starts at `number`, or its name. False, with nothing appended, if
// it is only debug info. `kind` need not end after `length`.
bool nodes_append(Nodes *nodes, GString *out, const char *number, const char *kind, size_t length);

// Appends a list such as "!{!1, !2}".
void nodes_append_list(Nodes *nodes, GString *out, const char *list, const char *kind);

// Appends each node that was named since the last call, after `separator`, and forgets the names.
void nodes_append_named(Nodes *nodes, GString *out, const char *separator);
