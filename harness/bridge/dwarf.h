// DWARF through LLVM's DWARFContext, which also applies an unlinked object's relocations. What
// these functions return lasts until bridge_dwarf_close; what a callback gets, only for the call.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Dwarf Dwarf;

// A debugging information entry. `entry` is its identity, and NULL if there is none.
typedef struct Die {
    void *unit;
    const void *entry;
} Die;

// What the parser or the verifier has against the DWARF.
typedef void (*DwarfFault)(void *data, const char *message);

typedef struct DwarfSection {
    const char *name; // "debug_info"
    const char *bytes;
    size_t size;
} DwarfSection;

// Borrows the object. NULL after a fault. `package` is the path of a .dwp file, or "".
Dwarf *bridge_dwarf_open(const void *object, size_t size, const char *package, DwarfFault fault,
                         void *data);
Dwarf *bridge_dwarf_open_sections(const DwarfSection *sections, size_t count, DwarfFault fault,
                                  void *data);
void bridge_dwarf_verify(Dwarf *dwarf);
void bridge_dwarf_close(Dwarf *dwarf);

// The entry of compile unit `index`, or none past the last.
Die bridge_dwarf_unit(Dwarf *dwarf, size_t index);
// The unit that a skeleton stands for: in the same object, in the package, in the file that the
// skeleton names, or in `other_path`. None if it is in none of them.
Die bridge_dwarf_split_unit(Dwarf *dwarf, Die skeleton, const char *other_path);

uint32_t bridge_die_version(Die die);
uint32_t bridge_die_tag(Die die);
Die bridge_die_child(Die die);
Die bridge_die_sibling(Die die);
// The code of its attribute `index`, or 0 past the last.
uint32_t bridge_die_attribute(Die die, uint32_t index);

typedef struct DwarfValue {
    bool is_present;
    bool is_number;
    uint64_t number; // extended by its sign if the form has one
    const char *text;
    const uint8_t *block;
    size_t size;
    Die die;   // that it refers to
    Die owner; // that has it
} DwarfValue;
DwarfValue bridge_die_value(Die die, uint32_t attribute);
// Whether DW_AT_low_pc is an index that the table of addresses does not have.
bool bridge_die_start_is_lost(Die die);

// Here and below, `section` means something only in an unlinked object.
typedef struct DwarfRange {
    uint64_t section;
    uint64_t start;
    uint64_t end;
} DwarfRange;
void bridge_die_ranges(Dwarf *dwarf, Die die, void (*visit)(void *data, DwarfRange range),
                       void *data);

typedef struct DwarfOperation {
    uint8_t code; // 0 if LLVM cannot read it
    uint32_t operand_count;
    uint64_t operands[3]; // an address is given as itself, not by its index
    uint64_t section;     // of an address
    const uint8_t *block; // the bytes that its last operand counts, or NULL
    Die type;             // in place of the operand that names a type
} DwarfOperation;
// Visits an attribute's expression, with no range, or each entry of its list.
void bridge_die_expressions(Dwarf *dwarf, Die die, uint32_t attribute,
                            void (*visit)(void *data, const DwarfRange *range,
                                          const DwarfOperation *operations, size_t count),
                            void *data);

typedef struct DwarfRow {
    uint64_t section;
    uint64_t address;
    uint64_t file;
    uint32_t line;
    uint32_t column;
    bool is_statement;
    bool ends_sequence;
    bool ends_prologue;
    bool begins_epilogue;
} DwarfRow;
typedef struct DwarfLineVisitor {
    void (*file)(void *data, uint64_t index, const char *path, const char *md5, const char *text);
    void (*row)(void *data, const DwarfRow *row);
    void *data;
} DwarfLineVisitor;
// Visits a unit's line table, its files first. With no unit, it visits every table.
void bridge_dwarf_lines(Dwarf *dwarf, Die unit, const DwarfLineVisitor *visitor);

#ifdef __cplusplus
}
#endif
