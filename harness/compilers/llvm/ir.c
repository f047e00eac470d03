// LLVM IR from a file, fitted to the case's target.
#include "compilers/llvm/job.h"

#include <llvm-c/Target.h>

#include "base/text.h"
#include "bridge/machine.h"

typedef struct Input {
    const char *bytes; // a NUL follows them
    size_t size;
    const char *name;
} Input;

typedef struct Fit {
    LlvmJob *job;
    char *triple;
    char *layout;
    bool foreign; // the module names no target, or another
    bool no_back_end;
} Fit;

// A module for the case's target keeps its triple, since the system in it (HSA, PAL, Vulkan) picks
// the ABI.
static const char *choose_layout(void *data, const char *triple, const char *layout) {
    Fit *fit = data;
    const Backend *backend = &fit->job->backend;
    LLVMTargetRef known = NULL;
    backend->initialise();
    const Target *target = fit->job->settings->target;
    fit->foreign = !target->arch_of_module(triple, NULL);
    const bool keeps =
        !fit->foreign && !backend->fixed_triple && !LLVMGetTargetFromTriple(triple, &known, NULL);
    fit->triple = llvm_flag_triple(fit->job->settings, triple);
    if (fit->triple && !target->arch_of_module(fit->triple, NULL)) {
        fit->no_back_end = !llvm_job_fail(fit->job, NULL,
                                          "the flags ask for %s in a case for %s: "
                                          "name the target with `targets:`",
                                          fit->triple, target->name);
        return layout;
    }
    if (!fit->triple)
        fit->triple = g_strdup(keeps ? triple : backend->triple);
    LLVMTargetMachineRef machine = llvm_machine(fit->job, fit->triple);
    fit->no_back_end = !machine;
    if (!machine)
        return layout;
    // As with llc, the back end's own layout wins: it cannot compile for another.
    LLVMTargetDataRef target_data = LLVMCreateTargetDataLayout(machine);
    fit->layout = LLVMCopyStringRepOfTargetData(target_data);
    LLVMDisposeTargetData(target_data);
    return fit->layout;
}

// A function's own features replace the machine's, so the case's are added to them.
static void fit_features(LLVMValueRef function, const char *wanted) {
    g_autofree char *own = llvm_attribute(function, "target-features");
    if (!own)
        return;
    g_auto(GStrv) features = g_strsplit(own, ",", -1);
    g_autoptr(GPtrArray) kept = strings_new();
    for (char **feature = features; *feature; feature++)
        if (!strstr(*feature, "wavefrontsize"))
            g_ptr_array_add(kept, g_strdup(*feature));
    if (*wanted)
        g_ptr_array_add(kept, g_strdup(wanted));
    g_autofree char *joined = strings_join(kept, ",");
    llvm_set_attribute(function, "target-features", joined);
}

// The case's arch and plane win over what the module's functions say.
static void fit_functions(const LlvmJob *job, bool foreign) {
    FOR_EACH_FUNCTION (function, job->module) {
        g_autofree char *cpu = llvm_attribute(function, "target-cpu");
        if (foreign || (cpu && strcmp(cpu, job->backend.cpu) != 0)) {
            llvm_set_attribute(function, "target-cpu", NULL);
            llvm_set_attribute(function, "tune-cpu", NULL);
            llvm_set_attribute(function, "target-features", NULL);
        }
        fit_features(function, job->backend.features);
        if (foreign && llvm_is_kernel(function))
            LLVMSetFunctionCallConv(function, job->backend.kernel_convention);
    }
}

static bool parse(LlvmJob *job, const Input *input) {
    Fit fit = {.job = job};
    job->module = bridge_parse_module(job->context, input->bytes, input->size, input->name,
                                      choose_layout, &fit, llvm_job_log(job));
    g_autofree char *triple = fit.triple;
    LLVMDisposeMessage(fit.layout);
    if (fit.no_back_end)
        return false;
    if (!job->module)
        return compilation_fail(job->compilation, NULL);
    LLVMSetTarget(job->module, triple);
    if (settings_skip_optimiser(job->settings)) {
        bridge_apply_llc_flags(job->module, job->backend.cpu, job->backend.features);
        return true;
    }
    fit_functions(job, fit.foreign);
    if (job->as_llc)
        bridge_apply_llc_flags(job->module, "", "");
    return true;
}

// LLVM's bitcode reader drops debug info that does not verify, and only warns.
static bool debug_info_survived(LlvmJob *job) {
    const char *log = job->compilation->compiled->logs[STAGE_FRONT_END]->str;
    if (!strstr(log, "warning: ignoring invalid debug info"))
        return true;
    findings_add(job->compilation->compiled->findings, CHECK_INVALID,
                 source_path(job->settings->source), 0,
                 "LLVM's verifier rejects the module's debug info");
    return false;
}

static bool adopt(LlvmJob *job, const void *data) {
    if (!llvm_apply_options(job) || !parse(job, data) || !debug_info_survived(job) ||
        !llvm_job_verify(job))
        return false;
    if (!settings_skip_optimiser(job->settings))
        llvm_unwrap_kernels(job->module);
    llvm_set_debug_level(job);
    llvm_job_step(job, "parse", true);
    return llvm_optimise(job, job->settings->entry != NULL);
}

static bool compile_ir(Compilation *compilation) {
    const Settings *settings = compilation->settings;
    g_autofree char *name = compile_path(settings, source_path(settings->source));
    const char *text = source_text(settings->source);
    LlvmJob *job = llvm_job_new(compilation);
    llvm_command_start(job, (const char *const[]){"cat", name, NULL});
    return llvm_compile(job, adopt, &(Input){text, strlen(text), name});
}

bool llvm_ir_adopt(Compilation *compilation, GBytes *ir, const char *name) {
    g_autoptr(GString) bytes =
        g_string_new_len(g_bytes_get_data(ir, NULL), (gssize)g_bytes_get_size(ir));
    if (g_str_has_prefix(bytes->str, "\xEF\xBB\xBF"))
        g_string_erase(bytes, 0, 3);
    return llvm_compile(llvm_job_new(compilation), adopt, &(Input){bytes->str, bytes->len, name});
}

const Compiler llvm_ir_compiler = {"builtin-llvm",
                                   &llvm_format,
                                   compile_ir,
                                   .keeps_triple = true,
                                   .sets_options = llvm_sets_options,
                                   .forks = llvm_forks};
