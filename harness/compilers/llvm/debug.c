// The debug levels, for a module that already has debug info of its own.
#include "base/path_join.h"
#include "compilers/llvm/job.h"

typedef struct Embedding {
    const LlvmJob *job;
    Source *source; // of the file that was edited last
    char *md5;
} Embedding;

static void drop_source(void *data, DebugFile *file) {
    const LlvmJob *job = data;
    file->source = NULL;
    if (!job->backend.embeds_source)
        file->md5 = NULL;
}

static void embedding_clear(Embedding *embedding) {
    g_clear_pointer(&embedding->source, source_free);
    g_clear_pointer(&embedding->md5, g_free);
}

// Text or a checksum that the module already has stays, so that the rules can judge it.
static void embed_source(void *data, DebugFile *file) {
    Embedding *embedding = data;
    const Settings *settings = embedding->job->settings;
    g_autofree char *beside = g_path_get_dirname(source_path(settings->source));
    g_autofree char *stated = path_join(file->folder, beside);
    const char *const folders[] = {stated, beside, settings->root};
    embedding_clear(embedding);
    for (size_t i = 0; i < G_N_ELEMENTS(folders) && !file->source; i++) {
        g_autofree char *path = path_join(file->name, folders[i]);
        embedding->source = source_load(path, NULL, NULL);
        if (embedding->source)
            file->source = g_bytes_get_data(source_bytes(embedding->source), &file->source_size);
    }
    if (file->source && !file->md5) {
        embedding->md5 = g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)file->source,
                                                     file->source_size);
        file->md5 = embedding->md5;
    }
}

static void require_dwarf_5(const LlvmJob *job) {
    static const char key[] = "Dwarf Version";
    LLVMMetadataRef five =
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(job->context), 5, false));
    const unsigned count = LLVMGetNamedMetadataNumOperands(job->module, "llvm.module.flags");
    g_autofree LLVMValueRef *flags = g_new(LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(job->module, "llvm.module.flags", flags);
    for (unsigned i = 0; i < count; i++) {
        unsigned length = 0;
        const char *name = LLVMGetMDString(LLVMGetOperand(flags[i], 1), &length);
        if (length == strlen(key) && strncmp(name, key, length) == 0) {
            LLVMReplaceMDNodeOperandWith(flags[i], 2, five);
            return;
        }
    }
    LLVMAddModuleFlag(job->module, LLVMModuleFlagBehaviorWarning, key, strlen(key), five);
}

// The lowered location, with the file that each frame of the first had.
static LLVMMetadataRef with_files_of(LLVMDIBuilderRef builder, LLVMContextRef context,
                                     LLVMMetadataRef first, LLVMMetadataRef lowered,
                                     GHashTable *done) {
    if (!first || !lowered)
        return lowered;
    if (g_hash_table_contains(done, first))
        return g_hash_table_lookup(done, first);
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(first));
    LLVMMetadataRef scope = LLVMDILocationGetScope(lowered);
    LLVMMetadataRef caller = with_files_of(builder, context, LLVMDILocationGetInlinedAt(first),
                                           LLVMDILocationGetInlinedAt(lowered), done);
    if (file && file != LLVMDIScopeGetFile(scope))
        scope = LLVMDIBuilderCreateLexicalBlockFile(builder, scope, file, 0);
    if (scope != LLVMDILocationGetScope(lowered) || caller != LLVMDILocationGetInlinedAt(lowered))
        lowered = LLVMDIBuilderCreateDebugLocation(context, LLVMDILocationGetLine(lowered),
                                                   LLVMDILocationGetColumn(lowered), scope, caller);
    g_hash_table_insert(done, first, lowered);
    return lowered;
}

// LLVM's own lowering folds each block into its function, and so loses a block's file.
static void lower_to_lines(const LlvmJob *job) {
    g_autoptr(GPtrArray) located = g_ptr_array_new(); // each instruction, then its location
    FOR_EACH_FUNCTION (function, job->module) {
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block)) {
            for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
                 at = LLVMGetNextInstruction(at)) {
                if (LLVMIsADbgInfoIntrinsic(at))
                    continue;
                g_ptr_array_add(located, at);
                g_ptr_array_add(located, LLVMInstructionGetDebugLoc(at));
            }
        }
    }
    bridge_keep_line_tables(job->module);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(job->module);
    for (guint i = 0; i < located->len; i += 2)
        LLVMInstructionSetDebugLoc(
            located->pdata[i], with_files_of(builder, job->context, located->pdata[i + 1],
                                             LLVMInstructionGetDebugLoc(located->pdata[i]), done));
    LLVMDisposeDIBuilder(builder);
}

void llvm_set_debug_level(LlvmJob *job) {
    const Settings *settings = job->settings;
    if (!settings->keep_debug && settings->debug == DEBUG_NONE) {
        LLVMStripModuleDebugInfo(job->module);
        return;
    }
    // As LLVM's own tools do, so that a compiler that forgets the flag is not flattered.
    if (LLVMGetModuleDebugMetadataVersion(job->module) != LLVMDebugMetadataVersion() &&
        LLVMStripModuleDebugInfo(job->module))
        g_string_append(job->compilation->compiled->logs[job->stage],
                        "warning: ignoring debug info: the module flag \"Debug Info Version\" is "
                        "missing or out of date\n");
    if (LLVMGetNamedMetadataNumOperands(job->module, "llvm.dbg.cu") == 0)
        return;

    const bool lines = !settings->keep_debug && settings->debug == DEBUG_LINES;
    if (lines)
        lower_to_lines(job);
    if (settings->keep_debug && settings_skip_optimiser(settings))
        return;
    if (lines || !job->backend.embeds_source) {
        bridge_edit_debug_files(job->module, drop_source, job);
    } else if (!settings->keep_debug) {
        Embedding embedding = {.job = job};
        bridge_edit_debug_files(job->module, embed_source, &embedding);
        embedding_clear(&embedding);
        require_dwarf_5(job);
    }
}
