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
    json_t *kernels;     // "amdhsa.kernels" of the notes that have been read
} ElfReader;

// Borrows its arguments.
ElfReader elf_reader_new(const Object *object, const Machine *machine, Program *program);
void elf_reader_clear(ElfReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ElfReader, elf_reader_clear)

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
    // Corrects the ops that depend on other instructions. May be NULL.
    void (*finish)(Function *function);
};

extern const Machine amdgpu_machine;
extern const Machine x86_machine;
extern const Machine aarch64_machine;

// Adds the functions and their sites.
void elf_read_code(ElfReader *reader);
// Adds the function of a symbol, under the name `shown`.
Symbol *elf_add_function(const ElfReader *reader, const char *name, const char *shown);
// Appends a text with one space for each run of them, and none at its ends.
void elf_append_squeezed(GString *out, const char *text);
// Whether a golden has it: not debug info, a table that names stand for, or a linker's own.
bool section_is_shown(const Section *section);
// The header, sections and symbols; the contents of each section that is not code; and one stretch
// or the notes of such a section. The program's data goes in its preamble, the rest in its layout.
void elf_read_layout(ElfReader *reader);
bool elf_read_data(ElfReader *reader, bool (*is_read_elsewhere)(const Section *section),
                   GError **error);
void elf_read_piece(const ElfReader *reader, const Section *section, Location start, Location end);
bool elf_read_notes(ElfReader *reader, const Section *section, GError **error);
// Appends bytes as words in hex, each after a space.
void elf_append_words(GString *out, const uint8_t *data, size_t size);
// Appends a name from the file, escaped, and without what would change with a path or a line.
void elf_append_name(GString *out, const char *name);
char *elf_relocation_name(const Object *object, const Relocation *relocation);
// Appends the name of a location that is not in the function being read. Returns its symbol or
// NULL.
Symbol *elf_append_location(const ElfReader *reader, Location location, const char *suffix,
                            GString *out);
Symbol *elf_append_relocation(const ElfReader *reader, const Relocation *relocation, int64_t bias,
                              const char *suffix, GString *out);
// DwarfInput.name_address, for an ElfReader.
const char *elf_name_address(void *data, uint64_t address);
// Gives the instructions their frames, and reads the rest of the DWARF.
void elf_read_debug_info(ElfReader *reader, const Artifact *artifact);

// The wave size of the first kernel, or UNKNOWN.
int64_t amdgpu_plane(const ElfReader *reader);
void amdgpu_read_kernels(ElfReader *reader);
bool amdgpu_is_descriptor(const Object *object, const ElfSymbol *symbol, Location start,
                          Location end);
void amdgpu_append_descriptor(const ElfReader *reader, const uint8_t *data, Location start);
// The ops of an AMDGPU instruction or half of one, and what `Machine.finish` does there.
uint32_t amdgpu_ops(const char *mnemonic);
void amdgpu_unmark_integer_divisions(Function *function);
// Whether the code writes both halves of the execution mask, which only a wave of 64 has.
bool amdgpu_uses_whole_mask(const Program *program);
