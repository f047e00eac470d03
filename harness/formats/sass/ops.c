// What a SASS instruction does.
#include "formats/sass/reader.h"

enum { FUSED = OP_FMUL | OP_FADD };

static const OpPattern patterns[] = {
    {"NOP", OP_HOUSEKEEPING},
    // These only bring a warp's threads together again.
    {"BSSY*", OP_HOUSEKEEPING},
    {"BSYNC*", OP_HOUSEKEEPING},
    {"CALL*", OP_CALL},
    {"JCAL*", OP_CALL},
    {"BRA*", OP_BRANCH},
    {"BRX*", OP_BRANCH},
    {"JMP*", OP_BRANCH},
    {"JMX*", OP_BRANCH},
    {"BAR*", OP_BARRIER},
    {"MEMBAR*", OP_BARRIER},
    {"UCGABAR*", OP_BARRIER},
    {"REDUX*", 0},
    {"RED*", OP_ATOMIC},
    {"ATOM*", OP_ATOMIC},
    {"SUATOM*", OP_ATOMIC},
    {"SURED*", OP_ATOMIC},
    {"LDGDEPBAR*", 0},
    {"LDGSTS*", OP_LOAD | OP_STORE},
    {"UBLKCP*", OP_LOAD | OP_STORE},
    {"UTMALDG*", OP_LOAD | OP_STORE},
    {"UTMASTG*", OP_LOAD | OP_STORE},
    {"LD*", OP_LOAD},
    {"ULDC*", OP_LOAD},
    {"TEX*", OP_LOAD},
    {"TLD*", OP_LOAD},
    {"TXD*", OP_LOAD},
    {"SULD*", OP_LOAD},
    {"ST*", OP_STORE},
    {"SUST*", OP_STORE},
    // A division has no one instruction: it checks its range, or starts from a reciprocal.
    {"FCHK*", OP_FDIV},
    {"MUFU.RCP*", OP_FDIV},
    {"*FFMA*", FUSED},
    {"DFMA*", FUSED},
    {"HFMA2*", FUSED},
    {"FHFMA*", FUSED},
    {"*IMMA*", 0},
    {"IGMMA*", 0},
    {"BMMA*", 0},
    {"BGMMA*", 0},
    {"*MMA*", FUSED},
    {"*FMUL*", OP_FMUL},
    {"DMUL*", OP_FMUL},
    {"HMUL2*", OP_FMUL},
    {"*FADD*", OP_FADD},
    {"DADD*", OP_FADD},
    {"HADD2*", OP_FADD},
    {"*", 0},
};

// Operand `index`, or "".
static char *operand_of(const Instruction *instruction, guint index) {
    const char *rest = strstr(instruction->text, instruction->mnemonic);
    g_auto(GStrv) operands = g_strsplit(rest + strlen(instruction->mnemonic), ",", -1);
    return g_strstrip(g_strdup(index < g_strv_length(operands) ? operands[index] : ""));
}

// ptxas writes much as a fused operation. With a negative zero to add it only multiplies, and with
// a one to multiply it only adds. With nothing left, it moves, converts, or changes a sign.
static uint32_t arithmetic_of(const Instruction *instruction, uint32_t ops) {
    const bool adds_nothing = strstr(instruction->text, ", -RZ") != NULL;
    if (ops != FUSED)
        return adds_nothing ? 0 : ops;
    g_autofree char *factor = operand_of(instruction, 1);
    if (g_str_has_prefix(factor, "-RZ"))
        return 0;
    return (strstr(instruction->text, ", 1, 1, ") ? 0 : OP_FMUL) | (adds_nothing ? 0 : OP_FADD);
}

// A branch may also have a predicate among its operands, or a table of targets.
static bool is_conditional(const Instruction *instruction) {
    g_autofree char *first = operand_of(instruction, 0);
    const char *name = first + strspn(first, "!~U");
    return instruction->text[0] == '@' || (name[0] == 'P' && g_ascii_isdigit(name[1])) ||
           strstr(instruction->text, ", (BB");
}

static uint32_t ops_of(const Instruction *instruction) {
    const char *text = instruction->text;
    uint32_t ops = ops_matching(patterns, instruction->mnemonic);
    if (ops & FUSED)
        return arithmetic_of(instruction, ops);
    if (text[0] == '@' && g_str_has_prefix(instruction->mnemonic, "EXIT"))
        ops = OP_BRANCH;
    if ((ops & OP_BRANCH) && is_conditional(instruction))
        ops |= OP_CONDITIONAL;
    // Bank 0 has the parameters, and the launch's sizes.
    return ops | ((ops & OP_LOAD) && strstr(text, " c[0x0]") ? OP_HOUSEKEEPING : 0);
}

void sass_classify(Function *function) {
    // An integer division takes the reciprocal of its divisor, converted with rounding up.
    g_autoptr(GHashTable) divisors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const bool is_library = g_str_has_prefix(function->name, "__cuda_");
    for (guint i = 0; i < function->instructions->len; i++) {
        Instruction *instruction = &g_array_index(function->instructions, Instruction, i);
        const char *mnemonic = instruction->mnemonic;
        instruction->ops = is_library ? OP_HOUSEKEEPING : ops_of(instruction);
        if (g_str_has_prefix(mnemonic, "I2F") && strstr(mnemonic, ".RP"))
            g_hash_table_add(divisors, operand_of(instruction, 0));
        g_autofree char *source = instruction->ops & OP_FDIV ? operand_of(instruction, 1) : NULL;
        if (source && g_hash_table_remove(divisors, source))
            instruction->ops = 0;
    }
}
