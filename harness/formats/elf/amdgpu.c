// AMDGPU. An address is built in scalar registers: s_getpc, then an add to each half, and for
// another object's symbol a load. Following that tells what a call calls.
#include <llvm-c/Target.h>
#include <stdlib.h>

#include "formats/elf/reader.h"

enum { WORD_BYTES = 4 };

// By relocation type.
static const char *const suffixes[] = {
    [1] = "@abs32@lo",      [2] = "@abs32@hi",  [3] = "@abs64",     [4] = "@rel32",
    [5] = "@rel64",         [6] = "@abs32",     [7] = "@gotpcrel",  [8] = "@gotpcrel32@lo",
    [9] = "@gotpcrel32@hi", [10] = "@rel32@lo", [11] = "@rel32@hi",
};

static void add_second_half(Decoding *decoding) {
    const char *second = strstr(decoding->text->str, " :: ");
    if (!second)
        return;
    second += strlen(" :: ");
    g_autofree char *mnemonic = g_strndup(second, strcspn(second, " "));
    decoding->ops |= amdgpu_ops(mnemonic);
    decoding->mnemonic =
        program_printf(decoding->reader->program, "%s::%s", decoding->mnemonic, mnemonic);
}

typedef struct Registers {
    size_t first;
    size_t count; // 0 if the operand is not scalar registers
} Registers;

// Reads operand `index`, if it is "s4" or "s[4:5]".
static Registers scalar_operand(const char *text, int index) {
    for (int i = 0; text && i <= index; i++)
        text = strchr(text + 1, ' ');
    if (!text || text[1] != 's' || !(text[2] == '[' || g_ascii_isdigit(text[2])))
        return (Registers){0};
    char *end = NULL;
    const size_t first = strtoul(text + 2 + (text[2] == '['), &end, 10);
    const size_t last = *end == ':' ? strtoul(end + 1, NULL, 10) : first;
    return first <= last && last + 1 < TRACKED_REGISTERS ? (Registers){first, last - first + 1}
                                                         : (Registers){0};
}

static Held held_in(const Decoding *decoding, int operand) {
    const Registers registers = scalar_operand(decoding->text->str, operand);
    return registers.count > 0 ? decoding->held[registers.first] : (Held){0};
}

// The literal is the last operand that is a zero; a relocation's bytes are that in the file.
static void name_relocation(Decoding *decoding, Held source) {
    GString *text = decoding->text;
    const Relocation *relocation = decoding->relocation;
    const char *literal = strstr(text->str, " lit");
    if (!literal)
        literal = g_strrstr(text->str, " 0");
    const size_t at = literal ? (size_t)(literal + 1 - text->str) : g_string_append(text, " ")->len;
    const char *suffix = relocation->type < G_N_ELEMENTS(suffixes) && suffixes[relocation->type]
                             ? suffixes[relocation->type]
                             : "";
    const bool is_relative = strstr(suffix, "rel") && source.location != 0;
    decoding_name_relocation(decoding, at, strcspn(text->str + at, " ,"),
                             is_relative ? (int64_t)(source.location - relocation->location) : 0,
                             suffix);
    // Only shared memory has 32-bit absolute addresses.
    if (decoding->referenced && g_str_has_prefix(suffix, "@abs32"))
        decoding->referenced->is_import = false;
}

// Handles an add to a register that holds the program counter. Returns what it holds then.
static Held add_to_counter(Decoding *decoding, Held source) {
    const size_t at = decoding_last_operand(decoding);
    const size_t length = decoding->text->len - at;
    const char *number = decoding->text->str + at;
    if (strchr(number, '('))
        number = strchr(number, '(') + 1;
    if (!decoding->relocation && !g_ascii_isdigit(*number) && *number != '-')
        return (Held){0};
    const uint64_t offset = strtoull(number, NULL, 0);
    const bool is_whole = g_str_has_suffix(decoding->mnemonic, "64");
    const Location target = source.location + (is_whole ? offset : (uint64_t)(int32_t)offset);
    // The high half stands for the low half's target only if it extends that offset's sign.
    if (!decoding->relocation && source.target != 0 &&
        (uint32_t)offset != (source.target < source.location ? UINT32_MAX : 0))
        return (Held){0};
    if (decoding->relocation)
        name_relocation(decoding, source);
    else if (source.target != 0)
        decoding_name_location(decoding, at, length, source.target, "@rel32@hi");
    else
        decoding_name_location(decoding, at, length, target, is_whole ? "@rel64" : "@rel32@lo");
    const Registers written = scalar_operand(decoding->text->str, 0);
    if (source.target == 0 && !is_whole && !decoding->relocation)
        decoding->held[written.first + 1].target = target;
    return (Held){.symbol = decoding->referenced,
                  .is_table_slot =
                      strstr(decoding->text->str, "@got") || strstr(decoding->text->str, "@GOT")};
}

static void follow_registers(Decoding *decoding) {
    const char *mnemonic = decoding->mnemonic;
    const Registers written = scalar_operand(decoding->text->str, 0);
    const Held source = held_in(decoding, 1);
    Held result = {0};
    if (g_str_has_prefix(mnemonic, "s_add") && source.location != 0) {
        result = add_to_counter(decoding, source);
    } else if (decoding->relocation) {
        name_relocation(decoding, source);
    } else if (g_str_has_prefix(mnemonic, "s_mov_b") || g_str_has_prefix(mnemonic, "s_sext") ||
               (g_str_has_prefix(mnemonic, "s_load_") && source.is_table_slot)) {
        result = source;
    }
    if (g_str_has_prefix(mnemonic, "s_cmp") || g_str_has_prefix(mnemonic, "s_bitcmp"))
        return;
    for (size_t i = 0; i < written.count; i++)
        decoding->held[written.first + i] = i == 0 ? result : (Held){0};
    if (written.count == 2 && g_str_has_prefix(mnemonic, "s_get") && strstr(mnemonic, "pc_")) {
        decoding->held[written.first].location = decoding->end;
        decoding->held[written.first + 1].location = decoding->end;
    }
}

static void name_branch(Decoding *decoding) {
    const size_t at = decoding_last_operand(decoding);
    const size_t length = decoding->text->len - at;
    const char *number = decoding->text->str + at;
    if (decoding->relocation)
        decoding_name_relocation(decoding, at, length, 0, "");
    else if (g_ascii_isdigit(*number) || *number == '-')
        decoding_name_location(
            decoding, at, length,
            decoding->end + (uint64_t)((int64_t)(int16_t)strtol(number, NULL, 0) * WORD_BYTES), "");
}

// Unoptimised code parks a call's target in the lanes of a vector register; then it is not known.
static void decode(Decoding *decoding) {
    const char *mnemonic = decoding->mnemonic;
    decoding->ops = amdgpu_ops(mnemonic);
    decoding->uses_frame = g_str_has_prefix(mnemonic, "scratch_") ||
                           g_str_has_prefix(mnemonic, "s_load_") ||
                           strstr(decoding->text->str, ", off, s[");
    Symbol *callee = NULL;
    if (decoding->ops & OP_CALL) {
        callee = held_in(decoding, 1).symbol;
    } else if (g_str_has_prefix(mnemonic, "s_set") && strstr(mnemonic, "pc_")) {
        // It returns, unless it was given a function to go on to, or a far label.
        callee = held_in(decoding, 0).symbol;
        decoding->ops = callee ? OP_CALL : 0;
    }
    if ((decoding->ops & OP_BRANCH) || g_str_has_prefix(mnemonic, "s_call_"))
        name_branch(decoding);
    else
        follow_registers(decoding);
    if (callee)
        decoding->referenced = callee;
    add_second_half(decoding);
}

bool amdgpu_uses_whole_mask(const Program *program) {
    for (Cursor at = {.program = program}; cursor_next(&at);)
        if (strstr(at.instruction->mnemonic, "exec_b64") || strstr(at.instruction->text, " exec,"))
            return true;
    return false;
}

// A vector register has one number for each wave size.
static const DwarfRegisters dwarf_registers[] = {
    {1, "exec_lo", 0, 0},  {16, "pc", 0, 0},    {17, "exec", 0, 0},  {32, "s", 0, 64},
    {512, "vcc_lo", 0, 0}, {768, "vcc", 0, 0},  {1088, "s", 64, 42}, {1536, "v", 0, 512},
    {2048, "a", 0, 256},   {2560, "v", 0, 256}, {3072, "a", 0, 256}, {0},
};

static void initialise(void) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
}

const Machine amdgpu_machine = {
    .number = EM_AMDGPU,
    .description = "AMDGPU ELF",
    .triple = "amdgcn-amd-amdhsa",
    .features = "",
    .initialise = initialise,
    .unit = WORD_BYTES,
    .registers = dwarf_registers,
    .decode = decode,
    .finish = amdgpu_unmark_integer_divisions,
};
