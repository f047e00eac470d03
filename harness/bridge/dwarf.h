// An object's DWARF, through LLVM's DWARFContext, which also applies an unlinked one's relocations.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A row of a line table. `section` means something only in an unlinked object.
typedef struct DwarfRow {
    uint64_t section;
    uint64_t address;
    uint64_t file;
    uint32_t line;
    uint32_t column;
    bool ends_sequence;
    bool ends_prologue;
    bool begins_epilogue;
} DwarfRow;

typedef struct DwarfPlace {
    bool has_file;
    uint64_t file;
    uint32_t line;
    uint32_t column;
} DwarfPlace;

// A debugging information entry.
typedef struct DwarfEntry {
    uint32_t tag;
    uint32_t depth;           // 0 for the unit
    uint64_t origin;          // the same for each instance of one function
    const char *name;         // its own or its origin's, or NULL
    const char *linkage_name; // likewise
    bool is_original;         // not an instance, a prototype or artificial
    DwarfPlace declared;
    DwarfPlace called;
} DwarfEntry;

// Each unit gives `unit`, its files, its rows, then its entries in order, each before its ranges.
// Strings last only for the call.
typedef struct DwarfVisitor {
    void (*unit)(void *data, bool is_split);
    void (*file)(void *data, uint64_t index, const char *path, const char *md5, const char *text);
    void (*row)(void *data, const DwarfRow *row);
    void (*entry)(void *data, const DwarfEntry *entry);
    void (*range)(void *data, uint64_t section, uint64_t start, uint64_t end);
    // What the parser or the verifier has against the DWARF.
    void (*fault)(void *data, const char *message);
    void *data;
} DwarfVisitor;

void bridge_visit_dwarf(const void *object, size_t size, bool verify, const DwarfVisitor *visitor);

// The same for the bare sections of a 64-bit program. It gives only units and entries.
typedef struct DwarfSection {
    const char *name; // "debug_info"
    const char *bytes;
    size_t size;
} DwarfSection;
void bridge_visit_dwarf_sections(const DwarfSection *sections, size_t count,
                                 const DwarfVisitor *visitor);

// The processor that an AMDGPU object is for, such as "gfx1201", or NULL.
const char *bridge_object_processor(const void *object, size_t size);

#ifdef __cplusplus
}
#endif
