#include "run/session.h"

#include <sys/resource.h>

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"
#include "check/verdict.h"
#include "golden/toolchain.h"
#include "run/channels.h"
#include "run/crash.h"
#include "run/state.h"
#include "suite/watched_files.h"

typedef struct Progress {
    Session *session;
    RunResult *run;
    size_t total;
    size_t failed;
    ResultHook hook;
    void *data;
    GError *error;
} Progress;

static json_t *check_case(void *data, const Case *test) {
    Session *session = data;
    g_autoptr(Build) build = NULL;
    g_autoptr(CaseResult) result = checker_check(&session->checker, test, &build);
    json_t *reply = case_result_to_json(result, true);
    if (session->options.channels) {
        g_autofree char *text = channels_text(session->options.channels, test->id, build->compiled);
        json_object_set_new(reply, "channels", json_text(text));
    }
    if (session->dependencies) {
        g_autoptr(GPtrArray) files = watched_files(test, build->compiled->dependencies);
        g_autofree char *list = strings_join(files, "\n");
        json_object_set_new(reply, "dependencies", json_text(list));
    }
    return reply;
}

static void forget(void *data) {
    checker_reset(&((Session *)data)->checker);
}

static bool watches_compiler(const SessionOptions *options) {
    const CheckOptions *check = &options->check;
    return options->channels || check->repeat > 0 || check->build.dump_dir ||
           check->build.time_passes;
}

static Cache *open_cache(const Config *config, const SessionOptions *options) {
    const CheckOptions *check = &options->check;
    if (options->cache_mebibytes == 0 || watches_compiler(options))
        return NULL;
    const char *chosen = g_getenv("KARAT_CACHE_DIR");
    g_autofree char *folder =
        chosen && *chosen ? g_canonicalize_filename(chosen, NULL) : state_path(config, "cache");
    if (!chosen || !*chosen)
        state_prepare(config, NULL);
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    g_autofree char *text = g_strdup_printf("%d %a %" G_GINT64_FORMAT " %ju",
                                            check->compare_goldens, check->build.timeout_seconds,
                                            options->memory_mebibytes, (uintmax_t)stack.rlim_cur);
    return cache_new(config, folder, options->cache_mebibytes * MEBIBYTE, text);
}

static void renew_workers(Session *session) {
    const SessionOptions *options = &session->options;
    g_clear_pointer(&session->workers, workers_free);
    session->workers =
        workers_new(session->config, &(WorkerOptions){
                                         .count = options->jobs,
                                         .timeout_seconds = options->check.build.timeout_seconds,
                                         .memory_mebibytes = options->memory_mebibytes,
                                         .repeats = options->check.repeat,
                                         .may_stop = options->fail_fast,
                                         .may_batch = !watches_compiler(options),
                                         .job = {check_case, forget, session},
                                     });
}

Session *session_new(const Config *config, const SessionOptions *options, Terminal *terminal) {
    Session *session = g_new(Session, 1);
    *session = (Session){config, *options, terminal, .checker = {.options = options->check}};
    session->checker.cache = open_cache(config, options);
    renew_workers(session);
    return session;
}

void session_free(Session *session) {
    terminal_clear_progress(session->terminal);
    workers_free(session->workers);
    g_clear_pointer(&session->checker.cache, cache_free);
    g_clear_pointer(&session->dependencies, g_hash_table_unref);
    g_free(session);
}

// Returns whether the run goes on.
static bool add_result(Progress *progress, CaseResult *result) {
    Session *session = progress->session;
    if (progress->hook && !progress->error)
        progress->hook(progress->data, result, &progress->error);
    progress->failed += result->status == STATUS_FAIL;
    run_result_add(progress->run, result);
    terminal_progress(session->terminal, progress->run->cases->len, progress->failed,
                      progress->total, result->id);
    return !progress->error && !(session->options.fail_fast && progress->failed > 0);
}

static CaseResult *result_of(const CaseEnd *end) {
    g_autoptr(GError) error = NULL;
    CaseResult *result = end->reply ? case_result_from_json(end->reply, &error) : NULL;
    if (result)
        return result;
    if (error)
        findings_add(end->findings, CHECK_CRASH, NULL, 0, "a worker's reply: %s", error->message);
    result = verdict_begin(end->test);
    verdict_apply_known_bugs(case_settings(end->test), 0, end->findings);
    verdict_conclude(result, end->findings, end->test->fixture->config->root);
    return result;
}

static void note_dependencies(Session *session, const CaseEnd *end) {
    const char *list = json_text_at(end->reply, "dependencies");
    g_autoptr(GPtrArray) guessed = list ? NULL : watched_files(end->test, NULL);
    g_hash_table_insert(session->dependencies, g_strdup(end->test->id),
                        list ? g_strsplit(list, "\n", -1) : g_strdupv((char **)guessed->pdata));
}

static bool case_done(void *data, const CaseEnd *end) {
    Progress *progress = data;
    Session *session = progress->session;
    CaseResult *result = result_of(end);
    result->seconds = end->seconds;
    Finding *crash = (Finding *)findings_find(result->findings, CHECK_CRASH);
    // Without its limit, a compile that ran out of memory would take the machine's.
    if (crash && !crash->known && !strstr(crash->message, "out of memory"))
        crash_keep_input(end->test, crash);
    if (result->status == STATUS_FAIL)
        result->repeat = case_command(end->test, "run");
    if (verdict_is_acceptable(result))
        result->accept = case_result_has_old_format(result) ? shell_karat("migrate", NULL)
                                                            : case_command(end->test, "update");
    if (session->options.channels) {
        terminal_clear_progress(session->terminal);
        channels_print(json_text_at(end->reply, "channels"));
    }
    if (session->dependencies)
        note_dependencies(session, end);
    return add_result(progress, result);
}

static char *checks_text(const CheckOptions *options, const Config *config) {
    GString *flags = g_string_new(options->compare_goldens ? "" : "--no-golden");
    if (options->repeat > 0)
        g_string_append_printf(flags, "%s--repeat %u", flags->len > 0 ? " " : "", options->repeat);
    if (config->swapped)
        g_string_append_printf(flags, "%s--compiler %s", flags->len > 0 ? " " : "",
                               config->swapped);
    return g_string_free(flags, FALSE);
}

static RunResult *start_result(const Session *session, const RunPlan *plan) {
    const Config *config = session->config;
    RunResult *run = run_result_new();
    run->checks = checks_text(&session->options.check, config);
    run_result_find_repository(run, config->root);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *way = path_relative(config->root, here);
    if (!g_str_equal(way, ".")) {
        g_free(run->suite_prefix);
        run->suite_prefix = g_strconcat(way, g_str_has_suffix(way, "/") ? "" : "/", NULL);
    }
    run->shard = plan->shard.index;
    run->shard_count = plan->shard.count;
    run->selected = plan->selected;
    run->selection = g_strdup(plan->selection);
    return run;
}

RunResult *session_run(Session *session, RunPlan *plan, ResultHook hook, void *data,
                       GError **error) {
    const Config *config = session->config;
    const gint64 started = g_get_monotonic_time();
    g_autoptr(RunResult) run = start_result(session, plan);
    if (session->options.check.compare_goldens &&
        !toolchain_read(config, &run->golden_toolchain, error))
        return NULL;
    g_autoptr(GError) unmeasured = NULL;
    toolchain_measure(run->toolchain, config, plan->cases, &unmeasured);
    if (session->checker.cache && cache_take_versions(session->checker.cache, run->toolchain))
        renew_workers(session);
    Progress progress = {session, run, plan->cases->len + plan->failures->len, .hook = hook,
                         .data = data};
    bool goes_on = true;
    while (plan->failures->len > 0)
        goes_on =
            add_result(&progress, g_ptr_array_steal_index(plan->failures, plan->failures->len - 1));
    g_autoptr(GError) unstarted = NULL;
    if (goes_on)
        workers_run(session->workers, plan->cases, case_done, &progress, &unstarted);
    terminal_clear_progress(session->terminal);
    run_result_sort(run);
    run->not_run = progress.total - run->cases->len;
    run->seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    g_autoptr(GError) from_hook = progress.error;
    const GError *first = from_hook ? from_hook : unstarted ? unstarted : unmeasured;
    if (first)
        g_propagate_error(error, g_error_copy(first));
    return g_steal_pointer(&run);
}
