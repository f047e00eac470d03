#include "cli/run_options.h"

#include <sched.h>

#include "base/text.h"
#include "cli/pick.h"
#include "cli/report_file.h"
#include "directive/directive.h"
#include "run/channels.h"

enum { MAX_WORKERS = 1024, MAX_REPEATS = 1000 };

#define SWITCH(name, letter, field, help) {name, letter, 0, G_OPTION_ARG_NONE, &(field), help, NULL}
#define VALUE(name, field, help, what) {name, 0, 0, G_OPTION_ARG_FILENAME, &(field), help, what}

static void add_entries(GOptionContext *context, RunOptions *options, uint32_t groups) {
    const GOptionEntry select[] = {
        {"target", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&options->targets,
         "Only this target, such as amdgpu or amdgpu:gfx1201; may be repeated", "TARGET"},
        VALUE("shard", options->shard,
              "Only the Mth of N parts, by a hash of the case id; auto takes GitLab's", "M/N"),
        SWITCH("failed", 0, options->failed, "Only the cases that failed when they last ran"),
        {0},
    };
    const GOptionEntry check[] = {
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs, "Workers; one a core by default", "N"},
        VALUE("timeout", options->timeout, "The time for each case, whatever it says", "SECONDS"),
        VALUE("memory", options->memory, "The memory for each case, such as 512M or 8G", "SIZE"),
        SWITCH("no-cache", 0, options->no_cache, "Compile every case, and keep none"),
        SWITCH("quiet", 'q', options->quiet, "Print only failures and the counts"),
        SWITCH("verbose", 'v', options->verbose, "Print every case, and cut nothing"),
        VALUE("color", options->color, "auto, always or never", "WHEN"),
        {0},
    };
    const GOptionEntry run[] = {
        SWITCH("fail-fast", 0, options->fail_fast, "Start no case after the first failure"),
        SWITCH("no-golden", 0, options->no_golden, "Run every check but the goldens"),
        {"repeat", 0, 0, G_OPTION_ARG_INT, &options->repeat,
         "Compile each case N times more, each in a fresh process, and compare", "N"},
        SWITCH("watch", 0, options->watch, "Run again the cases whose files change"),
        VALUE("dump-dir", options->dump_dir, "Write each case's code after every pass", "DIR"),
        SWITCH("time-passes", 0, options->time_passes, "Report the time of each stage and pass"),
        VALUE("outputs", options->outputs, "Keep failed outputs here, not in .karat/failed", "DIR"),
        SWITCH("bless", 0, options->bless, "Write the goldens, as `karat update` does"),
        SWITCH("prune", 0, options->prune, "In an update, delete the goldens that no case owns"),
        SWITCH("dry-run", 'n', options->dry_run, "In an update, list the changes and make none"),
        {0},
    };
    const GOptionEntry whole_suite[] = {
        SWITCH("dry-run", 'n', options->dry_run, "List the changes and make none"),
        {0},
    };
    g_option_context_add_main_entries(context, groups & OPTIONS_WHOLE_SUITE ? whole_suite : select,
                                      NULL);
    if (groups & OPTIONS_CHECK)
        g_option_context_add_main_entries(context, check, NULL);
    if (groups & OPTIONS_RUN) {
        g_option_context_add_main_entries(context, run, NULL);
        reports_add_options(options->reports, context);
    }
}

// A flag takes what the directive of its name takes.
static Directive *parse_as_directive(const char *name, const char *value, GError **error) {
    g_autofree char *text = g_strconcat(name, ": ", value, NULL);
    Directive *directive = directive_parse(text, (Origin){0}, error);
    if (!directive)
        g_prefix_error(error, "--%s: ", name);
    return directive;
}

static bool read_limits(RunOptions *options, GError **error) {
    if (options->jobs < 1 || options->jobs > MAX_WORKERS)
        return error_set(error, ERROR_INPUT, "-j takes 1 to %d workers", MAX_WORKERS);
    if (options->repeat < 0 || options->repeat > MAX_REPEATS)
        return error_set(error, ERROR_INPUT, "--repeat takes 0 to %d", MAX_REPEATS);
    g_autoptr(Directive) timeout = NULL;
    g_autoptr(Directive) memory = NULL;
    if ((options->timeout && !(timeout = parse_as_directive("timeout", options->timeout, error))) ||
        (options->memory && !(memory = parse_as_directive("memory", options->memory, error))))
        return false;
    options->session.check.build.timeout_seconds = timeout ? timeout->value.seconds : 0;
    options->session.memory_mebibytes = memory ? (int64_t)memory->value.mebibytes : -1;
    return true;
}

static bool read_cache_size(RunOptions *options, GError **error) {
    enum { DEFAULT_MEBIBYTES = 512 };
    const char *text = g_getenv("KARAT_CACHE_MIB");
    guint64 size = DEFAULT_MEBIBYTES;
    if (text && *text && !g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &size, NULL))
        return error_set(error, ERROR_INPUT, "KARAT_CACHE_MIB takes a whole number, not '%s'",
                         text);
    options->session.cache_mebibytes = options->no_cache ? 0 : size;
    return true;
}

static bool check_combination(const RunOptions *options, GError **error) {
    if (!options->bless && (options->prune || options->dry_run))
        return error_set(error, ERROR_INPUT, "--%s is for `karat update`",
                         options->prune ? "prune" : "dry-run");
    if (options->bless && (options->no_golden || options->watch))
        return error_set(error, ERROR_INPUT, "an update does not take --%s",
                         options->watch ? "watch" : "no-golden");
    return true;
}

// What writes goldens is never narrowed by the environment: it would leave some old, and pass.
static bool read_part(RunOptions *options, const RunCommand *command, GError **error) {
    const bool follows_bazel = !options->bless && !(command->groups & OPTIONS_WRITES);
    const char *filter = g_getenv("TESTBRIDGE_TEST_ONLY");
    options->request.filter = follows_bazel && filter && *filter ? filter : NULL;
    return shard_choose(options->shard, follows_bazel, &options->request.shard, error);
}

// Those that this process may use, which in a container can be fewer than the machine has.
static int count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool run_options_parse(RunOptions *options, const RunCommand *command, int argc, char **argv,
                       GError **error) {
    options->reports = reports_new();
    options->jobs = count_cores();
    const bool selects = !(command->groups & OPTIONS_WHOLE_SUITE);
    g_autoptr(GOptionContext) context = command_options(
        command->name, selects ? "[PATH|GLOB|CASE...]" : "", command->summary, NULL);
    add_entries(context, options, command->groups);
    pick_add_options(context);
    if (!command_parse(context, &argc, &argv, 0, selects ? INT_MAX : 0, error) ||
        (selects && !check_combination(options, error)) || !read_limits(options, error) ||
        !read_cache_size(options, error) || !report_files_check(options->reports, error) ||
        !read_part(options, command, error) ||
        !terminal_init(&options->terminal, reports_use_stdout(options->reports) ? stderr : stdout,
                       options->color, error))
        return false;
    options->terminal.verbosity = options->quiet ? -1 : options->verbose;
    options->request.operands = (const char *const *)argv + 1;
    options->request.targets = (const char *const *)options->targets;
    options->request.only_failed = options->failed;
    options->request.with_stale = command->groups & OPTIONS_CHECK && !options->no_golden;

    SessionOptions *session = &options->session;
    session->jobs = (uint32_t)options->jobs;
    session->fail_fast = options->fail_fast;
    session->channels = channels_read();
    session->check.compare_goldens = !options->no_golden;
    session->check.listing = reports_want_listings(options->reports);
    session->check.repeat = (uint32_t)options->repeat;
    session->check.build.time_passes = options->time_passes;
    session->check.build.full_debug = session->channels & CHANNEL_SYMBOLS;
    return true;
}

void run_options_clear(RunOptions *options) {
    g_clear_pointer(&options->reports, reports_free);
    g_strfreev(options->targets);
    char *const texts[] = {options->shard, options->timeout,  options->memory,
                           options->color, options->dump_dir, options->outputs};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

Session *run_options_session(RunOptions *options, const Config *config) {
    const char *dump_dir = options->dump_dir ? options->dump_dir : g_getenv("KARAT_DUMP_DIR");
    options->session.check.build.dump_dir = dump_dir && *dump_dir ? dump_dir : config->dump_dir;
    return session_new(config, &options->session, &options->terminal);
}

RunPlan *run_options_plan(const RunOptions *options, const Config *config, GError **error) {
    RunPlan *plan = run_plan_new(config, &options->request, error);
    // Under `--watch`, once is enough.
    for (guint i = 0; plan && !options->request.fixtures && i < plan->suite->warnings->len; i++) {
        g_autofree char *warning = text_printable(plan->suite->warnings->pdata[i]);
        fprintf(stderr, "%s\n", warning);
    }
    if (plan && options->request.filter) {
        g_autofree char *filter = text_printable(options->request.filter);
        fprintf(stderr, "karat: note: only what Bazel's test filter '%s' takes\n", filter);
    }
    return plan;
}

ExitCode run_options_report(RunOptions *options, const RunResult *run, const GError *error) {
    g_autoptr(GError) unwritten = NULL;
    reports_write(options->reports, &options->terminal, run, &unwritten);
    return error || unwritten ? command_fail(error ? error : unwritten)
                              : run_options_exit_code(run);
}

ExitCode run_options_exit_code(const RunResult *run) {
    for (guint i = 0; i < run->cases->len; i++)
        if (findings_find(((const CaseResult *)run->cases->pdata[i])->findings, CHECK_MACHINE))
            return EXIT_MACHINE;
    return run_result_count(run, STATUS_FAIL) > 0 || run->not_run > 0 ? EXIT_FAILED : EXIT_PASSED;
}
