// The test programs' `main`: each row of each test in a process of its own, several at once.
#include "tests/support/runner.h"

#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "tests/support/test.h"

enum {
    // Only there to end a hang: no test is timed.
    TIMEOUT_SECONDS = 600,
    MESSAGE_BYTES = 16384,
    EXIT_NO_TESTS = 2,
    // None is 0 or 1, so that an `exit` in the code under test is no verdict.
    EXIT_TEST_PASSED = 76,
    EXIT_TEST_SKIPPED = 77,
    EXIT_TEST_FAILED = 78,
};

typedef struct Row {
    const TTest *test;
    int index;
    bool alone; // the test has no other row
    pid_t process;
} Row;

typedef struct Tally {
    unsigned passed;
    unsigned failed;
    unsigned skipped;
} Tally;

static GArray *rows;
static const Row *current;
static char *project_folder;
static char *build_folder;
static Scratch *run_folder;

void test_register(const TTest *test, int count) {
    if (!rows)
        rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (int i = 0; i < count; i++) {
        const Row row = {.test = test, .index = i, .alone = count == 1};
        g_array_append_val(rows, row);
    }
}

static void announce(const char *verdict, const Row *row, const char *why) {
    g_autofree char *index = row->alone ? g_strdup("") : g_strdup_printf("[%d]", row->index);
    printf("%s %s %s%s: %s\n", verdict, row->test->file, row->test->name, index, why);
    fflush(stdout);
}

void skip_test(const char *why) {
    announce("SKIP", current, why);
    _exit(EXIT_TEST_SKIPPED);
}

static bool passes(const Row *row) {
    Suite *suite = suite_create("karat");
    TCase *group = tcase_create("all");
    tcase_add_loop_test(group, row->test, row->index, row->index + 1);
    suite_add_tcase(suite, group);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_SILENT);
    const bool passed = srunner_ntests_run(runner) == 1 && srunner_ntests_failed(runner) == 0;
    g_autofree TestResult **results = srunner_results(runner);
    if (!passed)
        announce("FAIL", row,
                 format("%s:%d: %s", tr_lfile(results[0]), tr_lno(results[0]), tr_msg(results[0])));
    srunner_free(runner);
    return passed;
}

static G_NORETURN void run_row(const Row *row) {
    current = row;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(TIMEOUT_SECONDS);
    test_begin(project_folder, build_folder);
    char *folder = (char *)format("%s/test-XXXXXX", run_folder->path);
    if (!g_mkdtemp(folder) || chdir(folder) != 0)
        _exit(EXIT_FAILURE);
    if (!passes(row))
        _exit(EXIT_TEST_FAILED);
    // The leak checker runs at `exit`, and changes the status.
    exit(EXIT_TEST_PASSED);
}

static void count(const Row *row, int status, Tally *tally) {
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code == EXIT_TEST_PASSED) {
        tally->passed++;
    } else if (code == EXIT_TEST_SKIPPED) {
        tally->skipped++;
    } else {
        tally->failed++;
        g_autofree char *early = g_strdup_printf("ended with exit %d", code);
        if (code != EXIT_TEST_FAILED)
            announce("FAIL", row, code < 0 ? g_strsignal(WTERMSIG(status)) : early);
    }
}

static void finish_one(Tally *tally) {
    siginfo_t ended = {0};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT) != 0)
        g_error("cannot wait for a test: %s", g_strerror(errno));
    // Ends what the test left running, while the number of its group cannot be given out again.
    kill(-ended.si_pid, SIGKILL);
    int status = 0;
    waitpid(ended.si_pid, &status, 0);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = &g_array_index(rows, Row, i);
        if (row->process == ended.si_pid) {
            row->process = 0;
            count(row, status, tally);
        }
    }
}

static bool is_picked(const Row *row, char **texts) {
    for (char **text = texts; *text; text++)
        if (strstr(row->test->file, *text) || strstr(row->test->name, *text))
            return true;
    return !*texts;
}

static Tally run_rows(char **texts, unsigned jobs) {
    Tally tally = {0};
    unsigned running = 0;
    for (guint i = 0; i < rows->len; i++) {
        Row *row = &g_array_index(rows, Row, i);
        if (!is_picked(row, texts))
            continue;
        if (running == jobs)
            finish_one(&tally);
        else
            running++;
        row->process = fork();
        if (row->process < 0)
            g_error("cannot start a test: %s", g_strerror(errno));
        if (row->process == 0)
            run_row(row);
    }
    for (; running > 0; running--)
        finish_one(&tally);
    return tally;
}

static unsigned job_count(bool filtered) {
    const char *text = g_getenv("KARAT_TEST_JOBS");
    guint64 jobs = filtered ? 1 : g_get_num_processors();
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT16, &jobs, NULL))
        return 0;
    return (unsigned)jobs;
}

// The tests must give the same results inside a CI job, or in a shell set up for debugging.
static void prepare_environment(void) {
    static const char *const names[] = {"KARAT_DEBUG",
                                        "KARAT_DUMP_DIR",
                                        "KARAT_CACHE_DIR",
                                        "KARAT_CACHE_MIB",
                                        "TESTBRIDGE_TEST_ONLY",
                                        "CI_PROJECT_DIR",
                                        "NO_COLOR",
                                        "GITHUB_ACTIONS",
                                        "GITHUB_WORKSPACE",
                                        "GITHUB_STEP_SUMMARY",
                                        "CI_NODE_INDEX",
                                        "CI_NODE_TOTAL",
                                        "TEST_SHARD_INDEX",
                                        "TEST_TOTAL_SHARDS",
                                        "TEST_SHARD_STATUS_FILE",
                                        "XML_OUTPUT_FILE",
                                        "TEST_UNDECLARED_OUTPUTS_DIR"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_unsetenv(names[i]);
    project_folder = g_get_current_dir();
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    build_folder = g_canonicalize_filename("../..", program);
    g_autofree char *path = g_strconcat(build_folder, ":", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
}

// Run from the project's folder. Arguments pick the tests whose file or name contains one of them.
int main(int argc, char **argv) {
    const unsigned jobs = job_count(argc > 1);
    if (jobs == 0) {
        fputs("KARAT_TEST_JOBS must be a number from 1\n", stderr);
        return EXIT_FAILURE;
    }
    prepare_environment();
    run_folder = scratch_new(NULL);
    if (!run_folder || !rows)
        return EXIT_FAILURE;
    check_set_max_msg_size(MESSAGE_BYTES);
    const Tally tally = run_rows(argv + 1, jobs);
    scratch_free(run_folder);
    printf("%u passed, %u failed, %u skipped\n", tally.passed, tally.failed, tally.skipped);
    if (tally.failed > 0)
        return EXIT_FAILURE;
    return tally.passed + tally.skipped > 0 ? EXIT_SUCCESS : EXIT_NO_TESTS;
}
