// Finds the names that karat gave out in a `code` or `ir` text, and what each line is without them.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct CodeName {
    const char *text; // "%load2"; a label is "BB2", also where it is written "%BB2"
    size_t stem_length;
    guint function;    // its number in the text
    bool is_given;     // a line defines it as karat would have named it
    guint definition;  // that line
    guint first_use;   // the first other line that has it, or `definition`
    const char *fixed; // for the caller: the name that it has in the end, or NULL
} CodeName;

typedef struct Mention {
    const char *start;
    CodeName *name;
} Mention;

typedef struct CodeLine {
    const char *start;
    const char *end; // after its newline
    guint first_mention;
    guint end_mention;
    guint64 shape; // a hash of the line with only the stems of its given names
} CodeLine;

typedef struct CodeNames {
    GArray *lines;      // of CodeLine
    GArray *mentions;   // of Mention: of given names only, in the order of the text
    GPtrArray *names;   // of CodeName: also those that only look like given ones
    GHashTable *shared; // the texts of the preamble's values, which every function can name
    GStringChunk *strings;
} CodeNames;

// Borrows the text.
CodeNames *code_names_new(const char *text);
void code_names_free(CodeNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CodeNames, code_names_free)

static inline guint64 hash_mix(guint64 hash, guint64 value) {
    hash = (hash ^ value) * 0x100000001b3U;
    return hash ^ hash >> 29;
}

guint64 hash_text(guint64 hash, const char *start, const char *end);
