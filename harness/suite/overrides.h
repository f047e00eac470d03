// The `defaults` and `overrides` of a suite, and which of them hold for a fixture.
#pragma once

#include "directive/directive.h"

// Directives for the fixtures whose names match. `defaults` is one whose pattern is "*".
typedef struct Override {
    char *pattern;
    uint32_t line;
    guint index; // a later one wins
    GPtrArray *directives;
} Override;

typedef struct Overrides {
    GPtrArray *all;         // of Override
    GHashTable *by_literal; // a text that each name which matches has -> array of Override
    uint64_t lengths;       // a bit for the length of each such text
} Overrides;

Overrides *overrides_new(void);
void overrides_free(Overrides *overrides);

// Adds one with no directives.
Override *overrides_add(Overrides *overrides, const char *pattern, uint32_t line);

// Those that match either name, in order. `other_name` may be NULL.
GPtrArray *overrides_matching(const Overrides *overrides, const char *name, const char *other_name);
