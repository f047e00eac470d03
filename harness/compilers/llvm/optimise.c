// From a front end's module to the back end's input.
#include "compilers/llvm/job.h"

static bool run_passes(LlvmJob *job, const char *pipeline) {
    LLVMTargetMachineRef machine = llvm_machine(job, LLVMGetTarget(job->module));
    if (!machine)
        return false;
    return bridge_optimise(job->module, machine, pipeline, &job->tuning, llvm_job_watcher(job),
                           llvm_job_log(job)) ||
           compilation_fail(job->compilation, NULL);
}

static char *pipeline_of(const LlvmJob *job) {
    if (job->settings->pipeline)
        return g_strdup(job->settings->pipeline);
    if (job->tuning.size_level > 0)
        return g_strdup(job->tuning.size_level == 1 ? "default<Os>" : "default<Oz>");
    return g_strdup_printf("default<O%u>", job->tuning.level);
}

// A step that has nothing to do for this module is not reported.
static bool run_step(LlvmJob *job, const char *name, bool (*step)(LlvmJob *job, bool *changed)) {
    bool changed = false;
    if (!step(job, &changed))
        return false;
    if (changed)
        llvm_job_step(job, name, true);
    return true;
}

bool llvm_optimise(LlvmJob *job, bool whole_program) {
    llvm_job_pass_turn(job);
    llvm_job_dump(job, "input.ll");
    if (settings_skip_optimiser(job->settings) && !whole_program) {
        llvm_command_finish(job, NULL, false);
        return true;
    }
    job->stage = STAGE_OPTIMISER;
    // Otherwise a line that the kernel has lost would live on in a dead copy of its function.
    if (whole_program && !(llvm_internalise(job) && run_passes(job, "globaldce")))
        return false;
    if (!run_step(job, "libclc", llvm_link_libclc) || !run_step(job, "printf", llvm_lower_printf))
        return false;
    g_autofree char *pipeline = pipeline_of(job);
    llvm_command_finish(job, *pipeline ? pipeline : NULL, whole_program);
    llvm_checkpoint(job, pipeline);
    llvm_job_pass_turn(job);
    if (*pipeline && !run_passes(job, job->settings->pipeline))
        return false;
    if (job->backend.needs_libdevice && llvm_call_libdevice(job->module))
        llvm_job_step(job, "libdevice", true);
    llvm_job_dump(job, "module.ll");
    return llvm_job_verify(job);
}
