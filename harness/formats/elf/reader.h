// The parts of the ELF reader. A processor is one file with a Machine, and one row in reader.c.
#pragma once

#include <llvm-c/Disassembler.h>

#include "base/json.h"
#include "formats/dwarf/dwarf.h"
#include "formats/elf/object.h"
#include "formats/format.h"
#include "formats/symbols.h"

typedef struct Machine Machine;

typedef struct ElfReader {
    const Object *object;
    const Machine *machine;
    LLVMDisasmContextRef disassembler;
    Program *program;
    GHashTable *symbols;
    GHashTable *stubs;   // from the location of a linker's stub to the name that it calls
    GArray *sites;       // of DwarfSite, by location
    GArray *frame_users; // the sites that move a value to or from the stack, or take a parameter
} ElfReader;

enum {
    TRACKED_REGISTERS = 128,
    LABEL_MARK = 1, // stands in a text for a label, until the function's labels are numbered
};

// What a register holds, for a processor that takes several instructions to build an address.
typedef struct Held {
    Location location;  // the program counter or a page; 0 if it holds neither
    Location target;    // in a high half, what the low half was made to point to
    Symbol *symbol;     // whose address it holds, or NULL
    bool is_table_slot; // it holds where that address is to be loaded from
} Held;

// One instruction on its way from the disassembler's text to an Instruction.
typedef struct Decoding {
    ElfReader *reader;
    Symbol *owner;
    Location function_start;
    Location function_end;
    Held held[TRACKED_REGISTERS];

    Location start;
    Location end;
    const Relocation *relocation; // in it, or NULL
    GString *text;                // with single spaces
    const char *mnemonic;
    uint32_t ops;
    bool uses_frame;
    Symbol *referenced; // the last symbol that it was found to mean
    Location jump;      // the place in the function that it names, or 0
} Decoding;

// These replace `length` characters of the text, from `at`, with a name, and note its use.
// A place in the function becomes a label; any other, a symbol or a section and an offset.
void decoding_name_location(Decoding *decoding, size_t at, size_t length, Location location,
                            const char *suffix);
// `bias` is what the addend lacks of the offset from the symbol.
void decoding_name_relocation(Decoding *decoding, size_t at, size_t length, int64_t bias,
                              const char *suffix);
// Where the last operand starts; the text's length if there is none.
size_t decoding_last_operand(const Decoding *decoding);

// The names of a run of DWARF's register numbers: `name` alone, or with a count from `first`.
typedef struct DwarfRegisters {
    uint32_t number;
    const char *name;
    uint32_t first;
    uint32_t count;
} DwarfRegisters;

struct Machine {
    uint16_t number; // e_machine
    const char *description;
    const char *triple;
    const char *features;
    void (*initialise)(void);
    uint32_t unit;                   // the size of the shortest instruction
    const DwarfRegisters *registers; // up to one with no name
    // Gives the instruction its ops, and puts names in place of its addresses.
    void (*decode)(Decoding *decoding);
};

extern const Machine amdgpu_machine;
extern const Machine x86_machine;
extern const Machine aarch64_machine;

// Adds the functions and their sites.
void elf_read_code(ElfReader *reader);
// Puts the constants and variables in the preamble.
void elf_read_data(ElfReader *reader);
// Appends the name of a location that is not in the function being read. Returns its symbol or
// NULL.
Symbol *elf_append_location(const ElfReader *reader, Location location, const char *suffix,
                            GString *out);
Symbol *elf_append_relocation(const ElfReader *reader, const Relocation *relocation, int64_t bias,
                              const char *suffix, GString *out);
// Gives the instructions their frames, and reads the rest of the DWARF.
void elf_read_debug_info(ElfReader *reader, const Artifact *artifact);

// The array "amdhsa.kernels" of the object's notes, empty if it has none.
json_t *amdgpu_metadata(const Object *object, GError **error);
// The wave size of the first kernel, or UNKNOWN.
int64_t amdgpu_plane(const json_t *metadata);
void amdgpu_read_kernels(ElfReader *reader, const json_t *metadata);
