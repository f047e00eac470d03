// Lowers printf to what the target's runtime serves. The new instructions keep the call's line.
#include "compilers/llvm/job.h"

static LLVMValueRef function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

// Why neither runtime can take the value, or NULL.
static const char *unprintable(LLVMValueRef value) {
    switch (LLVMGetTypeKind(LLVMTypeOf(value))) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64 ? "an integer of over 64 bits" : NULL;
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind:
        return NULL;
    case LLVMVectorTypeKind:
        return "a vector";
    default:
        return "not a number or a pointer";
    }
}

static bool check_call(LlvmJob *job, LLVMValueRef call) {
    const char *caller = llvm_name(function_of(call));
    const unsigned count = LLVMGetNumArgOperands(call);
    if (count == 0 || LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 0))) != LLVMPointerTypeKind)
        return llvm_job_fail(job, call, "printf in %s has no format", caller);
    if (LLVMGetFirstUse(call) && LLVMTypeOf(call) != LLVMInt32TypeInContext(job->context))
        return llvm_job_fail(job, call, "printf in %s must return i32", caller);
    for (unsigned i = 1; i < count; i++) {
        const char *what = unprintable(LLVMGetOperand(call, i));
        if (what)
            return llvm_job_fail(job, call,
                                 "argument %u of printf in %s is %s, which %s cannot print: pass "
                                 "its elements one by one",
                                 i + 1, caller, what, job->settings->target->name);
    }
    return true;
}

// C's promotions, which OpenCL C and IR may leave out. Pointers become generic ones.
static LLVMValueRef promote(LLVMBuilderRef builder, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMContextRef context = LLVMGetTypeContext(type);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildPointerCast(builder, value, LLVMPointerTypeInContext(context, 0), "");
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return LLVMBuildFPCast(builder, value, LLVMDoubleTypeInContext(context), "");
    const unsigned bits = LLVMGetIntTypeWidth(type);
    return LLVMBuildIntCast2(builder, value, LLVMIntTypeInContext(context, bits > 32 ? 64 : 32),
                             bits > 1, "");
}

static LLVMValueRef store_values(LLVMBuilderRef builder, LLVMValueRef function,
                                 LLVMValueRef *values, unsigned count) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(values[i]);
    LLVMTypeRef record = LLVMStructTypeInContext(context, types, count, false);
    LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderBefore(at_entry, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMSetCurrentDebugLocation2(at_entry, NULL);
    LLVMValueRef buffer = LLVMBuildAlloca(at_entry, record, "printf.values");
    LLVMDisposeBuilder(at_entry);
    for (unsigned i = 0; i < count; i++)
        LLVMBuildStore(builder, values[i], LLVMBuildStructGEP2(builder, record, buffer, i, ""));
    return buffer;
}

static LLVMValueRef emit_vprintf(const LlvmJob *job, LLVMBuilderRef builder, LLVMValueRef call,
                                 LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef pointer = LLVMPointerTypeInContext(job->context, 0);
    LLVMTypeRef type = LLVMFunctionType(LLVMInt32TypeInContext(job->context),
                                        (LLVMTypeRef[]){pointer, pointer}, 2, false);
    LLVMValueRef callee = LLVMGetNamedFunction(job->module, "vprintf");
    if (!callee)
        callee = LLVMAddFunction(job->module, "vprintf", type);
    LLVMValueRef values = count > 1
                              ? store_values(builder, function_of(call), arguments + 1, count - 1)
                              : LLVMConstNull(pointer);
    return LLVMBuildCall2(builder, type, callee, (LLVMValueRef[]){arguments[0], values}, 2, "");
}

static void lower_call(const LlvmJob *job, LLVMValueRef call) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->context);
    LLVMPositionBuilderBefore(builder, call);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
    const unsigned count = LLVMGetNumArgOperands(call);
    g_autofree LLVMValueRef *arguments = g_new0(LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = promote(builder, LLVMGetOperand(call, i));
    LLVMValueRef result = job->backend.printf_style == PRINTF_HOSTCALL
                              ? bridge_emit_amdgpu_printf(call, arguments, count)
                              : emit_vprintf(job, builder, call, arguments, count);
    LLVMDisposeBuilder(builder);
    if (LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(call, result);
    LLVMInstructionEraseFromParent(call);
}

bool llvm_lower_printf(LlvmJob *job, bool *changed) {
    *changed = false;
    LLVMValueRef declaration = LLVMGetNamedFunction(job->module, "printf");
    if (job->backend.printf_style == PRINTF_CALL || !declaration || !LLVMIsDeclaration(declaration))
        return true;
    g_autoptr(GPtrArray) calls = llvm_calls_of(declaration);
    // The list of uses has the last call first.
    for (guint i = calls->len; i-- > 0;) {
        if (!check_call(job, calls->pdata[i]))
            return false;
        lower_call(job, calls->pdata[i]);
        *changed = true;
    }
    if (*changed && !LLVMGetFirstUse(declaration))
        LLVMDeleteFunction(declaration);
    return true;
}
