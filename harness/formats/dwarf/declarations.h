// The PTX reader's way to its declarations, until it calls dwarf_read.
#pragma once

#include "formats/dwarf/dwarf.h"

typedef struct DwarfDeclarations {
    Program *program;
} DwarfDeclarations;

typedef struct DwarfEntry {
    struct {
        uint64_t file;
    } declared;
} DwarfEntry;

typedef struct DwarfVisitor {
    void (*unit)(void *data, bool is_split);
    void (*entry)(void *data, const DwarfEntry *entry);
    DwarfFault fault;
    void *data;
} DwarfVisitor;

#define dwarf_declare(unit, entry, file) ((void)(file))
#define dwarf_end_unit(unit) ((void)(unit))
#define bridge_visit_dwarf_sections(given, count, ...)                                             \
    g_autoptr(GArray) no_sites = g_array_new(FALSE, FALSE, sizeof(DwarfSite));                     \
    (void)(__VA_ARGS__);                                                                           \
    dwarf_read(&(DwarfInput){reader->program, no_sites, .sections = (given),                       \
                             .section_count = (count), .files = reader->files,                     \
                             .skip_variables = true})
