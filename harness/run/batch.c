#include "run/batch.h"

#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/turns.h"
#include "compilers/compiler.h"
#include "run/crash.h"

#define TURN_MARK "\nkarat's turn: "

typedef struct Batch {
    const BatchServer *server;
    gint64 deadline;
    gint64 case_microseconds;
    size_t count;
    const Case *cases[MOST_TURN_TAKERS]; // NULL for one that is gone
    json_t *values[MOST_TURN_TAKERS];
    bool has_spoiled_process;
} Batch;

// The round, the time for a case, and then two lines for each case: its key, and its fixture's
// name.
char *batch_request(uint32_t round, double case_seconds, const GPtrArray *cases) {
    GString *request = g_string_new(NULL);
    g_string_printf(request, "%u\n%" G_GINT64_FORMAT, round,
                    (gint64)(case_seconds * G_USEC_PER_SEC));
    for (guint i = 0; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        g_autofree char *name = g_strescape(test->fixture->name, NULL);
        g_string_append_printf(request, "\n%s\n%s", test->key, name);
    }
    return g_string_free(request, FALSE);
}

static void start_round(BatchServer *server, uint32_t round) {
    if (round == server->round)
        return;
    if (server->job.forget)
        server->job.forget(server->job.data);
    g_clear_pointer(&server->fixture, fixture_free);
    server->round = round;
}

// The fixture that this one replaces goes to `earlier`.
static const Case *find_case(BatchServer *server, char *const *lines, GPtrArray *earlier) {
    g_autofree char *name = g_strcompress(lines[1]);
    if (!server->fixture || !g_str_equal(server->fixture->name, name)) {
        if (server->fixture)
            g_ptr_array_add(earlier, server->fixture);
        server->fixture = fixture_load(server->config, name);
    }
    return fixture_find_case(server->fixture, lines[0]);
}

static void run_case(void *data, size_t index) {
    Batch *batch = data;
    const CaseWork *job = &batch->server->job;
    const Case *test = batch->cases[index];
    if (!test)
        return;
    batch->values[index] = job->work(job->data, test);
    batch->has_spoiled_process |= compile_spoiled_process(case_settings(test));
}

// 0 takes it back.
static void set_alarm(gint64 microseconds) {
    const struct timeval after = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = after}, NULL);
}

static bool may_take_turn(void *data, size_t index, gint64 microseconds) {
    const Batch *batch = data;
    const Case *test = batch->cases[index];
    if (g_get_monotonic_time() > batch->deadline ||
        (test && compile_spoiled_process(case_settings(test))))
        return false;
    dprintf(STDERR_FILENO, TURN_MARK "%zu\n", index);
    set_alarm(MAX(batch->case_microseconds - microseconds, 1));
    return true;
}

// For each case its microseconds, which are negative if it is not done, and then its value.
bool batch_serve(void *data, const char *request, GString *reply) {
    BatchServer *server = data;
    crash_watch();
    g_auto(GStrv) lines = g_strsplit(request, "\n", -1);
    start_round(server, (uint32_t)g_ascii_strtoull(lines[0], NULL, 10));
    Batch batch = {server, .deadline = g_get_monotonic_time() + BATCH_SECONDS * G_TIME_SPAN_SECOND,
                   .case_microseconds = g_ascii_strtoll(lines[1], NULL, 10)};
    g_autoptr(GPtrArray) fixtures = g_ptr_array_new_with_free_func((GDestroyNotify)fixture_free);
    for (char **pair = lines + 2; *pair; pair += 2)
        batch.cases[batch.count++] = find_case(server, pair, fixtures);
    if (batch.count == 1)
        set_alarm(MAX(batch.case_microseconds, 1));
    gint64 microseconds[MOST_TURN_TAKERS];
    const bool is_clean =
        turns_run(&(Turns){batch.count, run_case, may_take_turn, &batch}, microseconds);
    set_alarm(0);
    g_autoptr(json_t) answers = json_array();
    for (size_t i = 0; i < batch.count; i++)
        json_array_append_new(answers,
                              json_pack("[Io*]", (json_int_t)microseconds[i], batch.values[i]));
    json_append(reply, answers, JSON_COMPACT);
    return is_clean && !batch.has_spoiled_process;
}

BatchAnswer batch_answer(const json_t *reply, size_t index) {
    const json_t *answer = json_array_get(reply, index);
    const json_int_t microseconds = json_integer_value(json_array_get(answer, 0));
    return (BatchAnswer){microseconds >= 0, (double)microseconds / G_USEC_PER_SEC,
                         json_array_get(answer, 1)};
}

int batch_last_turn(const char **output) {
    const char *mark = g_strrstr(*output, TURN_MARK);
    if (!mark)
        return -1;
    char *end = NULL;
    const int index = (int)g_ascii_strtoull(mark + strlen(TURN_MARK), &end, 10);
    *output = end;
    return index;
}
