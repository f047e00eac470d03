// The names that a unit declares, each with its place.
#include "formats/dwarf/reader.h"
#include "formats/symbols.h"

// Not an instance of another entry, a prototype or artificial.
static bool is_original(Die die) {
    return !die_has(die, DW_AT_abstract_origin) && !die_has(die, DW_AT_specification) &&
           !die_has(die, DW_AT_declaration) && !die_has(die, DW_AT_artificial);
}

// Returns whether the entry is one that a unit with line tables alone would lack.
static bool declare(DwarfReader *reader, Die die) {
    const uint32_t tag = bridge_die_tag(die);
    DeclarationKind kind = DECLARATION_FUNCTION;
    if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
        kind = DECLARATION_VARIABLE;
    else if (tag == DW_TAG_member)
        kind = DECLARATION_MEMBER;
    else if (tag != DW_TAG_subprogram)
        return false;
    const char *name = is_original(die) ? die_name(die) : NULL;
    // nvcc does not mark `this` as artificial.
    if (name && !(tag == DW_TAG_formal_parameter && g_str_equal(name, "this"))) {
        const Position place = dwarf_declared_at(reader, die);
        const Declaration declaration = {kind, symbol_source_name(reader->program, name),
                                         place.file, place.line, place.column};
        g_array_append_val(reader->program->declarations, declaration);
    }
    // The prototype of a function that is called has a line even then.
    return kind != DECLARATION_FUNCTION ||
           (!die_has(die, DW_AT_declaration) &&
            (die_has(die, DW_AT_decl_file) || die_has(die, DW_AT_decl_line)));
}

bool dwarf_read_declarations(DwarfReader *reader, Die unit) {
    const guint first = reader->program->declarations->len;
    bool is_full = false;
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(Die));
    g_array_append_val(waiting, unit);
    while (waiting->len > 0) {
        const Die die = g_array_index(waiting, Die, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        if (!die.entry)
            continue;
        is_full |= declare(reader, die);
        const Die next[] = {bridge_die_sibling(die), bridge_die_child(die)};
        g_array_append_vals(waiting, next, G_N_ELEMENTS(next));
    }
    // With line tables alone a unit names its functions but gives none a line, which is no fault.
    if (!is_full)
        g_array_set_size(reader->program->declarations, first);
    return is_full;
}
