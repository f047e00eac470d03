#include "compilers/llvm/job.h"

char *llvm_attribute(LLVMValueRef function, const char *name) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
    if (!attribute)
        return NULL;
    unsigned length = 0;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return g_strndup(value ? value : "", length);
}

void llvm_set_attribute(LLVMValueRef function, const char *name, const char *value) {
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
    if (!value)
        return;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(context, name, strlen(name), value, strlen(value)));
}

GPtrArray *llvm_calls_of(LLVMValueRef function) {
    GPtrArray *calls = g_ptr_array_new();
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsACallInst(user) && LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1) == use)
            g_ptr_array_add(calls, user);
    }
    return calls;
}
