// The back end: from the optimised module to the artifact.
#include "compilers/llvm/job.h"

#include "base/turns.h"

typedef enum Emission {
    EMIT_ARTIFACT,
    EMIT_ASSEMBLY, // as llc prints it
} Emission;

static GBytes *emit(LlvmJob *job, LLVMModuleRef module, Emission emission, PassWatcher watcher) {
    LLVMTargetMachineRef machine = llvm_machine(job, LLVMGetTarget(module));
    LLVMSetTargetMachineAsmVerbosity(machine, emission == EMIT_ASSEMBLY && !job->terse_assembly);
    const bool object = emission == EMIT_ARTIFACT && job->backend.emits_object;
    GString *output = g_string_new(NULL);
    if (!bridge_emit(module, machine, object, watcher, sink_into(output))) {
        g_string_append(job->compilation->compiled->logs[job->stage],
                        "error: the back end cannot write this kind of file\n");
        job->has_errors = true;
    }
    return g_string_free_to_bytes(output);
}

// A second run of the back end, on a copy. Its messages would be those of the real run again.
static GBytes *assembly_of(void *data) {
    LlvmJob *job = data;
    GString *log = job->compilation->compiled->logs[job->stage];
    const size_t logged = log->len;
    LLVMModuleRef copy = LLVMCloneModule(job->module);
    GBytes *assembly = emit(job, copy, EMIT_ASSEMBLY, (PassWatcher){0});
    LLVMDisposeModule(copy);
    g_string_truncate(log, logged);
    job->has_errors = false;
    return assembly;
}

static char *text_of(GBytes *bytes) {
    g_autoptr(GBytes) owned = bytes;
    return g_strndup(g_bytes_get_size(owned) > 0 ? g_bytes_get_data(owned, NULL) : "",
                     g_bytes_get_size(owned));
}

static bool emit_artifact(LlvmJob *job, G_GNUC_UNUSED const void *data) {
    Compilation *compilation = job->compilation;
    if (job->backend.has_assembly)
        observer_file(compilation->observer, "assembly.s", assembly_of, job);
    if (compilation->wants_assembly && !compilation->only_assembly && !job->backend.single_use)
        compilation->compiled->assembly = text_of(assembly_of(job));
    job->step_start = g_get_monotonic_time();
    GBytes *bytes =
        emit(job, job->module, compilation->only_assembly ? EMIT_ASSEMBLY : EMIT_ARTIFACT,
             llvm_job_watcher(job));
    compilation->compiled->artifact = (Artifact){job->settings->target->format, .bytes = bytes};
    return true;
}

bool llvm_forks(const Settings *settings) {
    return target_backend(settings->target, settings->arch, settings->plane).single_use;
}

static bool run_back_end(LlvmJob *job) {
    const Observer *observer = job->compilation->observer;
    Artifact *artifact = &job->compilation->compiled->artifact;
    const bool forks = job->backend.single_use;
    turn_pass();
    const gint64 started = g_get_monotonic_time();
    job->stage = STAGE_BACK_END;
    llvm_checkpoint(job, NULL);
    if (!(forks ? llvm_job_run_forked(job, emit_artifact) : llvm_job_run(job, emit_artifact, NULL)))
        return false;
    if (job->compilation->only_assembly) {
        job->compilation->compiled->assembly = text_of(artifact->bytes);
        *artifact = (Artifact){0};
        return true;
    }
    const double seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    if (forks)
        observer_pass(observer, &(PassEvent){STAGE_BACK_END, "llc", seconds, .code = artifact});
    observer_bytes(observer, job->backend.file_name, artifact->bytes);
    return true;
}

// The back end changes the module, so what is wanted of the IR is taken first.
static bool describe_module(const LlvmJob *job) {
    const Compilation *compilation = job->compilation;
    Compiled *compiled = compilation->compiled;
    compiled->is_unrepeatable |= llvm_assembles_files(job->module);
    if (compilation->wants_ir) {
        const Artifact ir = {&llvm_format, .module = job->module, .skip_validation = true,
                             .skip_variables = true};
        g_autoptr(Program) program = artifact_read(&ir, NULL);
        compiled->ir = program_code(program);
    }
    if (compilation->wants_module)
        compiled->module = llvm_module_text(job->module);
    if (compilation->only_assembly)
        return true;
    compiled->kernels = llvm_kernels(job->module);
    return !compilation->admits || compilation->admits(compiled->kernels, job->settings);
}

bool llvm_compile(LlvmJob *job, LlvmSteps steps, const void *data) {
    const bool compiled =
        llvm_job_run(job, steps, data) && describe_module(job) && run_back_end(job);
    llvm_job_free(job);
    return compiled;
}
