// The declarations in DWARF, which both ELF and PTX carry.
#pragma once

#include "bridge/dwarf.h"
#include "model/program.h"

enum {
    TAG_FORMAL_PARAMETER = 0x05,
    TAG_MEMBER = 0x0d,
    TAG_INLINED_SUBROUTINE = 0x1d,
    TAG_SUBPROGRAM = 0x2e,
    TAG_VARIABLE = 0x34,
};

typedef struct DwarfDeclarations {
    Program *program;
    guint first; // of this unit
    bool has_lines;
} DwarfDeclarations;

// Adds the entry to the program if it declares something. `file` is the one that it names, or NULL.
void dwarf_declare(DwarfDeclarations *unit, const DwarfEntry *entry, const ProgramFile *file);
// With line tables alone a unit names its functions but gives none a line, which is no fault: this
// drops them.
void dwarf_end_unit(DwarfDeclarations *unit);
