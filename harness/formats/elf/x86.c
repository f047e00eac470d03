// x86-64, in AT&T syntax: the last operand is the one that is written.
#include <llvm-c/Target.h>
#include <stdlib.h>

#include "formats/elf/reader.h"

// Without the "v" of an AVX form.
static const OpPattern patterns[] = {
    {"call*", OP_CALL},
    {"jmp*", OP_BRANCH},
    {"j*", OP_BRANCH | OP_CONDITIONAL},
    {"loop*", OP_BRANCH | OP_CONDITIONAL},
    {"nop*", OP_HOUSEKEEPING},
    {"int3", OP_HOUSEKEEPING},
    {"data16", OP_HOUSEKEEPING},
    {"endbr*", OP_HOUSEKEEPING},
    {"push*", OP_HOUSEKEEPING},
    {"pop", OP_HOUSEKEEPING},
    {"popq", OP_HOUSEKEEPING},
    {"*fence", OP_BARRIER},
    {"adds*", OP_FADD},
    {"addp*", OP_FADD},
    {"subs*", OP_FADD},
    {"subp*", OP_FADD},
    {"hadd*", OP_FADD},
    {"hsub*", OP_FADD},
    {"muls*", OP_FMUL},
    {"mulp*", OP_FMUL},
    {"divs*", OP_FDIV},
    {"divp*", OP_FDIV},
    {"rcp*", OP_FDIV},
    {"addbf16", OP_FADD},
    {"subbf16", OP_FADD},
    {"mulbf16", OP_FMUL},
    {"divbf16", OP_FDIV},
    {"dpbf16ps", OP_FMUL | OP_FADD},
    {"f*madd*", OP_FMUL | OP_FADD},
    {"f*msub*", OP_FMUL | OP_FADD},
    {"dpp*", OP_FMUL | OP_FADD},
    {"f*add*", OP_FADD},
    {"f*sub*", OP_FADD},
    {"f*mul*", OP_FMUL},
    {"f*div*", OP_FDIV},
    {"*", 0},
};

// What an instruction does to memory that is its last operand.
static const OpPattern last_operand_patterns[] = {
    {"xchg*", OP_LOAD | OP_STORE | OP_ATOMIC},
    {"cmpxchg*", OP_LOAD | OP_STORE},
    {"*mov*", OP_STORE},
    {"*extr*", OP_STORE},
    {"*scatter*", OP_STORE},
    {"*compress*", OP_STORE},
    {"set*", OP_STORE},
    {"cvt*", OP_STORE},
    {"st*", OP_STORE},
    {"fst*", OP_STORE},
    {"fist*", OP_STORE},
    {"fnst*", OP_STORE},
    {"*save*", OP_STORE},
    {"*rstor*", OP_LOAD},
    {"cmp*xadd", OP_LOAD | OP_STORE | OP_ATOMIC},
    {"cmp*", OP_LOAD},
    {"test*", OP_LOAD},
    {"btc*", OP_LOAD | OP_STORE},
    {"btr*", OP_LOAD | OP_STORE},
    {"bts*", OP_LOAD | OP_STORE},
    {"bt*", OP_LOAD},
    {"cl*", 0},
    {"*mul*", OP_LOAD},
    {"*div*", OP_LOAD},
    {"f*", OP_LOAD},
    {"ld*", OP_LOAD},
    {"prefetch*", 0},
    {"*", OP_LOAD | OP_STORE},
};

static const char *const suffixes[] = {
    [R_X86_64_GOTPCREL] = "@GOTPCREL",
    [R_X86_64_GOTPCRELX] = "@GOTPCREL",
    [R_X86_64_REX_GOTPCRELX] = "@GOTPCREL",
    [R_X86_64_GOTOFF64] = "@GOTOFF",
    [R_X86_64_TPOFF32] = "@TPOFF",
    [R_X86_64_DTPOFF32] = "@DTPOFF",
    [R_X86_64_GOTTPOFF] = "@GOTTPOFF",
    [R_X86_64_TLSGD] = "@TLSGD",
    [R_X86_64_TLSLD] = "@TLSLD",
};

// The length of the number, if any, that ends at `end`.
static size_t number_before(const char *text, size_t end) {
    size_t start = end;
    while (start > 0 && (g_ascii_isdigit(text[start - 1]) || text[start - 1] == '-'))
        start--;
    return end - start;
}

// An absolute address is a zero: an immediate, a displacement that is not printed, or an operand.
static void name_absolute(Decoding *decoding, const char *suffix) {
    const char *text = decoding->text->str;
    const char *immediate = strstr(text, "$0,");
    const char *memory = strchr(text, '(');
    const char *alone = strstr(text, " 0");
    const bool is_last = decoding->end - decoding->relocation->location <= sizeof(uint32_t) ||
                         decoding->relocation->type == R_X86_64_64 || !(memory || alone);
    if (immediate && is_last)
        decoding_name_relocation(decoding, (size_t)(immediate + 1 - text), 1, 0, suffix);
    else if (memory)
        decoding_name_relocation(decoding, (size_t)(memory - text), 0, 0, suffix);
    else if (alone)
        decoding_name_relocation(decoding, (size_t)(alone + 1 - text), 1, 0, suffix);
    else
        decoding_name_relocation(decoding, g_string_append(decoding->text, " # ")->len, 0, 0,
                                 suffix);
}

static void name_addresses(Decoding *decoding) {
    const char *text = decoding->text->str;
    const char *rip = strstr(text, "(%rip)");
    const size_t last = decoding_last_operand(decoding);
    const bool is_direct = (decoding->ops & (OP_CALL | OP_BRANCH)) && !strchr(text, '*') &&
                           (g_ascii_isdigit(text[last]) || text[last] == '-');
    const Relocation *relocation = decoding->relocation;
    const char *suffix =
        relocation && relocation->type < G_N_ELEMENTS(suffixes) && suffixes[relocation->type]
            ? suffixes[relocation->type]
            : "";
    if (!rip && !is_direct) {
        if (relocation)
            name_absolute(decoding, suffix);
        return;
    }
    const size_t end = rip ? (size_t)(rip - text) : decoding->text->len;
    const size_t length = number_before(text, end);
    if (relocation)
        decoding_name_relocation(decoding, end - length, length,
                                 (int64_t)(decoding->end - relocation->location), suffix);
    else
        decoding_name_location(decoding, end - length, length,
                               decoding->end + (uint64_t)strtoll(text + end - length, NULL, 10),
                               "");
}

static uint32_t memory_ops(const char *text, const char *mnemonic, bool is_absolute) {
    const char *memory = strchr(text, '(');
    if (g_str_has_prefix(mnemonic, "lea") || (memory && g_str_has_prefix(memory - 3, "%st(")))
        return 0;
    if (memory && g_str_has_prefix(mnemonic, "movs") && strrchr(text, '(') != memory)
        return OP_LOAD | OP_STORE;
    // Thread-local storage is addressed by a segment and a number.
    const char *end = memory ? strchr(memory, ')') : strstr(text, "s:");
    if (!end)
        return is_absolute ? (strchr(strrchr(text, ' '), '%') ? OP_LOAD : OP_STORE) : 0;
    return strchr(end, ',') ? OP_LOAD : ops_matching(last_operand_patterns, mnemonic);
}

// The disassembler prints a prefix as the first word, or as an instruction of its own.
static uint32_t ops_of(const char *text, bool has_relocation) {
    static const char *const prefixes[] = {"lock",  "rep",    "repne", "notrack",
                                           "{vex}", "{evex}", NULL};
    const char *rest = strchr(text, ' ');
    g_autofree char *word = g_strndup(text, strcspn(text, " "));
    if (g_strv_contains(prefixes, word))
        return (g_str_equal(word, "lock") ? OP_ATOMIC : 0) |
               (rest ? ops_of(rest + 1, has_relocation) : 0);
    const char *mnemonic = word + (word[0] == 'v');
    const uint32_t ops = ops_matching(patterns, mnemonic);
    if (!rest || (ops & (OP_CALL | OP_BRANCH | OP_HOUSEKEEPING)))
        return ops;
    return ops | memory_ops(text, mnemonic, has_relocation && !strchr(text, '$'));
}

static void decode(Decoding *decoding) {
    const char *text = decoding->text->str;
    decoding->ops = ops_of(text, decoding->relocation);
    decoding->uses_frame = strstr(text, "(%rsp)") || strstr(text, "(%rbp)");
    name_addresses(decoding);
    // Through a variable or a table, the symbol is not where the jump goes.
    if (strchr(decoding->text->str, '*') && !strstr(decoding->text->str, "@GOT"))
        decoding->referenced = NULL;
}

static const DwarfRegisters dwarf_registers[] = {
    {0, "rax", 0, 0},
    {1, "rdx", 0, 0},
    {2, "rcx", 0, 0},
    {3, "rbx", 0, 0},
    {4, "rsi", 0, 0},
    {5, "rdi", 0, 0},
    {6, "rbp", 0, 0},
    {7, "rsp", 0, 0},
    {8, "r", 8, 8},
    {16, "rip", 0, 0},
    {17, "xmm", 0, 16},
    {33, "st", 0, 8},
    {41, "mm", 0, 8},
    {67, "xmm", 16, 16},
    {118, "k", 0, 8},
    {130, "r", 16, 16},
    {0},
};

static void initialise(void) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86Disassembler();
}

const Machine x86_machine = {
    .number = EM_X86_64,
    .description = "x86-64 ELF",
    .triple = "x86_64-unknown-linux-gnu",
    .features = "",
    .initialise = initialise,
    .unit = 1,
    .registers = dwarf_registers,
    .decode = decode,
};
