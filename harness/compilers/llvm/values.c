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

static bool any_instruction(LLVMModuleRef module, bool (*test)(LLVMValueRef instruction)) {
    FOR_EACH_FUNCTION (function, module)
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block))
            for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
                 at = LLVMGetNextInstruction(at))
                if (test(at))
                    return true;
    return false;
}

static bool is_call(LLVMValueRef at) {
    return LLVMIsACallInst(at) || LLVMIsACallBrInst(at) || LLVMIsAInvokeInst(at);
}

static bool assembles_file(LLVMValueRef at) {
    return is_call(at) && LLVMIsAInlineAsm(LLVMGetCalledValue(at)) &&
           names_file(LLVMGetInlineAsmAsmString(LLVMGetCalledValue(at), &(size_t){0}));
}

bool llvm_assembles_files(LLVMModuleRef module) {
    return any_instruction(module, assembles_file) ||
           names_file(LLVMGetModuleInlineAsm(module, &(size_t){0}));
}

static bool has_source_offset(LLVMValueRef at) {
    static const char kind[] = "srcloc";
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(at));
    return is_call(at) &&
           LLVMGetMetadata(at, LLVMGetMDKindIDInContext(context, kind, sizeof kind - 1));
}

bool llvm_has_source_offsets(LLVMModuleRef module) {
    return any_instruction(module, has_source_offset);
}
