#include "run/workers.h"

#include <signal.h>

#include "base/turns.h"
#include "compilers/compiler.h"
#include "pool/pool.h"
#include "run/crash.h"
#include "run/dealer.h"

// An external compiler's own time limit gives a better message, so it must strike first.
enum { GRACE_SECONDS = 2 };
enum { BATCH_LEAST_MEBIBYTES = 1024 };

// What a batch should take, if its cases are like the last ones.
static const double batch_aim_seconds = BATCH_SECONDS / 4.0;

struct Workers {
    WorkerOptions options;
    Pool *pool;
    uint32_t round; // of workers_run
    BatchServer server;
};

// A task's cases, which have the same limits.
typedef struct Dealt {
    uint32_t worker;
    GPtrArray *cases;
} Dealt;

typedef struct Round {
    Workers *workers;
    Dealer *dealer;
    GHashTable *dealt; // each Dealt that a worker has
    uint32_t *sizes;   // by worker: the most cases for its next batch
    bool stopped;
    bool (*done)(void *data, const CaseEnd *end);
    void *data;
} Round;

Workers *workers_new(const Config *config, const WorkerOptions *options) {
    Workers *workers = g_new(Workers, 1);
    *workers = (Workers){.options = *options, .server = {config, .job = options->job}};
    workers->options.may_batch &= turns_are_fair();
    workers->pool = pool_new(options->count, batch_serve, &workers->server);
    return workers;
}

void workers_free(Workers *workers) {
    pool_free(workers->pool);
    g_free(workers);
}

typedef struct Limits {
    double timeout_seconds;
    uint64_t memory_mebibytes;
} Limits;

static Limits limits_of(const WorkerOptions *options, const Case *test) {
    const Settings *settings = case_settings(test);
    return (Limits){
        options->timeout_seconds > 0 ? options->timeout_seconds : settings->timeout_seconds,
        options->memory_mebibytes >= 0 ? (uint64_t)options->memory_mebibytes
                                       : settings->memory_mebibytes,
    };
}

// A batch has one limit on memory, which only a large one makes fair. A fork that ran out of memory
// or stack there would get no second try.
static bool suits_batch(const WorkerOptions *options, const Case *test, Limits batch) {
    const Limits own = limits_of(options, test);
    return options->may_batch && !options->may_stop && !test->compiler->external &&
           !compile_needs_new_process(case_settings(test)) && !compile_forks(case_settings(test)) &&
           own.timeout_seconds == batch.timeout_seconds &&
           own.memory_mebibytes == batch.memory_mebibytes &&
           (own.memory_mebibytes == 0 || own.memory_mebibytes >= BATCH_LEAST_MEBIBYTES);
}

static void dealt_free(void *dealt) {
    g_ptr_array_unref(((Dealt *)dealt)->cases);
    g_free(dealt);
}

static const Dealt *deal_with(Round *round, uint32_t worker, const Case *first) {
    const WorkerOptions *options = &round->workers->options;
    const Limits limits = limits_of(options, first);
    GPtrArray *cases = g_ptr_array_new();
    g_ptr_array_add(cases, (Case *)first);
    const uint32_t most = suits_batch(options, first, limits) ? round->sizes[worker] : 1;
    while (cases->len < most) {
        const Case *next = dealer_peek(round->dealer, worker, cases->len);
        if (!next || !suits_batch(options, next, limits))
            break;
        g_ptr_array_add(cases, (Case *)dealer_next(round->dealer, worker));
    }
    Dealt *dealt = g_memdup2(&(Dealt){worker, cases}, sizeof(Dealt));
    g_hash_table_add(round->dealt, dealt);
    return dealt;
}

static bool next_task(void *data, uint32_t worker, Task *task) {
    Round *round = data;
    const Case *test = round->stopped ? NULL : dealer_next(round->dealer, worker);
    if (!test)
        return false;
    const WorkerOptions *options = &round->workers->options;
    const Limits limits = limits_of(options, test);
    const Dealt *dealt = deal_with(round, worker, test);
    const double seconds = limits.timeout_seconds * (1 + options->repeats) +
                           (test->compiler->external ? GRACE_SECONDS : 0);
    *task = (Task){
        .tag = dealt,
        .request = batch_request(round->workers->round, seconds, dealt->cases),
        .timeout_seconds = seconds + (dealt->cases->len > 1 ? BATCH_SECONDS : 0),
        .memory_mebibytes = limits.memory_mebibytes,
        .needs_new_worker = compile_needs_new_process(case_settings(test)),
    };
    return true;
}

static bool ran_out_of_memory(const char *output) {
    return strstr(output, "out of memory") || strstr(output, "bad_alloc") ||
           strstr(output, "failed to allocate");
}

static void explain_death(const Workers *workers, const Case *test, const TaskEnd *end,
                          GPtrArray *findings) {
    const char *path = test->fixture->path;
    const Limits limits = limits_of(&workers->options, test);
    g_autofree char *how = process_end_text(end->end, end->code);
    Finding *finding = NULL;
    if (end->end == PROCESS_TIMED_OUT)
        finding = findings_add(findings, CHECK_TIMEOUT, path, 0,
                               "the case did not finish in %g s; `timeout:` or --timeout sets that",
                               limits.timeout_seconds);
    else if (ran_out_of_memory(end->output))
        finding = findings_add(findings, CHECK_CRASH, path, 0,
                               "the compile ran out of memory: its limit is %" G_GUINT64_FORMAT
                               " MiB; `memory:` or --memory sets that\nits worker %s",
                               limits.memory_mebibytes, how);
    else
        finding =
            findings_add(findings, CHECK_CRASH, path, 0, "the compile crashed: its worker %s", how);
    crash_append_output(finding, end->output);
}

static void end_case(Round *round, const CaseEnd *end) {
    round->stopped |= !round->done(round->data, end);
}

static void end_in_death(Round *round, const Case *test, const TaskEnd *end) {
    g_autoptr(GPtrArray) findings = findings_new();
    explain_death(round->workers, test, end, findings);
    end_case(round, &(CaseEnd){test, end->seconds, NULL, findings});
}

// The case whose turn it was fails, with no second try that could hide a rare crash. But it gets
// one where it ran out of what a batch has less of.
static void take_death(Round *round, const Dealt *dealt, TaskEnd end) {
    if (end.end == PROCESS_SIGNALED && end.code == SIGALRM)
        end.end = PROCESS_TIMED_OUT;
    int failed = 0;
    if (dealt->cases->len > 1) {
        failed = batch_last_turn(&end.output);
        if (ran_out_of_memory(end.output) || strstr(end.output, STACK_OVERFLOWED))
            failed = -1;
    }
    for (int i = 0; i < (int)dealt->cases->len; i++)
        if (i == failed)
            end_in_death(round, dealt->cases->pdata[i], &end);
        else
            dealer_take_back(round->dealer, dealt->cases->pdata[i]);
    round->sizes[dealt->worker] = 1;
}

static void take_answer(Round *round, const Case *test, BatchAnswer answer) {
    g_autoptr(GPtrArray) findings = findings_new();
    if (!answer.value)
        findings_add(findings, CHECK_DIRECTIVE, test->fixture->path, 0,
                     "the fixture changed during the run, and no longer has this case");
    end_case(round, &(CaseEnd){test, answer.seconds, answer.value, findings});
}

static void take_reply(Round *round, const Dealt *dealt, const TaskEnd *end) {
    const GPtrArray *cases = dealt->cases;
    g_autoptr(json_t) reply = json_loadb(end->reply->str, end->reply->len, 0, NULL);
    guint ended = 0;
    for (guint i = 0; i < cases->len; i++) {
        const BatchAnswer answer = batch_answer(reply, i);
        ended += answer.is_done;
        if (answer.is_done)
            take_answer(round, cases->pdata[i], answer);
        else
            dealer_take_back(round->dealer, cases->pdata[i]);
    }
    round->sizes[dealt->worker] =
        (uint32_t)MIN(batch_aim_seconds * ended / end->seconds, MOST_TURN_TAKERS);
}

static void task_done(void *data, const TaskEnd *end) {
    Round *round = data;
    if (end->reply)
        take_reply(round, end->tag, end);
    else
        take_death(round, end->tag, *end);
    g_hash_table_remove(round->dealt, end->tag);
}

bool workers_run(Workers *workers, const GPtrArray *cases,
                 bool (*done)(void *data, const CaseEnd *end), void *data, GError **error) {
    const WorkerOptions *options = &workers->options;
    g_autoptr(Dealer) dealer =
        dealer_new(cases, options->count, options->count == 1 || options->may_stop);
    g_autoptr(GHashTable) dealt = g_hash_table_new_full(NULL, NULL, dealt_free, NULL);
    g_autofree uint32_t *sizes = g_new0(uint32_t, options->count);
    Round round = {workers, dealer, dealt, sizes, .done = done, .data = data};
    workers->round++;
    const PoolClient client = {next_task, task_done, &round, .in_step = options->may_stop};
    return pool_run(workers->pool, &client, error);
}
