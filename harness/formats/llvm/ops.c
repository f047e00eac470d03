#include "formats/llvm/reader.h"

static const OpPattern opcodes[] = {
    {"load", OP_LOAD},
    {"store", OP_STORE},
    {"fadd", OP_FADD},
    {"fsub", OP_FADD},
    {"fmul", OP_FMUL},
    {"fdiv", OP_FDIV},
    {"call", OP_CALL},
    {"invoke", OP_CALL},
    {"callbr", OP_CALL},
    {"br", OP_BRANCH},
    {"switch", OP_BRANCH | OP_CONDITIONAL},
    {"indirectbr", OP_BRANCH},
    {"fence", OP_BARRIER},
    {"atomicrmw", OP_ATOMIC},
    {"cmpxchg", OP_ATOMIC},
    {"alloca", OP_HOUSEKEEPING},
    {"phi", OP_HOUSEKEEPING},
    {"*", 0},
};

// An intrinsic is an operation, not a call.
static const OpPattern callees[] = {
    {"llvm.lifetime.*", OP_HOUSEKEEPING},
    {"llvm.experimental.noalias.*", OP_HOUSEKEEPING},
    {"llvm.fma.*", OP_FMUL | OP_FADD},
    {"llvm.fmuladd.*", OP_FMUL | OP_FADD},
    {"llvm.nvvm.fma.*", OP_FMUL | OP_FADD},
    {"llvm.*.fadd.*", OP_FADD},
    {"llvm.*.fsub.*", OP_FADD},
    {"llvm.*.fmul.*", OP_FMUL},
    {"llvm.*.fdiv.*", OP_FDIV},
    {"llvm.nvvm.div.*", OP_FDIV},
    {"llvm.memcpy*", OP_LOAD | OP_STORE},
    {"llvm.memmove*", OP_LOAD | OP_STORE},
    {"llvm.memset*", OP_STORE},
    {"llvm.*.load*", OP_LOAD},
    {"llvm.*.gather*", OP_LOAD},
    {"llvm.*.store*", OP_STORE},
    {"llvm.*.scatter*", OP_STORE},
    {"llvm.amdgcn.sched.*", 0},
    {"llvm.*barrier*", OP_BARRIER},
    {"llvm.nvvm.bar.*", OP_BARRIER},
    {"llvm.nvvm.membar.*", OP_BARRIER},
    {"llvm.*", 0},
    {"_Z7barrier*", OP_CALL | OP_BARRIER},
    {"_Z18work_group_barrier*", OP_CALL | OP_BARRIER},
    {"*", OP_CALL},
};

uint32_t llvm_ops(const char *opcode, const char *text, const char *callee) {
    const uint32_t ops = ops_matching(opcodes, opcode);
    if (ops == OP_CALL && callee)
        return g_str_has_prefix(callee, "llvm.") && strstr(callee, ".atomic")
                   ? OP_ATOMIC
                   : ops_matching(callees, callee);
    if (ops == OP_CALL && strstr(text, " asm "))
        return 0;
    if (g_str_has_prefix(text, "br i1 "))
        return ops | OP_CONDITIONAL;
    if (g_str_has_prefix(text, "load atomic ") || g_str_has_prefix(text, "store atomic "))
        return ops | OP_ATOMIC;
    return ops;
}
