#include <llvm-c/Target.h>
#include <stdlib.h>

#include "formats/elf/reader.h"

enum { PAGE_BYTES = 4096, FIRST_PRESERVED_REGISTER = 19 };

static const OpPattern patterns[] = {
    {"bl", OP_CALL},
    {"blr*", OP_CALL},
    {"b", OP_BRANCH},
    {"br", OP_BRANCH},
    {"b.*", OP_BRANCH | OP_CONDITIONAL},
    {"bra*", OP_BRANCH},
    {"bc.*", OP_BRANCH | OP_CONDITIONAL},
    {"cb*", OP_BRANCH | OP_CONDITIONAL},
    {"tb*z", OP_BRANCH | OP_CONDITIONAL},
    {"nop", OP_HOUSEKEEPING},
    {"udf", OP_HOUSEKEEPING},
    {"dmb", OP_BARRIER},
    {"dsb", OP_BARRIER},
    {"cas*", OP_ATOMIC},
    {"swp*", OP_ATOMIC},
    {"ld*add*", OP_ATOMIC},
    {"ldclr*", OP_ATOMIC},
    {"ldeor*", OP_ATOMIC},
    {"ldset*", OP_ATOMIC},
    {"ld*max*", OP_ATOMIC},
    {"ld*min*", OP_ATOMIC},
    {"st*add*", OP_ATOMIC},
    {"stclr*", OP_ATOMIC},
    {"steor*", OP_ATOMIC},
    {"stset*", OP_ATOMIC},
    {"st*max*", OP_ATOMIC},
    {"st*min*", OP_ATOMIC},
    {"rcw*", OP_ATOMIC},
    {"ldiapp", OP_LOAD | OP_ATOMIC},
    {"stilp", OP_STORE | OP_ATOMIC},
    {"ld*x*", OP_LOAD | OP_ATOMIC},
    {"st*x*", OP_STORE | OP_ATOMIC},
    {"lda*", OP_LOAD | OP_ATOMIC},
    {"stl*", OP_STORE | OP_ATOMIC},
    {"ld*", OP_LOAD},
    {"st*", OP_STORE},
    {"fadd*", OP_FADD},
    {"fsub*", OP_FADD},
    {"fabd", OP_FADD},
    {"fcadd", OP_FADD},
    {"f*mul*", OP_FMUL},
    {"fdiv*", OP_FDIV},
    {"f*mad*", OP_FMUL | OP_FADD},
    {"f*msub", OP_FMUL | OP_FADD},
    {"f*msb", OP_FMUL | OP_FADD},
    {"f*mla*", OP_FMUL | OP_FADD},
    {"f*mls*", OP_FMUL | OP_FADD},
    {"fmop*", OP_FMUL | OP_FADD},
    {"f*dot*", OP_FMUL | OP_FADD},
    {"frecpe", OP_FDIV},
    {"*", 0},
};

// The number of an "x" register whose name starts here, or -1.
static int register_at(const char *text) {
    const long number =
        text[0] == 'x' && g_ascii_isdigit(text[1]) ? strtol(text + 1, NULL, 10) : -1;
    return number < TRACKED_REGISTERS ? (int)number : -1;
}

// Puts the low bits' name where the offset is, or would be if it were not zero.
static size_t make_room_for_offset(Decoding *decoding, size_t *length, int64_t *offset) {
    GString *text = decoding->text;
    if (!strchr(text->str, '#'))
        g_string_insert(text, (gssize)text->len - (text->str[text->len - 1] == ']'), ", #0");
    char *start = strrchr(text->str, '#');
    char *end = NULL;
    *offset = strtoll(start + 1, &end, 0);
    *length = (size_t)(end - start);
    return (size_t)(start - text->str);
}

static void name_relocation(Decoding *decoding, bool is_relative) {
    const uint32_t type = decoding->relocation->type;
    const bool is_table = type == R_AARCH64_ADR_GOT_PAGE || type == R_AARCH64_LD64_GOT_LO12_NC;
    size_t length = 0;
    int64_t offset = 0;
    const size_t at = make_room_for_offset(decoding, &length, &offset);
    decoding_name_relocation(decoding, at, length, 0,
                             is_relative ? (is_table ? "@GOT" : "")
                                         : (is_table ? "@GOT@lo12" : "@lo12"));
}

// In a linked file `adrp` gives a page, and a later instruction the offset in it.
static void name_linked(Decoding *decoding, bool is_relative) {
    const char *text = decoding->text->str;
    const char *space = strchr(text, ' ');
    const char *bracket = strchr(text, '[');
    const char *comma = strchr(text, ',');
    const bool adds_number = g_str_equal(decoding->mnemonic, "add") && comma &&
                             text[decoding_last_operand(decoding)] == '#' && !strstr(text, "lsl");
    const bool is_offset =
        bracket && (!strchr(bracket, ',') || strstr(bracket, ", #") == strchr(bracket, ','));
    const int base = is_offset     ? register_at(bracket + 1)
                     : adds_number ? register_at(comma + 2)
                                   : -1;
    const Location page = base >= 0 ? decoding->held[base].location : 0;
    const int written = space && (space[1] == 'x' || space[1] == 'w') &&
                                g_ascii_isdigit(space[2]) &&
                                !(decoding->ops & (OP_STORE | OP_BRANCH))
                            ? (int)(strtoul(space + 2, NULL, 10) % TRACKED_REGISTERS)
                            : -1;
    if (written >= 0)
        decoding->held[written].location = 0;
    if (decoding->ops & OP_CALL)
        memset(decoding->held, 0, FIRST_PRESERVED_REGISTER * sizeof(Held));
    if (!is_relative && page == 0)
        return;
    size_t length = 0;
    int64_t offset = 0;
    const size_t at = make_room_for_offset(decoding, &length, &offset);
    if (g_str_equal(decoding->mnemonic, "adrp") && written >= 0) {
        decoding->held[written].location =
            decoding->start / PAGE_BYTES * PAGE_BYTES + (uint64_t)offset;
        g_string_append(g_string_truncate(decoding->text, at), "page");
    } else {
        decoding_name_location(decoding, at, length,
                               (is_relative ? decoding->start : page) + (uint64_t)offset,
                               is_relative ? "" : "@lo12");
    }
}

static void decode(Decoding *decoding) {
    const char *text = decoding->text->str;
    // The forms for bfloat16 are those for floats after a "b".
    decoding->ops =
        ops_matching(patterns, decoding->mnemonic + g_str_has_prefix(decoding->mnemonic, "bf"));
    decoding->uses_frame = strstr(text, "[sp") || strstr(text, "[x29");
    const bool is_relative =
        text[decoding_last_operand(decoding)] == '#' &&
        ((decoding->ops & (OP_CALL | OP_BRANCH)) || g_str_has_prefix(text, "adr") ||
         ((decoding->ops & OP_LOAD) && !strchr(text, '[')));
    if (decoding->relocation)
        name_relocation(decoding, is_relative);
    else
        name_linked(decoding, is_relative);
}

static const DwarfRegisters dwarf_registers[] = {
    {0, "x", 0, 31},
    {31, "sp", 0, 0},
    {46, "vg", 0, 0},
    {48, "p", 0, 16},
    {64, "v", 0, 32},
    {96, "z", 0, 32},
    {0},
};

static void initialise(void) {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64Disassembler();
}

const Machine aarch64_machine = {
    .number = EM_AARCH64,
    .description = "AArch64 ELF",
    .triple = "aarch64-unknown-linux-gnu",
    .features = "+all",
    .initialise = initialise,
    .unit = 4,
    .registers = dwarf_registers,
    .decode = decode,
};
