// The parts of the DWARF reader.
#pragma once

#include "formats/dwarf/dwarf.h"
#include "formats/dwarf/entries.h"

// A function, or one inlined copy of it.
typedef struct Call {
    const char *function;
    const Frame *caller;
    const void *origin; // the same for each copy of one function
    bool may_be_wrapper;
} Call;

// What the DWARF says of the site with the same index.
typedef struct SiteFacts {
    Position place;
    const Call *call;
    bool in_prologue;
} SiteFacts;

// Sites from `first` up to `end`, all of one function.
typedef struct Span {
    guint first;
    guint end;
} Span;

typedef struct DwarfReader {
    const DwarfInput *input;
    Program *program;
    Dwarf *dwarf;
    SiteFacts *facts;
    GPtrArray *calls;       // owns every Call
    GHashTable *unit_files; // from a unit to its ProgramFiles, by index
    GHashTable *with_lines; // the set of units whose line table has an instruction
    GHashTable *types;      // from an entry to its Type
    GHashTable *others;     // the set of Program.debug.others
    bool has_inlined_call;
} DwarfReader;

// dwarf.c
static inline const DwarfSite *dwarf_site(const DwarfReader *reader, guint index) {
    return &g_array_index(reader->input->sites, DwarfSite, index);
}
uint64_t dwarf_address(const DwarfReader *reader, uint64_t section, uint64_t offset);
bool dwarf_is_dropped(const DwarfReader *reader, uint64_t address);
// The index of the first site at or after the address.
guint dwarf_first_site(const DwarfReader *reader, uint64_t address);
// Where the entry is declared, and where an inlined one is called.
Position dwarf_declared_at(const DwarfReader *reader, Die die);
Position dwarf_called_at(const DwarfReader *reader, Die die);
void dwarf_fault(const DwarfReader *reader, const char *message);

// lines.c: gives the sites their places and marks. Returns the unit's files by index.
GPtrArray *dwarf_read_lines(DwarfReader *reader, Die unit);

// declarations.c: returns whether the unit has more than line tables.
bool dwarf_read_declarations(DwarfReader *reader, Die unit);

// scopes.c: gives the sites their calls, and reads the scopes and variables if they are wanted.
void dwarf_read_scopes(DwarfReader *reader, Die unit);

// locations.c: adds the ranges of a variable, within the sorted spans of its scope. With no spans
// it is in the unit.
void dwarf_read_locations(DwarfReader *reader, Die die, Variable *variable, const GArray *spans);

// expressions.c
typedef struct Expression {
    const DwarfOperation *operations;
    size_t count;
    const Function *function; // in which it holds, or NULL
    const Type *type;         // of its value, or NULL
} Expression;
// Appends where the expression puts a value. Returns false if that is nowhere.
bool expression_describe(const DwarfReader *reader, Expression expression, Storage *storage,
                         GString *out);
// Appends a constant as its type reads it, from little-endian bytes.
void constant_append(const Type *type, const uint8_t *bytes, size_t size, GString *out);

// types.c: the type that an entry has, or NULL.
const Type *dwarf_type_of(DwarfReader *reader, Die die);

// others.c: lists the entry's attributes that the model has no place for.
void dwarf_note_attributes(DwarfReader *reader, Die die);
// The same for an entry that the model has no place for at all.
void dwarf_note_entry(DwarfReader *reader, Die die);
