// What each PTX instruction does.
#include "formats/ptx/reader.h"

enum { ARITHMETIC = OP_FADD | OP_FMUL | OP_FDIV };

static const OpPattern patterns[] = {
    {"ld.param*", OP_HOUSEKEEPING},
    {"st.param*", OP_HOUSEKEEPING},
    {"ld*", OP_LOAD},
    {"tex.*", OP_LOAD},
    {"tld4.*", OP_LOAD},
    {"suld.*", OP_LOAD},
    {"wmma.load*", OP_LOAD},
    {"st.*", OP_STORE},
    {"stmatrix*", OP_STORE},
    {"sust.*", OP_STORE},
    {"wmma.store*", OP_STORE},
    {"multimem.ld*", OP_LOAD},
    {"multimem.st*", OP_STORE},
    {"multimem.red*", OP_ATOMIC},
    {"tcgen05.ld*", OP_LOAD},
    {"tcgen05.st*", OP_STORE},
    {"tcgen05.cp*", OP_LOAD | OP_STORE},
    {"tcgen05.fence*", OP_BARRIER},
    {"cp.async*.prefetch*", 0},
    {"cp.async*.global*", OP_LOAD | OP_STORE},
    {"cp.async.bulk.shared*", OP_LOAD | OP_STORE},
    {"cp.reduce.*", OP_LOAD | OP_ATOMIC},
    {"mbarrier.*", OP_BARRIER},
    {"wgmma.fence*", OP_BARRIER},
    {"atom.*", OP_ATOMIC},
    {"red.*", OP_ATOMIC},
    {"sured.*", OP_ATOMIC},
    {"bar*", OP_BARRIER},
    {"membar*", OP_BARRIER},
    {"fence*", OP_BARRIER},
    {"brx*", OP_BRANCH | OP_CONDITIONAL},
    {"bra*", OP_BRANCH},
    {"call*", OP_CALL},
    {"add.*", OP_FADD},
    {"sub.*", OP_FADD},
    {"mul.*", OP_FMUL},
    {"fma.*", OP_FMUL | OP_FADD},
    {"mad.*", OP_FMUL | OP_FADD},
    {"*mma.*", OP_FMUL | OP_FADD},
    {"div.*", OP_FDIV},
    {"rcp.*", OP_FDIV},
    {"*", 0},
};

static bool is_float(const char *mnemonic) {
    return strstr(mnemonic, ".f32") || strstr(mnemonic, ".f64") || strstr(mnemonic, ".f16") ||
           strstr(mnemonic, ".bf16") ||
           (strstr(mnemonic, ".kind::") && !strstr(mnemonic, ".kind::i"));
}

static bool is_ordered(const char *mnemonic) {
    return strstr(mnemonic, ".relaxed") || strstr(mnemonic, ".acquire") ||
           strstr(mnemonic, ".release");
}

uint32_t ptx_ops(const char *mnemonic, const char *operands, bool predicated) {
    uint32_t ops = ops_matching(patterns, mnemonic);
    if (ops & ARITHMETIC && !is_float(mnemonic))
        ops = 0;
    if (ops & (OP_LOAD | OP_STORE) && is_ordered(mnemonic))
        ops |= OP_ATOMIC;
    if (ops & OP_BRANCH && predicated)
        ops |= OP_CONDITIONAL;
    // Setting up the stack.
    return g_str_has_prefix(operands, "%SP") ? ops | OP_HOUSEKEEPING : ops;
}

// Of a word such as "f16x2" or "pred"; 0 if it is no type.
static int64_t type_bits(const char *word) {
    if (g_str_has_prefix(word, "pred"))
        return 1;
    word += g_str_has_prefix(word, "bf") || g_str_has_prefix(word, "tf");
    if (!*word || !strchr("busf", *word) || !g_ascii_isdigit(word[1]))
        return 0;
    char *rest = NULL;
    const int64_t bits = (uint16_t)g_ascii_strtoull(word + 1, &rest, 10);
    return g_str_has_prefix(rest, "x2") ? 2 * bits : bits;
}

int64_t ptx_result_bits(const char *mnemonic, size_t count) {
    enum { NARROWEST_REGISTER = 16 };
    if (g_str_has_prefix(mnemonic, "setp.") || g_str_has_prefix(mnemonic, "testp."))
        return 1;
    int64_t bits = 0;
    for (const char *at = mnemonic; bits == 0 && (at = strchr(at, '.'));)
        bits = type_bits(++at);
    if (strstr(mnemonic, ".wide"))
        return 2 * bits;
    if (g_str_has_prefix(mnemonic, "mov.") && count > 1)
        bits /= (int64_t)count;
    return bits == 1 ? bits : MAX(bits, NARROWEST_REGISTER);
}
