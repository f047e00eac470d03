// Leaves a module with its kernels, each under its own name, and hides the rest.
#include "compilers/llvm/job.h"

#include "base/text.h"
#include "formats/symbols.h"

// The wrapper's call of the body, if the wrapper is one block as clang writes it.
static LLVMValueRef call_in_wrapper(LLVMValueRef kernel, LLVMValueRef body) {
    if (LLVMCountBasicBlocks(kernel) != 1)
        return NULL;
    for (LLVMValueRef at = LLVMGetFirstInstruction(LLVMGetFirstBasicBlock(kernel)); at;
         at = LLVMGetNextInstruction(at))
        if (LLVMIsACallInst(at) && LLVMGetCalledValue(at) == body)
            return at;
    return NULL;
}

// The wrapper stores each parameter in a slot and loads it again, as the body is about to do.
static void forward_parameter(LLVMValueRef parameter) {
    LLVMUseRef use = LLVMGetFirstUse(parameter);
    LLVMValueRef store = use && !LLVMGetNextUse(use) ? LLVMIsAStoreInst(LLVMGetUser(use)) : NULL;
    if (!store || LLVMGetOperand(store, 0) != parameter)
        return;
    LLVMValueRef slot = LLVMGetOperand(store, 1);
    LLVMValueRef load = NULL;
    for (use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (user == store)
            continue;
        if (load || !LLVMIsALoadInst(user) || LLVMTypeOf(user) != LLVMTypeOf(parameter))
            return;
        load = user;
    }
    if (!load)
        return;
    LLVMReplaceAllUsesWith(load, parameter);
    LLVMInstructionEraseFromParent(load);
    LLVMInstructionEraseFromParent(store);
}

// Moves what the call's arguments still need, such as the copy of a struct, to the builder. Clones
// leave the wrapper's debug records behind.
static void move_prologue(LLVMValueRef call, LLVMBuilderRef builder, LLVMMetadataRef location) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
    for (LLVMValueRef at = LLVMGetPreviousInstruction(call), earlier = NULL; at; at = earlier) {
        earlier = LLVMGetPreviousInstruction(at);
        if ((LLVMIsAAllocaInst(at) || LLVMIsACastInst(at)) && !LLVMGetFirstUse(at))
            LLVMInstructionEraseFromParent(at);
    }
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at != call;
         at = LLVMGetNextInstruction(at)) {
        LLVMValueRef copy = LLVMInstructionClone(at);
        LLVMInsertIntoBuilder(builder, copy);
        LLVMInstructionSetDebugLoc(copy, LLVMIsAAllocaInst(at) ? NULL : location);
        LLVMReplaceAllUsesWith(at, copy);
    }
}

static void take_subprogram(LLVMValueRef kernel, LLVMMetadataRef subprogram) {
    enum { LINKAGE_NAME_OPERAND = 3 };
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(kernel));
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(context, subprogram), LINKAGE_NAME_OPERAND,
                                 NULL);
    LLVMSetSubprogram(kernel, subprogram);
}

// Consumes `body`. Inlining would leave a frame at a line that has no call.
static void splice(LLVMValueRef kernel, LLVMValueRef call, LLVMValueRef body) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(kernel));
    LLVMMetadataRef subprogram = LLVMGetSubprogram(body);
    LLVMMetadataRef heading =
        subprogram ? LLVMDIBuilderCreateDebugLocation(context, LLVMDISubprogramGetLine(subprogram),
                                                      0, subprogram, NULL)
                   : NULL;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        forward_parameter(LLVMGetParam(kernel, i));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(
        builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(body)));
    move_prologue(call, builder, heading);
    LLVMDisposeBuilder(builder);
    for (unsigned i = 0; i < LLVMCountParams(body); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(body, i), LLVMGetOperand(call, i));

    LLVMDeleteBasicBlock(LLVMGetInstructionParent(call));
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(body));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(kernel, block);
    }
    LLVMDeleteFunction(body);
    if (subprogram)
        take_subprogram(kernel, subprogram);
}

// Another kernel calls this one, and that call needs a plain function.
static void keep_for_callers(LLVMValueRef body, LLVMValueRef kernel) {
    LLVMValueRef copy = bridge_clone_function(body);
    LLVMReplaceAllUsesWith(body, copy);
    g_autofree char *name = g_strconcat(llvm_name(kernel), "_called", NULL);
    LLVMSetValueName2(copy, name, strlen(name));
    LLVMSetLinkage(copy, LLVMInternalLinkage);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(copy);
    LLVMGlobalClearMetadata(copy);
    if (subprogram)
        take_subprogram(copy, subprogram);
}

void llvm_unwrap_kernels(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (kernel, module) {
        if (LLVMIsDeclaration(kernel))
            continue;
        g_autofree char *name = g_strconcat(KERNEL_BODY_PREFIX, llvm_name(kernel), NULL);
        LLVMValueRef body = LLVMGetNamedFunction(module, name);
        if (!body || LLVMIsDeclaration(body))
            continue;
        LLVMValueRef call = call_in_wrapper(kernel, body);
        if (!call) {
            // An optimiser has inlined it already, and this is the dead copy.
            if (!LLVMGetFirstUse(body))
                LLVMDeleteFunction(body);
            continue;
        }
        if (LLVMGetNextUse(LLVMGetFirstUse(body)))
            keep_for_callers(body, kernel);
        splice(kernel, call, body);
    }
}

static bool refuse_entry(LlvmJob *job) {
    g_autoptr(GPtrArray) names = strings_new();
    FOR_EACH_FUNCTION (function, job->module)
        if (!LLVMIsDeclaration(function) && llvm_is_kernel(function))
            g_ptr_array_add(names, g_strdup(llvm_name(function)));
    g_autofree char *message = word_unknown("entry", job->settings->entry, strings_vector(names));
    return llvm_job_fail(job, NULL, "%s", message);
}

static bool has_kernels(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && llvm_is_kernel(function))
            return true;
    return false;
}

// Were it internal, LLVM would make a relative table of it, which it can do only in address space
// 0.
static bool is_table_of_far_pointers(LLVMValueRef global) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
           LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMPointerTypeKind &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != 0;
}

bool llvm_internalise(LlvmJob *job) {
    const char *entry_name = job->settings->entry;
    LLVMValueRef entry = entry_name ? LLVMGetNamedFunction(job->module, entry_name) : NULL;
    if (entry_name && (!entry || LLVMIsDeclaration(entry)))
        return refuse_entry(job);
    // A file of helpers alone would be left with no code.
    if (!entry && !has_kernels(job->module))
        return true;
    FOR_EACH_FUNCTION (function, job->module)
        if (!LLVMIsDeclaration(function) && (entry ? function != entry : !llvm_is_kernel(function)))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    // A variable stays: the host may read what a kernel stores in it.
    for (LLVMValueRef global = LLVMGetFirstGlobal(job->module); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMIsGlobalConstant(global) && !LLVMIsDeclaration(global) &&
            LLVMGetLinkage(global) == LLVMExternalLinkage && !is_table_of_far_pointers(global))
            LLVMSetLinkage(global, LLVMInternalLinkage);
    return true;
}
