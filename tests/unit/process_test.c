#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "tests/support/test.h"

static Process *run_script(const char *script, double seconds) {
    const Command command = {
        .arguments = (const char *[]){"sh", "-c", script, NULL},
        .environment = (const char *[]){"GREETING=a=b", NULL},
        .timeout_seconds = seconds,
        .output_limit = 100000,
        .file_limit = 100000,
    };
    Process *process = process_run(&command, NULL);
    ck_assert_ptr_nonnull(process);
    return process;
}

// The scripts write their child's id to "child". A zombie counts as ended: a container may have
// nobody to reap it.
static void assert_child_ends(void) {
    const char *path = format("/proc/%s/stat", g_strchomp((char *)get("child")));
    for (int tries = 0; tries < 1000; tries++) {
        g_autofree char *status = NULL;
        if (!g_file_get_contents(path, &status, NULL, NULL) || strstr(status, ") Z "))
            return;
        g_usleep(10000);
    }
    ck_abort_msg("the program's child is still running");
}

TEST(process_gives_both_outputs_in_order_and_the_status) {
    g_autoptr(Process) process = run_script("echo $GREETING; echo two >&2; cat; exit 4", 60);
    ck_assert_str_eq(process->output->str, "a=b\ntwo\n");
    ck_assert(!process_succeeded(process));
    ck_assert_str_eq(keep(process_end_text(process->end, process->code)), "exited with status 4");
}

TEST(process_names_the_signal) {
    g_autoptr(Process) process = run_script("kill -SEGV $$", 60);
    ck_assert_str_eq(keep(process_end_text(process->end, process->code)),
                     "was killed by SIGSEGV (Segmentation fault)");
}

TEST(process_that_hangs_is_ended_with_its_children) {
    g_autoptr(Process) process = run_script("sleep 90 & echo $! > child; exec >&- 2>&-; wait", 1);
    ck_assert_int_eq(process->end, PROCESS_TIMED_OUT);
    assert_child_ends();
}

TEST(process_does_not_wait_for_a_child_that_it_leaves) {
    g_autoptr(Process) process = run_script("sleep 90 & echo $! > child", 60);
    ck_assert(process_succeeded(process));
    assert_child_ends();
}

TEST(process_floods_are_ended) {
    g_autoptr(Process) printing = run_script("yes", 60);
    ck_assert_int_eq(printing->end, PROCESS_FLOODED);
    ck_assert_uint_eq(printing->output->len, 100000);
    g_autoptr(Process) writing = run_script("exec yes > file", 60);
    ck_assert_int_eq(writing->end, PROCESS_SIGNALED);
    ck_assert_int_eq(writing->code, SIGXFSZ);
}

TEST(process_group_dies_with_a_killed_parent) {
    const pid_t parent = fork();
    if (parent == 0) {
        process_free(run_script("sleep 90 & echo $! > child; kill -KILL $PPID; wait", 60));
        _exit(0);
    }
    int status = 0;
    waitpid(parent, &status, 0);
    ck_assert(WIFSIGNALED(status));
    assert_child_ends();
}

TEST(process_that_is_missing_is_the_machines_fault) {
    g_autoptr(GError) error = NULL;
    const Command command = {.arguments = (const char *[]){"no-such-compiler", NULL}};
    ck_assert_ptr_null(process_run(&command, &error));
    ck_assert_int_eq(error_kind(error), ERROR_MACHINE);
    ck_assert_str_eq(error->message, "cannot run no-such-compiler: it is not on the PATH");
}
