// `karat run`.
#include "base/text.h"
#include "cli/pick.h"
#include "cli/update.h"
#include "golden/store.h"
#include "golden/toolchain.h"
#include "pool/pool.h"
#include "run/failed_outputs.h"
#include "run/state.h"
#include "run/watch.h"

static char *outputs_folder(const RunOptions *options, const Config *config) {
    // Bazel's tests may write only there.
    const char *named =
        options->outputs ? options->outputs : g_getenv("TEST_UNDECLARED_OUTPUTS_DIR");
    if (named && *named)
        return g_canonicalize_filename(named, NULL);
    const Shard shard = options->request.shard;
    g_autofree char *name = shard.count > 1
                                ? g_strdup_printf("failed-%u-of-%u", shard.index, shard.count)
                                : g_strdup("failed");
    return state_path(config, name);
}

static bool keep_outputs(void *outputs, CaseResult *result, G_GNUC_UNUSED GError **error) {
    failed_outputs_add(outputs, result);
    return true;
}

static RunResult *run_and_keep_outputs(const RunOptions *options, Session *session, RunPlan *plan,
                                       GError **error) {
    const Config *config = session->config;
    FailedOutputs outputs;
    failed_outputs_start(&outputs, config, outputs_folder(options, config));
    RunResult *run = session_run(session, plan, keep_outputs, &outputs, error);
    if (run && !pool_interrupted()) {
        const bool whole = plan->whole && run->not_run == 0;
        const bool old_format = toolchain_has_old_format(config);
        g_autofree char *record =
            whole && update_would_record(run, old_format)
                ? toolchain_record(run->toolchain, run->golden_toolchain, old_format)
                : NULL;
        g_autoptr(GError) unkept = NULL;
        if (!failed_outputs_finish(&outputs, run, record, &unkept)) {
            g_autofree char *cause = text_printable(unkept->message);
            fprintf(stderr, "karat: warning: the failed cases' outputs are not kept: %s\n", cause);
        }
        state_note_failures(config, run, whole);
    }
    failed_outputs_clear(&outputs);
    return run;
}

static ExitCode run_once(RunOptions *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = pick_config(&error);
    g_autoptr(RunPlan) plan = config ? run_options_plan(options, config, &error) : NULL;
    if (!plan)
        return command_fail(error);
    golden_store_sweep(config->golden);
    Session *session = run_options_session(options, config);
    g_autoptr(RunResult) run = run_and_keep_outputs(options, session, plan, &error);
    session_free(session);
    return run ? run_options_report(options, run, error) : command_fail(error);
}

// `watch` is NULL the first time.
static void run_round(RunOptions *options, Session *session, const Watch *watch) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) fixtures = watch ? watch_fixtures(watch) : NULL;
    options->request.fixtures = fixtures;
    g_autoptr(RunPlan) plan = run_options_plan(options, session->config, &error);
    options->request.fixtures = NULL;
    if (plan && watch)
        watch_narrow(watch, plan);
    if (plan && plan->cases->len + plan->failures->len == 0)
        return;
    g_autoptr(RunResult) run = plan ? run_and_keep_outputs(options, session, plan, &error) : NULL;
    if (pool_interrupted())
        return;
    if (run)
        run_options_report(options, run, error);
    else
        command_fail(error);
    terminal_print(&options->terminal, STYLE_DIM, "Watching for changes; Ctrl-C ends.\n\n");
    fflush(options->terminal.stream);
}

// Returns the configuration that has replaced this one. A signal ends the process instead.
static Config *watch_suite(RunOptions *options, const Config *config) {
    g_autoptr(Session) session = run_options_session(options, config);
    session->dependencies =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    g_autoptr(Watch) watch = watch_new(config, session->dependencies);
    run_round(options, session, NULL);
    bool config_is_bad = false;
    while (watch_wait(watch)) {
        if (!config_is_bad && !watch_config_changed(watch)) {
            run_round(options, session, watch);
            continue;
        }
        g_autoptr(GError) error = NULL;
        Config *next = pick_config(&error);
        if (next)
            return next;
        command_fail(error);
        config_is_bad = true;
    }
    return NULL;
}

static ExitCode run_watching(RunOptions *options) {
    g_autoptr(GError) error = NULL;
    Config *config = pick_config(&error);
    g_autoptr(RunPlan) first = config ? run_plan_new(config, &options->request, &error) : NULL;
    g_clear_pointer(&first, run_plan_free);
    while (config) {
        g_autoptr(Config) watched = config;
        config = error ? NULL : watch_suite(options, watched);
    }
    return error ? command_fail(error) : EXIT_PASSED;
}

ExitCode command_run(int argc, char **argv) {
    static const RunCommand command = {
        "run",
        "Compiles the cases, checks their expectations and the rules, and compares them with\n"
        "their goldens. With no argument it runs the whole suite.",
        OPTIONS_CHECK | OPTIONS_RUN};
    g_auto(RunOptions) options = {0};
    g_autoptr(GError) error = NULL;
    if (!run_options_parse(&options, &command, argc, argv, &error))
        return command_fail(error);
    if (options.bless)
        return update_goldens(&options);
    return options.watch ? run_watching(&options) : run_once(&options);
}
