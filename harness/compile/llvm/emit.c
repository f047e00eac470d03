// The back end: from the optimised module to the artifact.
#include "compile/llvm/job.h"

static GBytes *emit(LlvmJob *job, LLVMModuleRef module, bool object, PassWatcher watcher) {
    LLVMTargetMachineRef machine = llvm_machine(job, LLVMGetTarget(module));
    GString *output = g_string_new(NULL);
    if (!bridge_emit(module, machine, object, watcher, sink_into(output))) {
        g_string_append(job->compilation->logs[job->stage],
                        "error: the back end cannot write this kind of file\n");
        job->has_errors = true;
    }
    return g_string_free_to_bytes(output);
}

// A second run of the back end, on a copy. Its messages would be those of the real run again.
static GBytes *assembly_of(void *data) {
    LlvmJob *job = data;
    GString *log = job->compilation->logs[job->stage];
    const size_t logged = log->len;
    LLVMModuleRef copy = LLVMCloneModule(job->module);
    GBytes *assembly = emit(job, copy, false, (PassWatcher){0});
    LLVMDisposeModule(copy);
    g_string_truncate(log, logged);
    job->has_errors = false;
    return assembly;
}

static bool run_back_end(LlvmJob *job, G_GNUC_UNUSED const void *data) {
    Compilation *compilation = job->compilation;
    const Format format = job->backend.format;
    if (format == FORMAT_ELF)
        observer_file(compilation->observer, "assembly.s", assembly_of, job);
    job->step_start = g_get_monotonic_time();
    GBytes *bytes = emit(job, job->module, format != FORMAT_PTX, llvm_job_watcher(job));
    compilation->artifact = (Artifact){.format = format, .bytes = bytes};
    return true;
}

bool llvm_back(Compilation *compilation) {
    static const char *const file_names[] = {
        [FORMAT_SPIRV] = "module.spv", [FORMAT_ELF] = "object.o", [FORMAT_PTX] = "assembly.ptx"};
    LlvmJob *job = compilation->llvm;
    const bool apart = job->backend.single_use;
    const gint64 started = g_get_monotonic_time();
    job->stage = STAGE_BACK_END;
    if (!(apart ? llvm_job_run_apart(job, run_back_end) : llvm_job_run(job, run_back_end, NULL)))
        return false;
    const double seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    if (apart)
        observer_pass(compilation->observer,
                      &(PassEvent){STAGE_BACK_END, "llc", seconds, .code = &compilation->artifact});
    observer_bytes(compilation->observer, file_names[job->backend.format],
                   compilation->artifact.bytes);
    return true;
}
