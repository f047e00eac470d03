// The shell line that repeats a compile with clang, llvm-link, opt and llc, and prints its
// assembly. It stands in `commands` from the first stage on, so a compile that fails has as much as
// it ran.
#include "compilers/llvm/job.h"

#include "base/files.h"
#include "base/text.h"

static void append_words(GString *command, const char *const *words) {
    for (; *words; words++)
        shell_append(command, *words);
}

static void append_option(GString *command, const char *option, const char *value) {
    g_autofree char *word = g_strconcat(option, value, NULL);
    shell_append(command, word);
}

static void publish(const LlvmJob *job, const char *ending) {
    g_ptr_array_set_size(job->compilation->compiled->commands, 0);
    g_ptr_array_add(job->compilation->compiled->commands,
                    g_strconcat(job->command->str, ending, NULL));
}

void llvm_command_start(LlvmJob *job, const char *const *first_stage) {
    job->command = g_string_new("(cd");
    shell_append(job->command, job->settings->root);
    g_string_append(job->command, " &&");
    append_words(job->command, first_stage);
    publish(job, " >/dev/null)");
    const Source *source = job->settings->source;
    observer_checkpoint(job->compilation->observer, path_extension(source_path(source)),
                        source_bytes(source), job->compilation->compiled->commands->pdata[0]);
}

static void start_stage(GString *command, const char *tool) {
    g_string_append(command, " |");
    append_option(command, KARAT_LLVM_BINDIR "/", tool);
}

void llvm_command_link(LlvmJob *job, const char *library) {
    if (!job->command)
        return;
    start_stage(job->command, "llvm-link");
    append_words(job->command, (const char *const[]){"--only-needed", "--internalize",
                                                     "--suppress-warnings", "-", library, NULL});
}

static void append_machine(const LlvmJob *job) {
    const char *features = job->backend.features;
    g_autoptr(GPtrArray) options = llvm_options(job->settings);
    append_option(job->command, "-mtriple=", LLVMGetTarget(job->module));
    if (*job->backend.cpu)
        append_option(job->command, "-mcpu=", job->backend.cpu);
    if (*features)
        append_option(job->command, "-mattr=", features);
    if (job->backend.position_independent)
        shell_append(job->command, "-relocation-model=pic");
    append_words(job->command, strings_vector(options));
}

static bool is_exported(LLVMValueRef global) {
    return !LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMInternalLinkage &&
           LLVMGetLinkage(global) != LLVMPrivateLinkage;
}

static char *exported_names(LLVMModuleRef module) {
    g_autoptr(GPtrArray) names = strings_new();
    FOR_EACH_FUNCTION (function, module)
        if (is_exported(function))
            g_ptr_array_add(names, g_strdup(llvm_name(function)));
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        if (is_exported(global))
            g_ptr_array_add(names, g_strdup(llvm_name(global)));
    return strings_join(names, ",");
}

static void append_preparation(const LlvmJob *job, bool internalised) {
    const Settings *settings = job->settings;
    const bool strips =
        llvm_flags_are_llcs(settings) && !settings->keep_debug && settings->debug != DEBUG_FULL;
    if (strips) {
        start_stage(job->command, "opt");
        append_option(job->command, "-mtriple=", LLVMGetTarget(job->module));
        shell_append(job->command, settings->debug == DEBUG_NONE
                                       ? "-strip-debug"
                                       : "-passes=strip-nonlinetable-debuginfo");
    }
    if (internalised) {
        g_autofree char *names = exported_names(job->module);
        start_stage(job->command, "opt");
        append_option(job->command, "-mtriple=", LLVMGetTarget(job->module));
        shell_append(job->command, "-passes=internalize,globaldce");
        append_option(job->command, "-internalize-public-api-list=", names);
    }
}

static void append_optimiser(const LlvmJob *job, const char *pipeline) {
    const Tuning *tuning = &job->tuning;
    start_stage(job->command, "opt");
    for (guint i = 0; i < job->plugins->len; i++)
        append_option(job->command, "-load-pass-plugin=", job->plugins->pdata[i]);
    append_machine(job);
    append_option(job->command, "-passes=", pipeline);
    if (job->settings->pipeline)
        return;
    g_string_append(job->command, tuning->unroll_loops ? "" : " -disable-loop-unrolling");
    g_string_append(job->command, tuning->merge_functions ? " -enable-merge-functions" : "");
    if (tuning->level > 1 && !tuning->vectorise_loops)
        shell_append(job->command, "-vectorize-loops=false");
    if (tuning->level > 1 && !tuning->vectorise_lines)
        shell_append(job->command, "-vectorize-slp=false");
}

static void append_back_end(const LlvmJob *job) {
    start_stage(job->command, "llc");
    append_machine(job);
    g_string_append(job->command, job->tuning.fuse_anywhere ? " -fp-contract=fast" : "");
    g_string_append(job->command, job->tuning.function_sections ? " -function-sections" : "");
    g_string_append(job->command, job->tuning.data_sections ? " -data-sections" : "");
    g_string_append_printf(job->command, " -O%u", job->tuning.level);
}

void llvm_command_finish(LlvmJob *job, const char *pipeline, bool internalised) {
    if (!job->command)
        return;
    append_preparation(job, internalised);
    if (pipeline)
        append_optimiser(job, pipeline);
    append_back_end(job);
    publish(job, ")");
}

void llvm_checkpoint(const LlvmJob *job, const char *pipeline) {
    if (!observer_wants_checkpoints(job->compilation->observer))
        return;
    g_autoptr(GString) command = g_string_new("cat \"$input\"");
    LlvmJob alone = *job;
    alone.command = command;
    if (pipeline)
        append_optimiser(&alone, pipeline);
    else
        append_back_end(&alone);
    const bool object = !pipeline && job->backend.emits_object && !job->settings->only_assembly;
    g_string_append(command, object ? " -filetype=obj -o /dev/null" : " -o /dev/null");
    g_autoptr(GBytes) input = llvm_module_text(job->module);
    observer_checkpoint(job->compilation->observer, "ll", input, command->str);
}
