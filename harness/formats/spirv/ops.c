#include "formats/spirv/ops.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>

#include "model/program.h"

enum { OP_TYPE_COOPERATIVE_MATRIX = 4456, OP_TYPE_COOPERATIVE_VECTOR = 5288 };

static uint32_t extended_ops(const SpirvModule *module, const SpirvRecord *record) {
    const char *set = spirv_string(spirv_operand(module, record, 3), 2);
    const uint32_t number = spirv_word(record, 4);
    if (g_str_equal(set, "GLSL.std.450"))
        return number == GLSLstd450Fma ? OP_FMUL | OP_FADD : 0;
    if (!g_str_equal(set, "OpenCL.std"))
        return 0;
    if (number == OpenCLstd_Fma || number == OpenCLstd_Mad)
        return OP_FMUL | OP_FADD;
    if (number == OpenCLstd_Native_divide || number == OpenCLstd_Half_divide ||
        number == OpenCLstd_Native_recip || number == OpenCLstd_Half_recip)
        return OP_FDIV;
    if (number == OpenCLstd_Vloadn || number == OpenCLstd_Vload_half ||
        number == OpenCLstd_Vload_halfn || number == OpenCLstd_Vloada_halfn)
        return OP_LOAD;
    return number >= OpenCLstd_Vstoren && number <= OpenCLstd_Vstorea_halfn_r ? OP_STORE : 0;
}

// The first row whose text starts an instruction's line gives its classes. A row with a number is
// for an opcode that old tools cannot spell.
static const struct {
    const char *start;
    uint32_t ops;
    uint32_t opcode;
} op_classes[] = {
    {"Load ", OP_LOAD, 0},
    {"Store ", OP_STORE, 0},
    {"FAdd ", OP_FADD, 0},
    {"FSub ", OP_FADD, 0},
    {"FMul ", OP_FMUL, 0},
    {"FDiv ", OP_FDIV, 0},
    {"Branch ", OP_BRANCH, 0},
    {"BranchConditional ", OP_BRANCH | OP_CONDITIONAL, 0},
    {"Switch ", OP_BRANCH | OP_CONDITIONAL, 0},
    {"FunctionCall ", OP_CALL, 0},
    {"Variable ", OP_HOUSEKEEPING, 0},
    {"Phi ", OP_HOUSEKEEPING, 0},
    {"SelectionMerge ", OP_HOUSEKEEPING, 0},
    {"LoopMerge ", OP_HOUSEKEEPING, 0},
    {"Undef ", OP_HOUSEKEEPING, 0},
    {"Lifetime", OP_HOUSEKEEPING, 0},
    {"Unreachable", OP_HOUSEKEEPING, 0},
    {"Nop", OP_HOUSEKEEPING, 0},
    {"VectorTimesScalar ", OP_FMUL, 0},
    {"MatrixTimesScalar ", OP_FMUL, 0},
    {"OuterProduct ", OP_FMUL, 0},
    {"VectorTimesMatrix ", OP_FMUL | OP_FADD, 0},
    {"MatrixTimes", OP_FMUL | OP_FADD, 0},
    {"Dot ", OP_FMUL | OP_FADD, 0},
    {"FDot", OP_FMUL | OP_FADD, 0},
    {"FmaKHR ", OP_FMUL | OP_FADD, 4427},
    {"GroupFAdd", OP_FADD, 0},
    {"GroupNonUniformFAdd ", OP_FADD, 0},
    {"GroupFMul", OP_FMUL, 0},
    {"GroupNonUniformFMul ", OP_FMUL, 0},
    {"UntypedVariableKHR ", OP_HOUSEKEEPING, 4418},
    {"CooperativeMatrixLoadTensorNV ", OP_LOAD, 5367},
    {"CooperativeMatrixStoreTensorNV ", OP_STORE, 5368},
    {"CooperativeMatrixLoad", OP_LOAD, 4457},
    {"CooperativeMatrixStore", OP_STORE, 4458},
    {"CooperativeMatrixMulAdd", OP_FMUL | OP_FADD, 4459},
    {"CooperativeVectorLoadNV ", OP_LOAD, 5302},
    {"CooperativeVectorStoreNV ", OP_STORE, 5303},
    {"CooperativeVectorMatrixMulNV ", OP_FMUL | OP_FADD, 5289},
    {"CooperativeVectorMatrixMulAddNV ", OP_FMUL | OP_FADD, 5292},
    {"FunctionPointerCall", OP_CALL, 0},
    {"CopyMemory", OP_LOAD | OP_STORE, 0},
    {"ImageRead ", OP_LOAD, 0},
    {"ImageFetch ", OP_LOAD, 0},
    {"ImageSample", OP_LOAD, 0},
    {"ImageGather ", OP_LOAD, 0},
    {"ImageDrefGather ", OP_LOAD, 0},
    {"ImageSparseTexelsResident ", 0, 0},
    {"ImageSparse", OP_LOAD, 0},
    {"ImageWrite ", OP_STORE, 0},
    {"SubgroupBlockRead", OP_LOAD, 0},
    {"SubgroupBlockWrite", OP_STORE, 0},
    {"GroupAsyncCopy ", OP_LOAD | OP_STORE, 0},
    {"MemoryNamedBarrier ", OP_BARRIER, 0},
    {"ControlBarrier", OP_BARRIER, 0},
    {"MemoryBarrier ", OP_BARRIER, 0},
    {"AtomicLoad ", OP_ATOMIC | OP_LOAD, 0},
    {"AtomicStore ", OP_ATOMIC | OP_STORE, 0},
    {"Atomic", OP_ATOMIC, 0},
};

static bool makes_integers(const SpirvModule *module, const SpirvRecord *record) {
    const SpirvRecord *type = spirv_definition(module, record->type);
    return (type->opcode == OP_TYPE_COOPERATIVE_MATRIX ||
            type->opcode == OP_TYPE_COOPERATIVE_VECTOR ||
            type->opcode == SpvOpTypeCooperativeMatrixNV) &&
           spirv_operand(module, type, 2)->opcode == SpvOpTypeInt;
}

static uint32_t listed_ops(const SpirvRecord *record, const char *line) {
    const char *name = line + strnlen(line, strlen("Op"));
    for (size_t i = 0; i < G_N_ELEMENTS(op_classes); i++)
        if (g_ascii_isdigit(*name)
                ? op_classes[i].opcode == record->opcode
                : name[0] == op_classes[i].start[0] && g_str_has_prefix(name, op_classes[i].start))
            return op_classes[i].ops;
    return 0;
}

uint32_t spirv_ops(const SpirvModule *module, const SpirvRecord *record, const char *line) {
    if (record->opcode == SpvOpExtInst)
        return extended_ops(module, record);
    // A parameter's copy into its variable.
    if (record->opcode == SpvOpStore && spirv_operand(module, record, 1)->opcode == SpvOpVariable &&
        spirv_operand(module, record, 1)->function &&
        spirv_operand(module, record, 2)->opcode == SpvOpFunctionParameter)
        return OP_STORE | OP_HOUSEKEEPING;
    const uint32_t floating = OP_FADD | OP_FMUL | OP_FDIV;
    return listed_ops(record, line) & ~(makes_integers(module, record) ? floating : 0);
}
