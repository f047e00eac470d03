#include "base/text.h"
#include "cli/command.h"
#include "cli/report_file.h"
#include "report/formats.h"
#include "report/reporters.h"
#include "report/terminal.h"

enum { MISSING_NAMED = 20 };

typedef struct Merge {
    RunResult *run;         // the first shard, and then the others' cases too
    const char *first_path; // of that shard
    GHashTable *shards;     // number -> path
} Merge;

static const char *checks_text(const RunResult *run) {
    if (run->checks && *run->checks)
        return run->checks;
    return run->golden_toolchain || run->checks ? "the default checks" : "no goldens";
}

// An earlier karat did not record its checks, but read TOOLCHAIN only if it compared goldens.
static bool have_same_checks(const RunResult *left, const RunResult *right) {
    return left->checks && right->checks ? g_str_equal(left->checks, right->checks)
                                         : !left->golden_toolchain == !right->golden_toolchain;
}

static bool check_same_run(const Merge *merge, const RunResult *shard, const char *path,
                           GError **error) {
    const RunResult *first = merge->run;
    if (shard->shard_count != first->shard_count)
        return error_set(error, ERROR_INPUT,
                         "%s is shard %u/%u and %s is shard %u/%u: they are not of one run",
                         merge->first_path, first->shard, first->shard_count, path, shard->shard,
                         shard->shard_count);
    if (!have_same_checks(first, shard))
        return error_set(error, ERROR_INPUT,
                         "the shards ran different checks: %s ran with %s, and %s with %s",
                         merge->first_path, checks_text(first), path, checks_text(shard));
    if (g_strcmp0(shard->selection, first->selection) != 0 || shard->selected != first->selected)
        return error_set(error, ERROR_INPUT,
                         "%s and %s are shards of different selections, of %zu and %zu cases: give "
                         "every shard the same fixtures and arguments",
                         merge->first_path, path, first->selected, shard->selected);
    const char *other = g_hash_table_lookup(merge->shards, GUINT_TO_POINTER(shard->shard));
    if (other)
        return error_set(error, ERROR_INPUT, "shard %u/%u is repeated: in %s and in %s",
                         shard->shard, shard->shard_count, other, path);
    // A shard records only the configured compilers that its cases used.
    const char *tool;
    json_t *version;
    json_object_foreach (shard->toolchain, tool, version) {
        const json_t *known = json_object_get(first->toolchain, tool);
        if (known && !json_equal(known, version))
            return error_set(error, ERROR_INPUT,
                             "%s ran with another version of %s than the shards before it", path,
                             tool);
    }
    return true;
}

static void absorb(RunResult *run, RunResult *shard) {
    json_object_update_missing(run->toolchain, shard->toolchain);
    g_autoptr(json_t) times = run_result_pass_times(shard);
    run_result_add_pass_times(run, times);
    run->seconds = MAX(run->seconds, shard->seconds); // shards run side by side
    run->not_run += shard->not_run;
    while (shard->cases->len > 0)
        run_result_add(run, g_ptr_array_steal_index(shard->cases, shard->cases->len - 1));
}

static bool add_shard(Merge *merge, const char *path, GError **error) {
    g_autoptr(RunResult) shard = report_json_read(path, error);
    if (!shard || (merge->run && !check_same_run(merge, shard, path, error)))
        return false;
    g_hash_table_insert(merge->shards, GUINT_TO_POINTER(shard->shard), (char *)path);
    if (merge->run) {
        absorb(merge->run, shard);
    } else {
        merge->run = g_steal_pointer(&shard);
        merge->first_path = path;
    }
    return true;
}

static bool check_every_shard(const Merge *merge, GError **error) {
    const uint32_t count = merge->run->shard_count;
    const uint32_t missing = count - g_hash_table_size(merge->shards);
    g_autoptr(GPtrArray) names = strings_new();
    for (uint32_t shard = 1; names->len < MIN(missing, MISSING_NAMED); shard++)
        if (!g_hash_table_contains(merge->shards, GUINT_TO_POINTER(shard)))
            g_ptr_array_add(names, g_strdup_printf("%u/%u", shard, count));
    g_autofree char *list = strings_join(names, ", ");
    return missing == 0 ||
           error_set(error, ERROR_INPUT, "%s %s%s %s missing", missing == 1 ? "shard" : "shards",
                     list, missing > MISSING_NAMED ? " and more" : "", missing == 1 ? "is" : "are");
}

static bool check_every_case(const RunResult *run, GError **error) {
    const size_t ran = run->cases->len;
    for (guint i = 1; i < run->cases->len; i++) {
        const CaseResult *result = run->cases->pdata[i];
        if (g_str_equal(result->id, ((const CaseResult *)run->cases->pdata[i - 1])->id))
            return error_set(error, ERROR_INPUT, "%s is repeated in the results", result->id);
    }
    if (ran == 0)
        return error_set(error, ERROR_INPUT, "the results have no case");
    if (ran + run->not_run < run->selected)
        return error_set(error, ERROR_INPUT,
                         "%zu cases were selected, and %zu are missing from the results",
                         run->selected, run->selected - ran - run->not_run);
    return true;
}

static RunResult *merge_files(char **paths, int count, GError **error) {
    g_autoptr(GHashTable) shards = g_hash_table_new(NULL, NULL);
    Merge merge = {.shards = shards};
    bool read = true;
    for (int i = 0; read && i < count; i++)
        read = add_shard(&merge, paths[i], error);
    g_autoptr(RunResult) run = merge.run;
    if (!read || !run || !check_every_shard(&merge, error))
        return NULL;
    run_result_sort(run);
    run->shard = run->shard_count = 1;
    g_clear_pointer(&run->outputs, g_free); // each shard's stayed on its machine
    return check_every_case(run, error) ? g_steal_pointer(&run) : NULL;
}

ExitCode command_merge(int argc, char **argv) {
    g_autofree char *color = NULL;
    gboolean quiet = FALSE;
    gboolean verbose = FALSE;
    const GOptionEntry entries[] = {
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Print only failures and the counts", NULL},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "Print every case, and cut nothing", NULL},
        {"color", 0, 0, G_OPTION_ARG_FILENAME, &color, "auto, always or never", "WHEN"},
        {0},
    };
    g_autoptr(Reports) reports = reports_new();
    g_autoptr(GOptionContext) context = command_options(
        "merge", "JSON...",
        "Joins the files that `karat run --shard M/N --json FILE` wrote, and reports as one run.\n"
        "Exits 1 if a case failed, and 2 if a shard is missing, repeated or of another run.",
        entries);
    reports_add_options(reports, context);
    g_autoptr(GError) error = NULL;
    Terminal terminal;
    if (!command_parse(context, &argc, &argv, 1, INT_MAX, &error) ||
        !report_files_check(reports, &error) ||
        !terminal_init(&terminal, reports_use_stdout(reports) ? stderr : stdout, color, &error))
        return command_fail(error);
    terminal.verbosity = quiet ? -1 : verbose;

    g_autoptr(RunResult) run = merge_files(argv + 1, argc - 1, &error);
    if (!run)
        return command_fail(error);
    const bool written = reports_write(reports, &terminal, run, &error);
    if (!written)
        return command_fail(error);
    return run_result_count(run, STATUS_FAIL) > 0 || run->not_run > 0 ? EXIT_FAILED : EXIT_PASSED;
}
