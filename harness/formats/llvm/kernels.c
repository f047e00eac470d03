// Which functions of a module are kernels, and what they state and reach.
#include <llvm-c/Target.h>
#include <stdlib.h>

#include "formats/llvm/module.h"
#include "formats/llvm/reader.h"

typedef struct Walk {
    LLVMModuleRef module;
    GHashTable *symbols;
    bool is_cpu;
} Walk;

static const char *name_of(LLVMValueRef value) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length > 0 ? name : "";
}

static Symbol *symbol_of(const Walk *walk, LLVMValueRef global) {
    if (*name_of(global))
        return symbols_get(walk->symbols, name_of(global));
    g_autofree char *name = g_strdup_printf("%p", (void *)global);
    return symbols_get(walk->symbols, name);
}

static GPtrArray *node_operands(LLVMValueRef node) {
    GPtrArray *operands = g_ptr_array_new();
    if (node) {
        g_ptr_array_set_size(operands, (gint)LLVMGetMDNodeNumOperands(node));
        LLVMGetMDNodeOperands(node, (LLVMValueRef *)operands->pdata);
    }
    return operands;
}

static LLVMValueRef attached_node(LLVMValueRef function, const char *kind) {
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
    const unsigned id = LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind));
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    LLVMValueRef node = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == id)
            node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

GPtrArray *llvm_function_metadata(LLVMValueRef function, const char *kind) {
    return node_operands(attached_node(function, kind));
}

// Notes the globals among the operands, also those deep in constants.
static void add_uses(const Walk *walk, Symbol *user, LLVMValueRef value, GHashTable *seen) {
    const int count = LLVMGetNumOperands(value);
    for (int i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(value, (unsigned)i);
        if (!operand || !LLVMIsAConstant(operand))
            continue;
        if (LLVMIsAGlobalValue(operand))
            symbol_use(user, symbol_of(walk, operand));
        else if (LLVMGetNumOperands(operand) > 0 && g_hash_table_add(seen, operand))
            add_uses(walk, user, operand, seen);
    }
}

static void read_function(const Walk *walk, LLVMValueRef function) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Symbol *symbol = symbol_of(walk, function);
    symbol->is_import = LLVMIsDeclaration(function) && !g_str_has_prefix(symbol->name, "llvm.");
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
             at = LLVMGetNextInstruction(at)) {
            symbol->instructions += !LLVMIsADbgInfoIntrinsic(at);
            add_uses(walk, symbol, at, seen);
        }
    }
}

static void read_variable(const Walk *walk, LLVMValueRef variable) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Symbol *symbol = symbol_of(walk, variable);
    add_uses(walk, symbol, variable, seen);
    LLVMValueRef value = LLVMGetInitializer(variable);
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    // A CPU has one address space; there clang makes `local` variables globals with no value.
    const bool is_shared =
        LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == ADDRESS_SPACE_SHARED ||
        (walk->is_cpu && value && LLVMIsUndef(value));
    if (!is_shared || !LLVMTypeIsSized(type))
        return;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(walk->module);
    symbol->shared_bytes = (int64_t)LLVMABISizeOfType(layout, type);
    symbol->shared_alignment = LLVMGetAlignment(variable) ? LLVMGetAlignment(variable)
                                                          : LLVMABIAlignmentOfType(layout, type);
}

static int64_t integer_at(const GPtrArray *operands, guint index) {
    LLVMValueRef value = index < operands->len ? operands->pdata[index] : NULL;
    return value && LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64
               ? (int64_t)MIN(LLVMConstIntGetZExtValue(value), UINT32_MAX)
               : UNKNOWN;
}

static char *string_attribute(LLVMValueRef function, const char *key) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                               key, (unsigned)strlen(key));
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return g_strndup(value, length);
}

// Reads "8,4" into three numbers. False if the function lacks the attribute.
static bool read_sizes(LLVMValueRef function, const char *key, int64_t sizes[3]) {
    g_autofree char *text = string_attribute(function, key);
    char *rest = text;
    for (size_t i = 0; text && i < 3; i++) {
        const char *number = strsep(&rest, ",");
        sizes[i] = number ? (int64_t)(uint32_t)strtoul(number, NULL, 10) : 1;
    }
    return text;
}

static void read_bound(LLVMValueRef function, Kernel *kernel) {
    int64_t sizes[3];
    if (read_sizes(function, "nvvm.maxntid", sizes)) {
        kernel->max_units =
            figure_times(figure_times(sizes[0], (uint64_t)sizes[1]), (uint64_t)sizes[2]);
        kernel->bound_name = ".maxntid";
    } else if (read_sizes(function, "amdgpu-flat-work-group-size", sizes)) {
        kernel->max_units = sizes[1];
        kernel->bound_name = "max_flat_workgroup_size";
    }
}

static void read_launch(LLVMValueRef function, Kernel *kernel) {
    g_autoptr(GPtrArray) size = llvm_function_metadata(function, "reqd_work_group_size");
    read_sizes(function, "nvvm.reqntid", kernel->cube_dim);
    for (guint i = 0; size->len == 3 && i < 3; i++)
        kernel->cube_dim[i] = integer_at(size, i);
    read_bound(function, kernel);
    g_autoptr(GPtrArray) plane = llvm_function_metadata(function, "intel_reqd_sub_group_size");
    g_autofree char *features = string_attribute(function, "target-features");
    kernel->plane = integer_at(plane, 0);
    if (features && strstr(features, "+wavefrontsize64"))
        kernel->plane = 64;
    else if (features && strstr(features, "+wavefrontsize32"))
        kernel->plane = 32;
}

// Before LLVM 20, NVPTX kernels were marked by !{ptr @f, !"kernel", i32 1} alone.
static void mark_annotated_kernels(const Walk *walk) {
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_ptr_array_set_size(nodes,
                         (gint)LLVMGetNamedMetadataNumOperands(walk->module, "nvvm.annotations"));
    LLVMGetNamedMetadataOperands(walk->module, "nvvm.annotations", (LLVMValueRef *)nodes->pdata);
    for (guint i = 0; i < nodes->len; i++) {
        g_autoptr(GPtrArray) operands = node_operands(nodes->pdata[i]);
        if (operands->len < 2 || !operands->pdata[1] || !LLVMIsAFunction(operands->pdata[0]))
            continue;
        unsigned length = 0;
        const char *key = LLVMGetMDString(operands->pdata[1], &length);
        if (length == strlen("kernel") && memcmp(key, "kernel", length) == 0)
            symbol_of(walk, operands->pdata[0])->is_kernel = true;
    }
}

bool llvm_is_kernel(LLVMValueRef function) {
    const unsigned convention = LLVMGetFunctionCallConv(function);
    if (convention == LLVMAMDGPUKERNELCallConv || convention == LLVMPTXKernelCallConv ||
        convention == LLVMSPIRKERNELCallConv || convention == LLVMAMDGPUCSCallConv)
        return true;
    return attached_node(function, "kernel_arg_addr_space") &&
           !g_str_has_prefix(name_of(function), KERNEL_BODY_PREFIX);
}

static bool is_exported(LLVMValueRef function) {
    return LLVMGetLinkage(function) == LLVMExternalLinkage &&
           !g_str_has_prefix(name_of(function), KERNEL_BODY_PREFIX);
}

static Api api_of(const char *triple) {
    if (g_str_has_prefix(triple, "nvptx"))
        return API_CUDA;
    return g_str_has_prefix(triple, "amdgcn") ? API_HIP : API_OPENCL;
}

static void add_kernels(const Walk *walk, bool (*is_kernel)(LLVMValueRef), GPtrArray *kernels) {
    for (LLVMValueRef at = LLVMGetFirstFunction(walk->module); at; at = LLVMGetNextFunction(at)) {
        Symbol *symbol = symbol_of(walk, at);
        if (LLVMIsDeclaration(at) || !(symbol->is_kernel || is_kernel(at)))
            continue;
        symbol->is_kernel = true;
        Kernel *kernel = kernels_add_symbol(kernels, name_of(at));
        kernel->figures[FIGURE_SHARED_BYTES] = symbol_reach(symbol, kernel).shared_bytes;
        kernel->api = api_of(LLVMGetTarget(walk->module));
        read_launch(at, kernel);
        llvm_read_arguments(at, kernel);
    }
}

void llvm_read_kernels(LLVMModuleRef module, GHashTable *symbols, GPtrArray *kernels) {
    const char *triple = LLVMGetTarget(module);
    const Walk walk = {module, symbols,
                       !g_str_has_prefix(triple, "amdgcn") && !g_str_has_prefix(triple, "nvptx") &&
                           !g_str_has_prefix(triple, "spir")};
    for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
        read_function(&walk, at);
    for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
        read_variable(&walk, at);
    for (LLVMValueRef at = LLVMGetFirstGlobalAlias(module); at; at = LLVMGetNextGlobalAlias(at)) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        add_uses(&walk, symbol_of(&walk, at), at, seen);
    }
    mark_annotated_kernels(&walk);
    add_kernels(&walk, llvm_is_kernel, kernels);
    // A CPU has no calling convention for kernels: whatever can be called from outside is one.
    if (kernels->len == 0 && walk.is_cpu)
        add_kernels(&walk, is_exported, kernels);
}
