#include "formats/dwarf/declarations.h"

#include "formats/symbols.h"

void dwarf_declare(DwarfDeclarations *unit, const DwarfEntry *entry, const ProgramFile *file) {
    Declaration declaration = {.line = entry->declared.line, .column = entry->declared.column};
    if (entry->tag == TAG_SUBPROGRAM)
        declaration.kind = DECLARATION_FUNCTION;
    else if (entry->tag == TAG_VARIABLE || entry->tag == TAG_FORMAL_PARAMETER)
        declaration.kind = DECLARATION_VARIABLE;
    else if (entry->tag == TAG_MEMBER)
        declaration.kind = DECLARATION_MEMBER;
    else
        return;
    if (!entry->is_original || !entry->name)
        return;
    unit->has_lines |= entry->declared.has_file || entry->declared.line != 0;
    declaration.name = symbol_source_name(unit->program, entry->name);
    declaration.file = entry->declared.has_file ? file : NULL;
    g_array_append_val(unit->program->declarations, declaration);
}

void dwarf_end_unit(DwarfDeclarations *unit) {
    GArray *declarations = unit->program->declarations;
    if (!unit->has_lines)
        g_array_set_size(declarations, unit->first);
    unit->first = declarations->len;
    unit->has_lines = false;
}
