// DWARF's codes and their names, from LLVM's own list, and the questions asked of an entry.
#pragma once

#include "bridge/dwarf.h"

enum {
#define HANDLE_DW_TAG(code, name, ...) DW_TAG_##name = (code),
#define HANDLE_DW_AT(code, name, ...) DW_AT_##name = (code),
#define HANDLE_DW_OP(code, name, ...) DW_OP_##name = (code),
#include <llvm/BinaryFormat/Dwarf.def>
};

typedef enum DwarfList {
    DWARF_TAGS,
    DWARF_ATTRIBUTES,
    DWARF_OPERATIONS,
    DWARF_ENCODINGS,
    DWARF_LANGUAGES,
    DWARF_CONVENTIONS,
} DwarfList;

// A code's name without its prefix, or else the code in hex. The string is never freed.
const char *dwarf_name(DwarfList list, uint64_t code);

#define FOR_EACH_CHILD(child, die)                                                                 \
    for (Die child = bridge_die_child(die); (child).entry; (child) = bridge_die_sibling(child))

// The entry's own attribute, or else that of its abstract origin or its specification.
DwarfValue die_inherited(Die die, uint32_t attribute);

// An attribute of its own that is a constant, or `otherwise`.
int64_t die_number(Die die, uint32_t attribute, int64_t otherwise);

static inline bool die_has(Die die, uint32_t attribute) {
    return bridge_die_value(die, attribute).is_present;
}

static inline const char *die_name(Die die) {
    return die_inherited(die, DW_AT_name).text;
}

static inline Die die_origin(Die die) {
    return bridge_die_value(die, DW_AT_abstract_origin).die;
}
