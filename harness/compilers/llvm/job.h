// One module on its way through LLVM, and the steps that it takes. Private to this folder.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm/Config/llvm-config.h>
#include <setjmp.h>

#include "bridge/modules.h"
#include "bridge/passes.h"
#include "compilers/llvm/llvm.h"
#include "formats/llvm/module.h"

// Each job has a context of its own, so nothing of one compile is left for the next.
typedef struct LlvmJob {
    Compilation *compilation;
    const Settings *settings;
    Backend backend;
    Tuning tuning;
    bool as_llc; // the machine has llc's options, from its flags, in place of the tuning's
    bool terse_assembly;
    GPtrArray *plugins; // their paths
    LLVMContextRef context;
    LLVMModuleRef module;
    Stage stage;       // whose log takes LLVM's messages
    bool has_errors;   // one of those messages was an error
    gint64 step_start; // microseconds
    GString *command;  // the shell line so far that repeats the compile; NULL if there is none
    jmp_buf escape;    // from a fatal error
} LlvmJob;

// job.c
LlvmJob *llvm_job_new(Compilation *compilation);
void llvm_job_free(LlvmJob *job);
// Drops the module, and with it the names that its types have taken.
void llvm_job_renew_context(LlvmJob *job);
typedef bool (*LlvmSteps)(LlvmJob *job, const void *data);
// Runs `steps`. An error or a fatal error from LLVM becomes a finding, and the result false.
bool llvm_job_run(LlvmJob *job, LlvmSteps steps, const void *data);
// turn_pass, for those steps.
void llvm_job_pass_turn(LlvmJob *job);
Sink llvm_job_log(LlvmJob *job);
// Logs an error, at the instruction's line if it has one, and fails the compile.
bool llvm_job_fail(LlvmJob *job, LLVMValueRef instruction, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// Tells the observer that a step has run; `changed` is whether it changed the module.
void llvm_job_step(LlvmJob *job, const char *name, bool changed);
PassWatcher llvm_job_watcher(LlvmJob *job);
// Adds a CHECK_INVALID error unless LLVM's verifier accepts the module.
bool llvm_job_verify(LlvmJob *job);
GBytes *llvm_module_text(void *module);
// Offers the module's text to the observer.
void llvm_job_dump(LlvmJob *job, const char *name);

// bound.c: for clang's module, before the optimiser.
void llvm_fit_bounds(const LlvmJob *job);

// emit.c
// Takes a job's `steps` to the back end's input, and then the back end. It frees the job.
bool llvm_compile(LlvmJob *job, LlvmSteps steps, const void *data);
bool llvm_forks(const Settings *settings);

// machine_code.c
Program *llvm_read_machine_code(const PassEvent *event);

// fork.c
// Runs steps that make the artifact in a copy of this process, with no observer.
bool llvm_job_run_forked(LlvmJob *job, LlvmSteps steps);

// llc_flags.c
// Hands LLVM the options and plugins among the flags, and puts llc's own into the job's back end.
bool llvm_apply_options(LlvmJob *job);
bool llvm_sets_options(const Settings *settings);
// Those options, as `opt` and `llc` take them.
GPtrArray *llvm_options(const Settings *settings);
bool llvm_flags_are_llcs(const Settings *settings);
// The file of "-fpass-plugin=FILE" or "-load-pass-plugin=FILE", or NULL.
const char *llvm_plugin_of(const char *flag);
// What `-mtriple` and `-march` make of a module's triple, or NULL if there is neither.
char *llvm_flag_triple(const Settings *settings, const char *module_triple);

// clang_flags.c
// Refuses each flag that only clang's own optimiser or back end would read, and puts the processor
// and features that the flags choose into the job's back end. `plain` is `arguments` without them.
bool llvm_check_clang_flags(LlvmJob *job, const GPtrArray *plain, const GPtrArray *arguments);

// machine.c
// Borrowed until the next call. NULL, with a finding, if this LLVM lacks the back end.
LLVMTargetMachineRef llvm_machine(LlvmJob *job, const char *triple);
void llvm_drop_machines(void);
// Abandons the kept machines, which a fatal error may have left half changed.
void llvm_forget_machines(void);

// optimise.c
// Takes what a front end made as far as the back end's input. `whole_program` hides all but
// kernels.
bool llvm_optimise(LlvmJob *job, bool whole_program);

// kernels.c
// Moves each kernel's body out of the function that clang wraps it round, into the kernel itself.
void llvm_unwrap_kernels(LLVMModuleRef module);
// Makes internal every function and constant but the kernels, or but `entry` if there is one.
bool llvm_internalise(LlvmJob *job);

// libclc.c
// Links the OpenCL built-ins that the module calls. Sets `linked` if there were any.
bool llvm_link_libclc(LlvmJob *job, bool *linked);

// libdevice.c
// Turns the intrinsics that NVPTX cannot select into calls. Returns whether there were any.
bool llvm_call_libdevice(LLVMModuleRef module);

// printf.c
// Lowers printf for the target. Sets `changed` if the module called it.
bool llvm_lower_printf(LlvmJob *job, bool *changed);

// debug.c
// Brings the debug info of a module that was read from a file to the case's level.
void llvm_set_debug_level(LlvmJob *job);

// command.c
// The stock tools' command line, one stage of a shell pipeline at a time.
void llvm_command_start(LlvmJob *job, const char *const *first_stage);
void llvm_command_link(LlvmJob *job, const char *library);
void llvm_command_finish(LlvmJob *job, const char *pipeline, bool internalised);
// Before the optimiser runs that pipeline, or for NULL before the back end: see Observer.
void llvm_checkpoint(const LlvmJob *job, const char *pipeline);

static inline const char *llvm_name(LLVMValueRef value) {
    size_t length = 0;
    return LLVMGetValueName2(value, &length);
}

#define FOR_EACH_FUNCTION(function, module)                                                        \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); (function);                         \
         (function) = LLVMGetNextFunction(function))

// values.c
// A function's string attribute, to g_free, or NULL.
char *llvm_attribute(LLVMValueRef function, const char *name);
// NULL removes it.
void llvm_set_attribute(LLVMValueRef function, const char *name, const char *value);
// The calls of a function, in no order.
GPtrArray *llvm_calls_of(LLVMValueRef function);
// Whether its inline assembly may have `.include` or `.incbin`.
bool llvm_assembles_files(LLVMModuleRef module);
// Whether an instruction has `!srcloc`.
bool llvm_has_source_offsets(LLVMModuleRef module);
