#include "run/workers.h"

#include "compilers/compiler.h"
#include "pool/pool.h"
#include "run/crash.h"
#include "run/dealer.h"

// An external compiler's own time limit gives a better message, so it must strike first.
enum { GRACE_SECONDS = 2 };

struct Workers {
    const Config *config;
    WorkerOptions options;
    Pool *pool;
    uint32_t round; // of workers_run; a worker's copy is that of its last task
    // In a worker, which reads fixtures itself, since it outlives the plan that it was forked with.
    Fixture *fixture;
};

typedef struct Round {
    Workers *workers;
    Dealer *dealer;
    bool stopped;
    bool (*done)(void *data, const CaseEnd *end);
    void *data;
} Round;

// A request is "ROUND\nKEY\nFIXTURE".
static bool serve(void *data, const char *request, GString *reply) {
    Workers *workers = data;
    crash_watch();
    g_auto(GStrv) parts = g_strsplit(request, "\n", 3);
    const uint32_t round = (uint32_t)g_ascii_strtoull(parts[0], NULL, 10);
    if (round != workers->round && workers->options.forget)
        workers->options.forget(workers->options.data);
    if (round != workers->round || !workers->fixture ||
        !g_str_equal(workers->fixture->name, parts[2])) {
        g_clear_pointer(&workers->fixture, fixture_free);
        workers->fixture = fixture_load(workers->config, parts[2]);
    }
    workers->round = round;
    const Case *test = fixture_find_case(workers->fixture, parts[1]);
    if (!test)
        return true;
    g_autoptr(json_t) answer = workers->options.work(workers->options.data, test);
    json_append(reply, answer, JSON_COMPACT);
    return !compile_spoiled_process(case_settings(test));
}

Workers *workers_new(const Config *config, const WorkerOptions *options) {
    Workers *workers = g_new(Workers, 1);
    *workers = (Workers){.config = config, .options = *options};
    workers->pool = pool_new(options->count, serve, workers);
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

static bool next_task(void *data, uint32_t worker, Task *task) {
    Round *round = data;
    const Case *test = round->stopped ? NULL : dealer_next(round->dealer, worker);
    if (!test)
        return false;
    const WorkerOptions *options = &round->workers->options;
    const Limits limits = limits_of(options, test);
    *task = (Task){
        .tag = test,
        .request =
            g_strdup_printf("%u\n%s\n%s", round->workers->round, test->key, test->fixture->name),
        .timeout_seconds = limits.timeout_seconds * (1 + options->repeats) +
                           (test->compiler->external ? GRACE_SECONDS : 0),
        .memory_mebibytes = limits.memory_mebibytes,
        .needs_new_worker = compile_needs_new_process(case_settings(test)),
    };
    return true;
}

static bool ran_out_of_memory(const char *output) {
    return strstr(output, "out of memory") || strstr(output, "bad_alloc") ||
           strstr(output, "failed to allocate");
}

static void explain_death(const Workers *workers, const TaskEnd *end, GPtrArray *findings) {
    const Case *test = end->tag;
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

static void task_done(void *data, const TaskEnd *end) {
    Round *round = data;
    const Case *test = end->tag;
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(json_t) reply =
        end->reply ? json_loadb(end->reply->str, end->reply->len, 0, NULL) : NULL;
    if (!end->reply)
        explain_death(round->workers, end, findings);
    else if (!reply)
        findings_add(findings, CHECK_DIRECTIVE, test->fixture->path, 0,
                     "the fixture changed during the run, and no longer has this case");
    round->stopped |= !round->done(round->data, &(CaseEnd){test, end->seconds, reply, findings});
}

bool workers_run(Workers *workers, const GPtrArray *cases,
                 bool (*done)(void *data, const CaseEnd *end), void *data, GError **error) {
    const WorkerOptions *options = &workers->options;
    g_autoptr(Dealer) dealer =
        dealer_new(cases, options->count, options->count == 1 || options->may_stop);
    Round round = {.workers = workers, .dealer = dealer, .done = done, .data = data};
    workers->round++;
    const PoolClient client = {next_task, task_done, &round, .in_step = options->may_stop};
    return pool_run(workers->pool, &client, error);
}
