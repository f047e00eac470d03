// The back end: from the optimised module to the artifact.
#include "compilers/llvm/job.h"

static GBytes *emit(LlvmJob *job, LLVMModuleRef module, bool object, PassWatcher watcher) {
    LLVMTargetMachineRef machine = llvm_machine(job, LLVMGetTarget(module));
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
    GBytes *assembly = emit(job, copy, false, (PassWatcher){0});
    LLVMDisposeModule(copy);
    g_string_truncate(log, logged);
    job->has_errors = false;
    return assembly;
}

static bool emit_artifact(LlvmJob *job, G_GNUC_UNUSED const void *data) {
    Compilation *compilation = job->compilation;
    if (job->backend.has_assembly)
        observer_file(compilation->observer, "assembly.s", assembly_of, job);
    job->step_start = g_get_monotonic_time();
    GBytes *bytes = emit(job, job->module, job->backend.emits_object, llvm_job_watcher(job));
    compilation->compiled->artifact = (Artifact){job->settings->target->format, .bytes = bytes};
    return true;
}

static bool run_back_end(LlvmJob *job) {
    const Observer *observer = job->compilation->observer;
    const Artifact *artifact = &job->compilation->compiled->artifact;
    const bool forks = job->backend.single_use;
    const gint64 started = g_get_monotonic_time();
    job->stage = STAGE_BACK_END;
    if (!(forks ? llvm_job_run_forked(job, emit_artifact) : llvm_job_run(job, emit_artifact, NULL)))
        return false;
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
    if (compilation->wants_ir) {
        const Artifact ir = {&llvm_format, .module = job->module, .skip_validation = true,
                             .skip_variables = true};
        g_autoptr(Program) program = artifact_read(&ir, NULL);
        compiled->ir = program_code(program);
    }
    compiled->kernels = llvm_kernels(job->module);
    return !compilation->admits || compilation->admits(compiled->kernels, job->settings);
}

bool llvm_compile(LlvmJob *job, LlvmSteps steps, const void *data) {
    const bool compiled =
        llvm_job_run(job, steps, data) && describe_module(job) && run_back_end(job);
    llvm_job_free(job);
    return compiled;
}
