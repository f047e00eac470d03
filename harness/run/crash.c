#include "run/crash.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "bridge/backtrace.h"
#include "build/build.h"

enum { FRAMES_SHOWN = 24, LONGEST_NAME = 200, SYMBOLISER_SECONDS = 20 };

#define FRAME "frame: "

static const int fatal_signals[] = {SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
static struct sigaction earlier[NSIG];
static char *own_path;

// Only each frame's file and offset. LLVM's own backtrace starts a program from the handler, and
// if that fails it turns the crash into an error, which an `error:` could take for a refusal.
static void on_crash(int number, siginfo_t *info, void *context) {
    void *frames[FRAMES_SHOWN];
    const int count = backtrace(frames, FRAMES_SHOWN);
    Dl_info own = {0};
    dladdr(fatal_signals, &own);
    // The fault comes after the place that a handler returns to. That stands twice if LLVM's
    // handler ran first and raised this.
    int first = 0;
    for (int i = 0; i < count; i++)
        first = frames[i] == __builtin_return_address(0) ? i + 1 : first;
    for (int i = first; i < count; i++) {
        Dl_info place = {0};
        if (dladdr(frames[i], &place))
            dprintf(STDERR_FILENO, FRAME "\"%s\" %#tx\n",
                    place.dli_fbase == own.dli_fbase && own_path ? own_path : place.dli_fname,
                    (char *)frames[i] - (char *)place.dli_fbase - 1);
    }
    (void)signal(number, SIG_DFL);
    if (earlier[number].sa_flags & SA_SIGINFO)
        earlier[number].sa_sigaction(number, info, context);
    (void)raise(number);
}

void crash_watch(void) {
    static bool watching;
    if (watching)
        return;
    watching = true;
    own_path = g_file_read_link("/proc/self/exe", NULL);
    void *frame = NULL;
    backtrace(&frame, 1); // its first call loads a library, which a signal handler may not
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &earlier[fatal_signals[i]]);
    bridge_report_crashes();
}

static void append_backtrace(Finding *crash, GPtrArray *frames) {
    static const char *const command[] = {(KARAT_LLVM_BINDIR "/llvm-symbolizer"), "--pretty-print",
                                          "--no-inlines", "--basenames", "--no-debuginfod"};
    const guint count = frames->len;
    for (size_t i = 0; i < G_N_ELEMENTS(command); i++)
        g_ptr_array_insert(frames, (gint)i, g_strdup(command[i]));
    g_autoptr(Process) process = process_run(
        &(Command){.arguments = strings_vector(frames), .timeout_seconds = SYMBOLISER_SECONDS},
        NULL);
    g_autofree char *dense = text_replace(process ? process->output->str : "", "\n\n", "\n");
    g_auto(GStrv) names = g_strsplit(g_strchomp(dense), "\n", -1);
    finding_append(crash, "backtrace:");
    for (guint i = 0; i < count; i++) {
        const char *name = g_strv_length(names) == count ? names[i] : "??";
        if (*name == '?')
            name = frames->pdata[G_N_ELEMENTS(command) + i];
        const char *unplaced = g_str_has_suffix(name, ":0:0") ? g_strrstr(name, " at ") : NULL;
        finding_append(crash, "  #%u %.*s", i,
                       (int)(unplaced ? (size_t)(unplaced - name) : strlen(name)), name);
    }
}

void crash_append_output(Finding *crash, const char *output) {
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    g_autoptr(GPtrArray) frames = strings_new();
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, FRAME))
            g_ptr_array_add(frames, g_strdup(*line + strlen(FRAME)));
        else if (**line)
            finding_append(crash, "%s", *line);
    }
    if (frames->len > 0)
        append_backtrace(crash, frames);
}

static void write_script(const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (file_write(path, text, strlen(text), NULL))
        (void)chmod(path, 0755);
}

static void keep(void *data, const char *name, GBytes *input, const char *command) {
    const char *folder = data;
    folder_remove(folder);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!file_write(path, g_bytes_get_data(input, NULL), g_bytes_get_size(input), NULL))
        return;
    g_autofree char *repeat =
        g_strdup_printf("#!/bin/sh\n"
                        "# Repeats the step that crashed, on its input or on the file $1.\n"
                        "here=$(cd \"$(dirname \"$0\")\" && pwd)\n"
                        "input=$(realpath \"${1:-$here/\"%s\"}\")\n"
                        "%s\n",
                        name, command);
    write_script(folder, "repeat.sh", repeat);
    write_script(folder, "crashes.sh",
                 "#!/bin/sh\n"
                 "# Succeeds if the file $1 crashes it too, as llvm-reduce and spirv-reduce ask.\n"
                 "said=$(\"$(dirname \"$0\")/repeat.sh\" \"$@\" 2>&1 >/dev/null)\n"
                 "[ $? -gt 128 ] || echo \"$said\" | grep -q '^Stack dump:'\n");
}

static _Noreturn void compile_in_copy(const Settings *settings, char *folder) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0)
        _exit(1);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    alarm((unsigned)MIN(settings->timeout_seconds, DEFAULT_TIMEOUT_SECONDS) + 1);
    const Observer observer = {.checkpoint = keep, .data = folder};
    build_free(build_new(settings, &(BuildOptions){.observer = &observer}));
    _exit(EXIT_SUCCESS);
}

void crash_keep_input(const Case *test, Finding *crash) {
    const Config *config = test->fixture->config;
    g_autofree char *name = g_strcanon(g_strndup(test->id, LONGEST_NAME),
                                       G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-.@=", '_');
    g_autofree char *folder = g_build_filename(config->root, ".karat", "crashes", name, NULL);
    folder_remove(folder);
    const pid_t copy = fork();
    if (copy == 0) {
        // A plan keeps no source's text.
        const Case *again = fixture_find_case(fixture_load(config, test->fixture->name), test->key);
        if (again)
            compile_in_copy(case_settings(again), folder);
        _exit(EXIT_SUCCESS);
    }
    while (copy > 0 && waitpid(copy, NULL, 0) < 0 && errno == EINTR) {
    }
    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        finding_append(crash, "its input, and a stock command that repeats it: %s/repeat.sh",
                       path_under(folder, config->root));
}
