// OpenCL's built-in functions. Linking all of libclc would cost several times the rest of a small
// compile, so each set of built-ins that a module calls is copied out once, and kept as bitcode.
#include "compilers/llvm/job.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>

#include "base/text.h"

enum { MAX_EXTRACTS = 128 };

typedef struct Library {
    LLVMModuleRef module; // read lazily, in a context of its own
    GHashTable *extracts; // LLVMMemoryBufferRef, by the names of the built-ins
} Library;

static GHashTable *libraries; // by path

static void extract_free(void *bitcode) {
    LLVMDisposeMemoryBuffer(bitcode);
}

// Without a handler LLVM would exit.
static void ignore_diagnostic(G_GNUC_UNUSED LLVMDiagnosticInfoRef diagnostic,
                              G_GNUC_UNUSED void *data) {
}

static Library *open_library(const char *path) {
    if (!libraries)
        libraries = g_hash_table_new(g_str_hash, g_str_equal);
    Library *library = g_hash_table_lookup(libraries, path);
    if (library)
        return library;
    LLVMMemoryBufferRef file = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &message)) {
        LLVMDisposeMessage(message);
        return NULL;
    }
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
    LLVMModuleRef module = NULL;
    if (LLVMGetBitcodeModuleInContext2(context, file, &module)) {
        LLVMContextDispose(context);
        return NULL;
    }
    library = g_new(Library, 1);
    *library =
        (Library){module, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, extract_free)};
    g_hash_table_insert(libraries, g_strdup(path), library);
    return library;
}

// Every built-in is overloaded, so its name is mangled.
static GPtrArray *wanted_names(LLVMModuleRef module) {
    GPtrArray *names = strings_new();
    FOR_EACH_FUNCTION (function, module)
        if (LLVMIsDeclaration(function) && g_str_has_prefix(llvm_name(function), "_Z"))
            g_ptr_array_add(names, g_strdup(llvm_name(function)));
    strings_sort(names);
    return names;
}

// All but the built-ins that were asked for is internal, and cannot clash with a user's names.
static void hide_helpers(LLVMModuleRef module, const GPtrArray *names) {
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function, strings_contain(names, llvm_name(function))
                                         ? LLVMExternalLinkage
                                         : LLVMInternalLinkage);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        if (!LLVMIsDeclaration(global))
            LLVMSetLinkage(global, LLVMInternalLinkage);
}

static LLVMMemoryBufferRef extract(Library *library, const GPtrArray *names) {
    g_autofree char *key = strings_join(names, " ");
    LLVMMemoryBufferRef bitcode = g_hash_table_lookup(library->extracts, key);
    if (bitcode)
        return bitcode;
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    for (guint i = 0; i < names->len; i++) {
        LLVMValueRef function = LLVMGetNamedFunction(library->module, names->pdata[i]);
        if (function)
            g_ptr_array_add(functions, function);
    }
    LLVMModuleRef module =
        bridge_extract_functions(library->module, (LLVMValueRef *)functions->pdata, functions->len);
    if (!module)
        return NULL;
    hide_helpers(module, names);
    bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    LLVMDisposeModule(module);
    if (g_hash_table_size(library->extracts) >= MAX_EXTRACTS)
        g_hash_table_remove_all(library->extracts);
    g_hash_table_insert(library->extracts, g_steal_pointer(&key), bitcode);
    return bitcode;
}

// The inliner refuses a callee whose processor or features differ from its caller's.
static void match_processor(LLVMModuleRef built_ins, LLVMModuleRef module) {
    static const char *const attributes[] = {"target-cpu", "target-features"};
    LLVMValueRef model = LLVMGetFirstFunction(module);
    while (LLVMIsDeclaration(model) && LLVMGetNextFunction(model))
        model = LLVMGetNextFunction(model);
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        g_autofree char *value = llvm_attribute(model, attributes[i]);
        FOR_EACH_FUNCTION (function, built_ins)
            if (!LLVMIsDeclaration(function))
                llvm_set_attribute(function, attributes[i], value);
    }
}

bool llvm_link_libclc(LlvmJob *job, bool *linked) {
    g_autoptr(GPtrArray) names = wanted_names(job->module);
    *linked = job->backend.libclc && names->len > 0;
    if (!*linked)
        return true;
    g_autofree char *path = g_build_filename(KARAT_LIBCLC_DIR, job->backend.libclc, NULL);
    Library *library = open_library(path);
    LLVMMemoryBufferRef bitcode = library ? extract(library, names) : NULL;
    LLVMModuleRef built_ins = NULL;
    if (!bitcode || LLVMParseBitcodeInContext2(job->context, bitcode, &built_ins)) {
        findings_add(job->compilation->compiled->findings, CHECK_MACHINE,
                     source_path(job->settings->source), 0,
                     "cannot read OpenCL's built-ins from %s: install libclc-%d", path,
                     LLVM_VERSION_MAJOR);
        return false;
    }
    llvm_command_link(job, path);
    match_processor(built_ins, job->module);
    LLVMSetDataLayout(built_ins, LLVMGetDataLayoutStr(job->module));
    if (LLVMLinkModules2(job->module, built_ins))
        return compilation_fail(job->compilation, NULL);
    for (guint i = 0; i < names->len; i++) {
        LLVMValueRef function = LLVMGetNamedFunction(job->module, names->pdata[i]);
        if (function && !LLVMIsDeclaration(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    return true;
}
