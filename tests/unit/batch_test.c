// Cases that share a worker's task end as they would alone.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/turns.h"
#include "run/workers.h"
#include "suite/plan.h"
#include "tests/support/test.h"

enum { CASES = 24, ODD_ONE = 9, USUAL_STACK_MEBIBYTES = 8 };

typedef struct Trial {
    void (*trouble)(void); // befalls the odd one, in its second turn
    int in_progress;       // in a worker
    bool is_batched;       // the odd one is
    const char *ends[CASES];
    int most_at_once;
    pid_t parent;
} Trial;

static Trial trial;

static int number_of(const Case *test) {
    return (int)g_ascii_strtoull(test->fixture->name, NULL, 10);
}

static json_t *work(G_GNUC_UNUSED void *data, const Case *test) {
    trial.in_progress++;
    fprintf(stderr, "noise of %d\n", number_of(test));
    turn_pass();
    const int at_once = trial.in_progress;
    trial.is_batched = at_once > 1;
    if (number_of(test) == ODD_ONE && trial.trouble)
        trial.trouble();
    turn_pass();
    trial.in_progress--;
    g_file_set_contents(format("ended%d", number_of(test)), "", 0, NULL);
    return json_pack("[ii]", number_of(test), at_once);
}

static bool note_end(G_GNUC_UNUSED void *data, const CaseEnd *end) {
    const int number = number_of(end->test);
    ck_assert_ptr_null(trial.ends[number]);
    trial.ends[number] =
        end->reply ? "passed" : format("%s", ((const Finding *)end->findings->pdata[0])->message);
    if (end->reply)
        ck_assert_int_eq(json_integer_value(json_array_get(end->reply, 0)), number);
    trial.most_at_once =
        MAX(trial.most_at_once, (int)json_integer_value(json_array_get(end->reply, 1)));
    return true;
}

// Returns how the odd one ended. All others must pass.
static const char *run_cases(WorkerOptions options, const char *directive) {
    put("karat.yaml", "defaults: {targets: cpu}\n");
    for (int i = 0; i < CASES; i++)
        put(format("fixtures/%02d \\n\".cl", i), format("%s\nkernel void k() {}\n", directive));
    const char *const none[] = {NULL};
    g_autoptr(Config) config = config_load(".", NULL);
    g_autoptr(Selection) selection = selection_new(config, none, none, NULL);
    g_autoptr(Plan) plan = plan_new(config, selection, NULL);
    options.count = 1;
    options.memory_mebibytes = -1;
    options.job.work = work;
    g_autoptr(Workers) workers = workers_new(config, &options);
    ck_assert(workers_run(workers, plan->cases, note_end, NULL, NULL));
    for (int i = 0; i < CASES; i++)
        if (i != ODD_ONE)
            ck_assert_pstr_eq(trial.ends[i], "passed");
    return trial.ends[ODD_ONE];
}

static void limit_stack(rlim_t mebibytes) {
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = mebibytes * MEBIBYTE;
    ck_assert_int_eq(setrlimit(RLIMIT_STACK, &stack), 0);
}

TEST(small_cases_take_turns) {
    limit_stack(USUAL_STACK_MEBIBYTES);
    ck_assert_str_eq(run_cases((WorkerOptions){.may_batch = true}, ""), "passed");
    ck_assert_int_gt(trial.most_at_once, 1);
}

static const struct {
    WorkerOptions options;
    const char *directive;
} lone_cases[] = {
    {{.may_batch = false}, ""},
    {{.may_batch = true, .may_stop = true}, ""},
    {{.may_batch = true}, "//@ targets: spirv"},
    {{.may_batch = true}, "//@ memory: 512M"},
    {{.may_batch = true}, "//@ flags: -mllvm -inline-threshold=9"},
};

TEST_EACH(some_cases_run_alone, lone_cases) {
    if (strstr(lone_cases[row].directive, "memory"))
        skip_if_sanitized("the sanitizer's allocator ignores a limit on memory");
    run_cases(lone_cases[row].options, lone_cases[row].directive);
    ck_assert_int_eq(trial.most_at_once, 1);
}

TEST(cases_run_alone_where_a_turn_would_have_more_stack) {
    limit_stack(USUAL_STACK_MEBIBYTES / 2);
    run_cases((WorkerOptions){.may_batch = true}, "");
    ck_assert_int_eq(trial.most_at_once, 1);
}

static void crash_once(void) {
    if (exists("crashed"))
        return;
    g_file_set_contents("crashed", "", 0, NULL);
    fputs("last words\n", stderr);
    abort();
}

static void leave(void) {
    _exit(3);
}

static void hang(void) {
    pause();
}

static void dawdle(void) {
    g_usleep(G_USEC_PER_SEC * 6 / 5);
}

static void lack_memory_in_company(void) {
    if (trial.is_batched)
        g_error("failed to allocate");
}

static void descend(const volatile char *above) {
    volatile char frame[4096] = {*above};
    if (frame[0] == 0)
        descend(frame);
    frame[1] = 1;
}

static void overflow(void) {
    descend("");
}

static void overflow_in_company(void) {
    if (trial.is_batched)
        overflow();
}

static const struct {
    void (*trouble)(void);
    double timeout_seconds;
    const char *end;
} troubles[] = {
    {crash_once, 0, "SIGABRT"},
    {leave, 0, "3"},
    {hang, 1, "did not finish in 1 s"},
    {dawdle, 1, "did not finish in 1 s"},
    {dawdle, 0, "passed"},
    {lack_memory_in_company, 0, "passed"},
    {overflow_in_company, 0, "passed"},
    {overflow, 0, "the stack overflowed"},
};

TEST_EACH(trouble_in_a_batch_fails_only_its_case, troubles) {
    limit_stack(USUAL_STACK_MEBIBYTES);
    trial.trouble = troubles[row].trouble;
    const WorkerOptions options = {.may_batch = true,
                                   .timeout_seconds = troubles[row].timeout_seconds};
    const char *end = run_cases(options, "");
    assert_has(end, troubles[row].end);
    assert_lacks(end, "turn: ");
    assert_lacks(end, format("noise of %d", ODD_ONE + 1));
    // One that came to its end would be in the cache, and pass the next run.
    ck_assert(exists(format("ended%d", ODD_ONE)) == g_str_equal(end, "passed"));
    ck_assert(troubles[row].trouble != crash_once || strstr(end, "last words"));
}

static void dawdle_unwatched(void) {
    if (fork() == 0) {
        g_usleep(G_USEC_PER_SEC * 3 / 2);
        kill(trial.parent, SIGCONT);
        _exit(0);
    }
    kill(trial.parent, SIGSTOP);
    dawdle();
}

TEST(a_lone_case_times_out_while_the_parent_is_stopped) {
    trial.parent = getpid();
    trial.trouble = dawdle_unwatched;
    assert_has(run_cases((WorkerOptions){.timeout_seconds = 1}, ""), "did not finish in 1 s");
    ck_assert(!exists(format("ended%d", ODD_ONE)));
}
