// Reads DWARF into a program: inline chains, declarations, scopes, variables and types. A format
// that carries DWARF says only which instruction is at which address.
#pragma once

#include "bridge/dwarf.h"
#include "model/program.h"

// One instruction, at the address by which the DWARF knows it.
typedef struct DwarfSite {
    uint64_t address;
    Function *function;
    uint32_t index; // among the function's instructions
} DwarfSite;

static inline Instruction *site_instruction(const DwarfSite *site) {
    return &g_array_index(site->function->instructions, Instruction, site->index);
}

typedef struct DwarfInput {
    Program *program;
    // Of DwarfSite, by address, and a function's without a gap. A range that starts below the first
    // is taken for code that a linker dropped.
    const GArray *sites;

    // Either an ELF file, whose line table gives each instruction its line and its marks,
    GBytes *object;
    const char *path;        // of the file, beside which split DWARF is looked for; or NULL
    uint64_t section_stride; // in an unlinked one, what each section adds to its addresses
    bool verify;
    // To verify with: whether the file has such code, and whether a symbol's size puts the address
    // past the start of a function.
    bool (*holds_range)(void *data, uint64_t start, uint64_t end, bool of_unit);
    bool (*is_inside_function)(void *data, uint64_t address);
    // or bare sections, for instructions that have their lines.
    const DwarfSection *sections;
    size_t section_count;
    GHashTable *files; // from a file's number to its ProgramFile

    bool keep_frames;    // the instructions have their chains already
    bool skip_variables; // as in Artifact
    // Names for where a variable is, as strings of the program. Each may be NULL or return NULL.
    // `function` is NULL for a global.
    const char *(*name_register)(void *data, const Function *function, uint64_t number);
    const char *(*name_address)(void *data, uint64_t address);
    void *data;
} DwarfInput;

// Call it before symbols_hide_wrappers. Returns whether the DWARF has an inlined call.
bool dwarf_read(const DwarfInput *input);
