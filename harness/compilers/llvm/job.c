#include "compilers/llvm/job.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>

#include "base/text.h"
#include "base/turns.h"

// LLVM's fatal-error handler takes no data and must not return.
static LlvmJob *running;
static bool gave_up;

bool llvm_gave_up(void) {
    return gave_up;
}

const char *llvm_version(void) {
    return LLVM_VERSION_STRING;
}

Sink llvm_job_log(LlvmJob *job) {
    return sink_into(job->compilation->compiled->logs[job->stage]);
}

// LLVM puts the place, where it has one, into the message. The severity belongs after it.
static void log_message(LlvmJob *job, const char *severity, const char *message) {
    g_autoptr(GRegex) place = g_regex_new("^(?:<unknown>:0:0: |(.+?:\\d+:\\d+: ))?(.*?)\\s*$",
                                          G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autofree char *replacement = g_strdup_printf("\\g<1>%s: \\g<2>\n", severity);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(place, message, 0, &match);
    g_autofree char *line = g_match_info_expand_references(match, replacement, NULL);
    g_string_append(job->compilation->compiled->logs[job->stage], line);
}

static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *data) {
    LlvmJob *job = data;
    const LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
    if (severity == LLVMDSRemark)
        return;
    static const char *const names[] = {
        [LLVMDSError] = "error", [LLVMDSWarning] = "warning", [LLVMDSNote] = "note"};
    char *message = LLVMGetDiagInfoDescription(diagnostic);
    log_message(job, names[severity], message);
    LLVMDisposeMessage(message);
    job->has_errors |= severity == LLVMDSError;
}

void llvm_job_renew_context(LlvmJob *job) {
    if (job->context)
        LLVMContextDispose(job->context);
    job->context = LLVMContextCreate();
    job->module = NULL;
    job->has_errors = false;
    LLVMContextSetDiagnosticHandler(job->context, on_diagnostic, job);
}

LlvmJob *llvm_job_new(Compilation *compilation) {
    const Settings *settings = compilation->settings;
    const bool optimises = settings->opt > 1;
    LlvmJob *job = g_new(LlvmJob, 1);
    *job = (LlvmJob){
        .compilation = compilation,
        .settings = settings,
        .backend = target_backend(settings->target, settings->arch, settings->plane),
        .plugins = strings_new(),
        .tuning = {settings->opt, 0, optimises, optimises, optimises},
    };
    llvm_job_renew_context(job);
    return job;
}

void llvm_job_free(LlvmJob *job) {
    if (job->context)
        LLVMContextDispose(job->context); // and with it the module
    if (job->command)
        g_string_free(job->command, TRUE);
    g_ptr_array_unref(job->plugins);
    g_free(job);
}

static void on_fatal_error(const char *reason) {
    log_message(running, "error", reason);
    longjmp(running->escape, 1);
}

static void catch_fatal_errors(LlvmJob *job) {
    running = job;
    LLVMInstallFatalErrorHandler(on_fatal_error);
}

bool llvm_job_run(LlvmJob *job, LlvmSteps steps, const void *data) {
    job->step_start = g_get_monotonic_time();
    catch_fatal_errors(job);
    if (setjmp(job->escape)) {
        // The passes that were running still point into the context, so it cannot be freed.
        LLVMResetFatalErrorHandler();
        llvm_forget_machines();
        gave_up = true;
        job->context = NULL;
        return compilation_fail(job->compilation, NULL);
    }
    const bool finished = steps(job, data);
    LLVMResetFatalErrorHandler();
    return finished && (!job->has_errors || compilation_fail(job->compilation, NULL));
}

void llvm_job_pass_turn(LlvmJob *job) {
    LLVMResetFatalErrorHandler();
    turn_pass();
    catch_fatal_errors(job);
}

bool llvm_job_fail(LlvmJob *job, LLVMValueRef instruction, const char *format, ...) {
    GString *log = job->compilation->compiled->logs[job->stage];
    if (instruction && LLVMGetDebugLocLine(instruction) != 0) {
        unsigned length = 0;
        const char *file = LLVMGetDebugLocFilename(instruction, &length);
        g_string_append_printf(log, "%.*s:%u:%u: ", (int)length, file,
                               LLVMGetDebugLocLine(instruction),
                               LLVMGetDebugLocColumn(instruction));
    }
    g_string_append(log, "error: ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(log, format, arguments);
    va_end(arguments);
    g_string_append_c(log, '\n');
    return compilation_fail(job->compilation, NULL);
}

// The observer's own time is no part of the next step.
static void report(LlvmJob *job, PassEvent event) {
    event.stage = job->stage;
    event.seconds = (double)(g_get_monotonic_time() - job->step_start) / G_USEC_PER_SEC;
    observer_pass(job->compilation->observer, &event);
    job->step_start = g_get_monotonic_time();
}

static void after_pass(void *data, const BridgePass *pass) {
    LlvmJob *job = data;
    const Artifact code = {.format = &llvm_format, .module = job->module, .skip_validation = true};
    report(job, (PassEvent){
                    .name = pass->name,
                    .code = pass->machine ? NULL : &code,
                    .function = pass->function ? llvm_name(pass->function) : NULL,
                    .unchanged = pass->unchanged,
                    .machine = pass->machine,
                    .read_machine = llvm_read_machine_code,
                });
}

void llvm_job_step(LlvmJob *job, const char *name, bool changed) {
    after_pass(job, &(BridgePass){.name = name, .unchanged = !changed});
}

PassWatcher llvm_job_watcher(LlvmJob *job) {
    return (PassWatcher){observer_wants_passes(job->compilation->observer) ? after_pass : NULL,
                         job};
}

bool llvm_job_verify(LlvmJob *job) {
    const Stage stage = job->stage;
    char *words = NULL;
    const bool valid = !LLVMVerifyModule(job->module, LLVMReturnStatusAction, &words);
    if (!valid) {
        g_string_append(job->compilation->compiled->logs[STAGE_VALIDATOR], words);
        findings_add(
            job->compilation->compiled->findings, CHECK_INVALID, source_path(job->settings->source),
            0, "LLVM's verifier rejects the module after the %s: %s", stage_names[stage], words);
    }
    LLVMDisposeMessage(words);
    job->stage = STAGE_VALIDATOR;
    report(job, (PassEvent){.name = "verify", .unchanged = true});
    job->stage = stage;
    return valid;
}

GBytes *llvm_module_text(void *module) {
    char *text = LLVMPrintModuleToString(module);
    GBytes *bytes = g_bytes_new(text, strlen(text));
    LLVMDisposeMessage(text);
    return bytes;
}

void llvm_job_dump(LlvmJob *job, const char *name) {
    observer_file(job->compilation->observer, name, llvm_module_text, job->module);
    job->step_start = g_get_monotonic_time();
}
