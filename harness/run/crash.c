#include "run/crash.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"
#include "bridge/backtrace.h"
#include "build/build.h"

enum { LONGEST_NAME = 200 };

void crash_watch(void) {
    static bool watching;
    if (!watching) {
        g_setenv("LLVM_SYMBOLIZER_PATH", KARAT_LLVM_BINDIR "/llvm-symbolizer", FALSE);
        bridge_report_crashes();
    }
    watching = true;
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
