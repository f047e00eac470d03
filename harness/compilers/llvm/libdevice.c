// libclc leaves intrinsics that NVPTX cannot select. They become calls of CUDA's libdevice, one for
// each element, and so stand among the kernel's imports.
#include "compilers/llvm/job.h"

enum { MAX_OPERANDS = 2 };

typedef enum Native {
    NEVER,
    IF_APPROXIMATE, // for `float`, where the call allows an approximation
    UNLESS_DOUBLE,
} Native;

typedef struct MathFunction {
    const char *name;
    Native native; // when PTX has an instruction for it
} MathFunction;

static const MathFunction math_functions[] = {
    {"acos", NEVER},
    {"asin", NEVER},
    {"atan", NEVER},
    {"atan2", NEVER},
    {"cos", IF_APPROXIMATE},
    {"cosh", NEVER},
    {"exp", NEVER},
    {"exp10", NEVER},
    {"exp2", LLVM_VERSION_MAJOR >= 20 ? UNLESS_DOUBLE : NEVER},
    {"log", NEVER},
    {"log10", NEVER},
    {"log2", NEVER},
    {"pow", NEVER},
    {"powi", NEVER},
    {"sin", IF_APPROXIMATE},
    {"sinh", NEVER},
    {"tan", NEVER},
    {"tanh", NEVER},
};

static const MathFunction *math_function_of(LLVMValueRef function) {
    if (LLVMGetIntrinsicID(function) == 0)
        return NULL;
    const char *name = llvm_name(function) + strlen("llvm.");
    for (size_t i = 0; i < G_N_ELEMENTS(math_functions); i++)
        if (g_str_has_prefix(name, math_functions[i].name) &&
            name[strlen(math_functions[i].name)] == '.')
            return &math_functions[i];
    return NULL;
}

static bool is_vector(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

static LLVMTypeRef element_type(LLVMValueRef value) {
    return is_vector(value) ? LLVMGetElementType(LLVMTypeOf(value)) : LLVMTypeOf(value);
}

static bool is_double(LLVMValueRef value) {
    return LLVMGetTypeKind(element_type(value)) == LLVMDoubleTypeKind;
}

static bool is_native(const MathFunction *math, LLVMValueRef call) {
    if (math->native == NEVER || is_double(call))
        return false;
    return math->native == UNLESS_DOUBLE || (LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc);
}

// libdevice has no 16-bit functions, so those go through `float`.
static LLVMValueRef call_for_lane(LLVMBuilderRef builder, const MathFunction *math,
                                  LLVMValueRef call, LLVMValueRef lane) {
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetCalledValue(call));
    LLVMTypeRef real =
        is_double(call) ? element_type(call) : LLVMFloatTypeInContext(LLVMGetModuleContext(module));
    const unsigned count = MIN(LLVMGetNumArgOperands(call), MAX_OPERANDS);
    LLVMValueRef operands[MAX_OPERANDS];
    LLVMTypeRef types[MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++) {
        operands[i] = LLVMGetOperand(call, i);
        if (is_vector(operands[i]))
            operands[i] = LLVMBuildExtractElement(builder, operands[i], lane, "");
        if (LLVMGetTypeKind(LLVMTypeOf(operands[i])) != LLVMIntegerTypeKind)
            operands[i] = LLVMBuildFPCast(builder, operands[i], real, "");
        types[i] = LLVMTypeOf(operands[i]);
    }
    g_autofree char *name = g_strconcat("__nv_", math->name, is_double(call) ? "" : "f", NULL);
    LLVMTypeRef type = LLVMFunctionType(real, types, count, false);
    LLVMValueRef callee = LLVMGetNamedFunction(module, name);
    if (!callee)
        callee = LLVMAddFunction(module, name, type);
    LLVMValueRef result = LLVMBuildCall2(builder, type, callee, operands, count, "");
    return LLVMBuildFPCast(builder, result, element_type(call), "");
}

static void replace_call(const MathFunction *math, LLVMValueRef call) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(call));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderBefore(builder, call);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(call));
    const unsigned lanes = is_vector(call) ? LLVMGetVectorSize(LLVMTypeOf(call)) : 1;
    for (unsigned i = 0; i < lanes; i++) {
        LLVMValueRef lane = LLVMConstInt(LLVMInt32TypeInContext(context), i, false);
        LLVMValueRef element = call_for_lane(builder, math, call, lane);
        result =
            is_vector(call) ? LLVMBuildInsertElement(builder, result, element, lane, "") : element;
    }
    LLVMDisposeBuilder(builder);
    LLVMReplaceAllUsesWith(call, result);
    LLVMInstructionEraseFromParent(call);
}

bool llvm_call_libdevice(LLVMModuleRef module) {
    bool changed = false;
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        const MathFunction *math = math_function_of(function);
        if (!math)
            continue;
        g_autoptr(GPtrArray) calls = llvm_calls_of(function);
        for (guint i = 0; i < calls->len; i++)
            if (!is_native(math, calls->pdata[i])) {
                replace_call(math, calls->pdata[i]);
                changed = true;
            }
        if (calls->len > 0 && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    }
    return changed;
}
