#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/inputs.h"

typedef struct Pipe {
    int ends[2];
} Pipe;

static void close_end(Pipe *pipe, int end) {
    if (pipe->ends[end] >= 0)
        close(pipe->ends[end]);
    pipe->ends[end] = -1;
}

static void close_pipe(Pipe *pipe) {
    close_end(pipe, 0);
    close_end(pipe, 1);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pipe, close_pipe)

typedef struct Launch {
    const Command *command;
    const Pipe *lifeline;
} Launch;

// Runs between fork and exec.
static void prepare_child(void *data) {
    const Launch *launch = data;
    setpgid(0, 0);
    // After the exec only the parent holds the lifeline. However the parent dies, one end closes
    // first, and the kernel signals the other end's owner. PR_SET_PDEATHSIG would miss the
    // compiler's own children.
    for (size_t i = 0; i < G_N_ELEMENTS(launch->lifeline->ends); i++) {
        fcntl(launch->lifeline->ends[i], F_SETOWN, -getpid());
        fcntl(launch->lifeline->ends[i], F_SETSIG, SIGKILL);
        fcntl(launch->lifeline->ends[i], F_SETFL, O_ASYNC);
    }
    // A signal that a worker ignores or blocks would stay so in the program.
    for (int number = 1; number < SIGRTMIN; number++)
        (void)signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const rlim_t file_limit = launch->command->file_limit;
    if (file_limit > 0)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_limit, file_limit});
}

static char **environment_with(const char *const *additions) {
    char **environment = g_get_environ();
    for (; additions && *additions; additions++) {
        g_auto(GStrv) parts = g_strsplit(*additions, "=", 2);
        if (parts[0] && parts[1])
            environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    return environment;
}

static bool start(Launch *launch, int output, pid_t *child, GError **error) {
    const Command *command = launch->command;
    g_auto(GStrv) environment = environment_with(command->environment);
    g_autoptr(GError) cause = NULL;
    const int file = command->output_file ? open(command->output_file,
                                                 O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                                          : output;
    if (file < 0)
        return error_set(error, ERROR_MACHINE, "cannot write %s: %s", command->output_file,
                         g_strerror(errno));
    const bool started =
        g_spawn_async_with_fds(command->folder, (char **)command->arguments, environment,
                               G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_DO_NOT_REAP_CHILD,
                               prepare_child, launch, child, -1, file, output, &cause);
    if (file != output)
        close(file);
    if (started)
        return true;
    const char *program = command->arguments[0];
    if (!g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        return error_set(error, ERROR_MACHINE, "cannot run %s: %s", program, cause->message);
    return error_set(error, ERROR_MACHINE, "cannot run %s: %s", program,
                     strchr(program, '/') ? "there is no such program" : "it is not on the PATH");
}

// Leaves the child unreaped, so that its id cannot go to another group before the kill.
static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// Whether any output came in that time.
static bool read_output(Pipe *output, int milliseconds, GString *text) {
    struct pollfd watch = {.fd = output->ends[0], .events = POLLIN};
    if (poll(&watch, 1, milliseconds) <= 0)
        return false;
    char block[16384];
    const ssize_t size = read(watch.fd, block, sizeof block);
    if (size > 0)
        g_string_append_len(text, block, size);
    else if (size == 0)
        close_end(output, 0);
    return size > 0;
}

// The end of the output is not the end of the program, nor the other way round: it may close its
// output early, or leave it open in a child.
static ProcessEnd follow(const Command *command, pid_t child, Pipe *output, GString *text) {
    enum { OPEN_TICK_MILLISECONDS = 20, CLOSED_TICK_MILLISECONDS = 1 };
    const gint64 started = g_get_monotonic_time();
    for (;;) {
        const bool ended = has_ended(child);
        const int tick = output->ends[0] >= 0 ? OPEN_TICK_MILLISECONDS : CLOSED_TICK_MILLISECONDS;
        if (!read_output(output, ended ? 0 : tick, text) && ended)
            return PROCESS_EXITED;
        if (command->output_limit > 0 && text->len > command->output_limit) {
            g_string_truncate(text, command->output_limit);
            return PROCESS_FLOODED;
        }
        const double seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
        if (command->timeout_seconds > 0 && seconds > command->timeout_seconds)
            return PROCESS_TIMED_OUT;
    }
}

static Process *run_to_end(const Command *command, GError **error) {
    g_auto(Pipe) output = {{-1, -1}};
    g_auto(Pipe) lifeline = {{-1, -1}};
    if (pipe2(output.ends, O_CLOEXEC) != 0 || pipe2(lifeline.ends, O_CLOEXEC) != 0) {
        error_set(error, ERROR_MACHINE, "cannot run %s: %s", command->arguments[0],
                  g_strerror(errno));
        return NULL;
    }
    pid_t child = 0;
    if (!start(&(Launch){command, &lifeline}, output.ends[1], &child, error))
        return NULL;
    close_end(&output, 1);

    Process *process = g_new0(Process, 1);
    process->output = g_string_new(NULL);
    process->end = follow(command, child, &output, process->output);
    kill(-child, SIGKILL);
    kill(child, SIGKILL); // it may have left its group
    int status = 0;
    (void)TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (process->end == PROCESS_EXITED) {
        process->end = WIFSIGNALED(status) ? PROCESS_SIGNALED : PROCESS_EXITED;
        process->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
    return process;
}

Process *process_run(const Command *command, GError **error) {
    inputs_note_program(command->arguments[0], command->folder, command->environment);
    Process *process = run_to_end(command, error);
    // An exit status does not tell a bad input from a full disk.
    if (!process || !process_succeeded(process))
        inputs_spoil();
    return process;
}

void process_free(Process *process) {
    g_string_free(process->output, TRUE);
    g_free(process);
}

bool process_succeeded(const Process *process) {
    return process->end == PROCESS_EXITED && process->code == 0;
}

char *process_end_text(ProcessEnd end, int code) {
    if (end == PROCESS_EXITED)
        return g_strdup_printf("exited with status %d", code);
    if (end == PROCESS_TIMED_OUT)
        return g_strdup("did not finish in time");
    if (end == PROCESS_FLOODED)
        return g_strdup("printed too much");
    if (!sigabbrev_np(code))
        return g_strdup_printf("was killed by signal %d", code);
    return g_strdup_printf("was killed by SIG%s (%s)", sigabbrev_np(code), sigdescr_np(code));
}
