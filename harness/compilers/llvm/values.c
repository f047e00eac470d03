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

static bool names_file(const char *assembly) {
    return assembly && strcasestr(assembly, ".inc");
}

static bool block_assembles_files(LLVMBasicBlockRef block) {
    size_t size = 0;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
        const bool calls = LLVMIsACallInst(at) || LLVMIsACallBrInst(at) || LLVMIsAInvokeInst(at);
        if (calls && LLVMIsAInlineAsm(LLVMGetCalledValue(at)) &&
            names_file(LLVMGetInlineAsmAsmString(LLVMGetCalledValue(at), &size)))
            return true;
    }
    return false;
}

bool llvm_assembles_files(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block))
            if (block_assembles_files(block))
                return true;
    return names_file(LLVMGetModuleInlineAsm(module, &(size_t){0}));
}
