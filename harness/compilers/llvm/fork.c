// A back end that keeps state from one module to the next runs in a copy of this process. LLVM's
// for SPIR-V does: it finds a block's id by its function's address, which the next module may
// reuse.
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "compilers/llvm/job.h"

// The copy leaves the stage's log, a NUL, and then the artifact if there is one.
static _Noreturn void run_in_copy(LlvmJob *job, LlvmSteps steps, int file) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    Compilation *compilation = job->compilation;
    compilation->observer = NULL;
    const bool compiled = llvm_job_run(job, steps, NULL);
    GString *reply = compilation->compiled->logs[job->stage];
    g_string_append_c(reply, '\0');
    if (compiled)
        g_string_append_len(reply, g_bytes_get_data(compilation->compiled->artifact.bytes, NULL),
                            (gssize)g_bytes_get_size(compilation->compiled->artifact.bytes));
    _exit(write(file, reply->str, reply->len) == (ssize_t)reply->len ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool take_reply(LlvmJob *job, int file) {
    Compilation *compilation = job->compilation;
    g_autoptr(GMappedFile) reply = g_mapped_file_new_from_fd(file, FALSE, NULL);
    if (!reply)
        return compilation_fail(compilation, "the back end's output cannot be read");
    const char *log = g_mapped_file_get_contents(reply);
    const size_t start = strlen(log) + 1;
    const size_t size = g_mapped_file_get_length(reply) - start;
    g_string_assign(compilation->compiled->logs[job->stage], log);
    if (size > 0)
        compilation->compiled->artifact =
            (Artifact){job->settings->target->format, .bytes = g_bytes_new(log + start, size)};
    return size > 0 || compilation_fail(compilation, NULL);
}

bool llvm_job_run_forked(LlvmJob *job, LlvmSteps steps) {
    GPtrArray *findings = job->compilation->compiled->findings;
    const char *path = source_path(job->settings->source);
    const int file = memfd_create("karat-back-end", MFD_CLOEXEC);
    const pid_t copy = file < 0 ? -1 : fork();
    if (copy == 0)
        run_in_copy(job, steps, file);
    int status = 0;
    while (copy > 0 && waitpid(copy, &status, 0) < 0 && errno == EINTR) {
    }
    g_autofree char *end = WIFSIGNALED(status)
                               ? process_end_text(PROCESS_SIGNALED, WTERMSIG(status))
                               : process_end_text(PROCESS_EXITED, WEXITSTATUS(status));
    if (copy < 0)
        findings_add(findings, CHECK_MACHINE, path, 0, "cannot start the back end: %s",
                     g_strerror(errno));
    else if (status != 0)
        findings_add(findings, CHECK_CRASH, path, 0, "the back end crashed: it %s", end);
    const bool compiled = copy > 0 && status == 0 && take_reply(job, file);
    if (file >= 0)
        close(file);
    return compiled;
}
