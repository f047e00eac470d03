#include "formats/dwarf/entries.h"

#include <glib.h>

enum { MAX_ORIGINS = 8 };

#define KEY(list, code) ((uint64_t)(list) << 32 | (code))

const char *dwarf_name(DwarfList list, uint64_t code) {
    static const struct {
        uint64_t key;
        const char *name;
    } names[] = {
#define HANDLE_DW_TAG(code, name, ...) {KEY(DWARF_TAGS, code), #name},
#define HANDLE_DW_AT(code, name, ...) {KEY(DWARF_ATTRIBUTES, code), #name},
#define HANDLE_DW_OP(code, name, ...) {KEY(DWARF_OPERATIONS, code), #name},
#define HANDLE_DW_ATE(code, name, ...) {KEY(DWARF_ENCODINGS, code), #name},
#define HANDLE_DW_LANG(code, name, ...) {KEY(DWARF_LANGUAGES, code), #name},
#define HANDLE_DW_CC(code, name) {KEY(DWARF_CONVENTIONS, code), #name},
#include <llvm/BinaryFormat/Dwarf.def>
    };
    for (size_t i = 0; code <= UINT32_MAX && i < G_N_ELEMENTS(names); i++)
        if (names[i].key == KEY(list, code))
            return names[i].name;
    g_autofree char *number = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", code);
    return g_intern_string(number);
}

DwarfValue die_inherited(Die die, uint32_t attribute) {
    for (int hops = 0; die.entry && hops < MAX_ORIGINS; hops++) {
        const DwarfValue value = bridge_die_value(die, attribute);
        if (value.is_present)
            return value;
        const Die origin = die_origin(die);
        die = origin.entry ? origin : bridge_die_value(die, DW_AT_specification).die;
    }
    return (DwarfValue){0};
}

int64_t die_number(Die die, uint32_t attribute, int64_t otherwise) {
    const DwarfValue value = bridge_die_value(die, attribute);
    return value.is_number ? (int64_t)value.number : otherwise;
}
