// The sections, symbols and relocations of a 64-bit ELF file, checked against its size.
#pragma once

#include <elf.h>

#include "base/error.h"

enum { SHT_COMPACT_RELOCATIONS = 0x40000014 };

// A location is a linked file's address. Where every section starts at 0, as in an unlinked file
// or a cubin, it is the offset plus a base that differs for each section.
typedef uint64_t Location;

typedef struct Section {
    const char *name;
    Elf64_Shdr header;
    const uint8_t *data; // NULL if it has none in the file
    Location start;
} Section;

typedef struct ElfSymbol {
    const char *name;       // a section's symbol has the section's name
    const Section *section; // NULL if it is undefined, absolute or common
    Location location;
    uint64_t size;
    Elf64_Sym raw;
    uint8_t type;
    bool is_undefined;
    bool is_exported;
} ElfSymbol;

typedef struct Relocation {
    Location location; // of the bytes that it changes
    uint32_t type;
    ElfSymbol symbol;
    int64_t addend;
    bool has_addend; // else the bytes that it changes hold that
} Relocation;

typedef struct Object {
    const uint8_t *data;
    size_t size;
    Elf64_Ehdr header;
    bool is_linked;
    GArray *sections;    // of Section, by index
    GPtrArray *loaded;   // the Sections that take memory, by location
    GArray *symbols;     // of ElfSymbol: the named and defined ones, by location
    GArray *all_symbols; // of ElfSymbol, as the table has them
    GArray *relocations; // of Relocation: all but those that LLVM applies, by location
} Object;

// Borrows `bytes`.
Object *object_open(GBytes *bytes, GError **error);
void object_free(Object *object);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Object, object_free)

// NULL past the last.
Section *object_section(const Object *object, uint64_t index);
// The first of that name, or NULL.
const Section *object_section_named(const Object *object, const char *name);
// NULL unless the table holds a whole string there.
const char *section_string(const Section *table, uint64_t offset);

// For DWARF, which names a place by section index and address.
Location object_location(const Object *object, uint64_t section, uint64_t address);

// The loaded section that holds the location, or NULL.
const Section *object_section_at(const Object *object, Location location);
// The symbol that starts at the location or holds it, or NULL.
const ElfSymbol *object_symbol_at(const Object *object, Location location);
// The first relocation in [start, end), or NULL.
const Relocation *object_relocation_in(const Object *object, Location start, Location end);
// The one after it, if that is before `end`; or NULL.
const Relocation *object_next_relocation(const Object *object, const Relocation *relocation,
                                         Location end);

// In an array sorted by a Location that is `offset` bytes into each element, the index of the first
// at or after `location`.
guint locations_search(const GArray *array, size_t offset, Location location);

static inline bool section_is_code(const Section *section) {
    return section && section->data && (section->header.sh_flags & SHF_EXECINSTR);
}

// NVIDIA's tools put their own prefixes before the usual names.
static inline bool section_is_debug(const Section *section) {
    return g_str_has_prefix(section->name, ".debug_") ||
           g_str_has_prefix(section->name, ".zdebug_") || strstr(section->name, ".nv_debug") ||
           g_str_has_prefix(section->name, ".nv.merc.debug_");
}

static inline bool section_has_relocations(const Section *section) {
    const uint32_t type = section->header.sh_type;
    return type == SHT_REL || type == SHT_RELA || type == SHT_COMPACT_RELOCATIONS;
}

static inline Location section_end(const Section *section) {
    return section->start + section->header.sh_size;
}
