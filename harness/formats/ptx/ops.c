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
    {"cp.async*.global*", OP_LOAD | OP_STORE},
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
           strstr(mnemonic, ".bf16");
}

uint32_t ptx_ops(const char *mnemonic, const char *operands, bool predicated) {
    uint32_t ops = ops_matching(patterns, mnemonic);
    if (ops & ARITHMETIC && !is_float(mnemonic))
        ops = 0;
    if (ops & OP_BRANCH && predicated)
        ops |= OP_CONDITIONAL;
    // Setting up the stack.
    return g_str_has_prefix(operands, "%SP") ? ops | OP_HOUSEKEEPING : ops;
}
