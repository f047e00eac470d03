// What the readers of each kind's diff share.
#pragma once

#include "report/edits.h"

typedef struct EditFinder {
    GArray *edits;
    GHashTable *texts;
    const Difference *difference;
    // Of the whole case. Each explains some changes in the other kinds.
    bool code_changed;
    bool lines_changed;
    bool debug_changed;
} EditFinder;

// Adds "KIND: " and the two texts as an Edit, unless the case has it. `second` may be NULL.
void edit_add(EditFinder *finder, const char *hunk, const char *first, const char *second);

void edits_find_in_lines(EditFinder *finder);
void edits_find_in_debug(EditFinder *finder);

// How often something stands on each side of a diff.
typedef struct Tally {
    char *key;
    const char *hunk;
    int removed;
    int added;
    bool explained;
} Tally;

typedef struct Tallies {
    GPtrArray *in_order;
    GHashTable *by_key;
} Tallies;

Tallies tallies_new(void);
void tallies_clear(Tallies *tallies);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tallies, tallies_clear)

// Makes it if the key is new.
Tally *tally_of(Tallies *tallies, const char *key, const char *hunk);

typedef struct DiffLine {
    const char *rest;
    const char *hunk;
    char marker;
    char *text;
} DiffLine;

// Start with `rest` at the diff. The last call frees the text.
bool diff_line_next(DiffLine *line);
