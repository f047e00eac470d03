// `karat migrate`.
#include "base/text.h"
#include "cli/pick.h"
#include "cli/update.h"
#include "golden/toolchain.h"
#include "run/state.h"

enum { CASES_NAMED = 50 };

// With other tools, nobody could tell what the format changed from what they did.
static bool check_tools(const Config *config, const RunPlan *plan, const json_t *recorded,
                        GError **error) {
    g_autoptr(json_t) now = json_object();
    if (!toolchain_measure(now, config, plan->cases, error))
        return false;
    const char *tool;
    json_t *before;
    json_object_foreach ((json_t *)recorded, tool, before) {
        const char *after = json_text_at(now, tool);
        if (after && !g_str_equal(after, json_string_value(before)))
            return error_set(error, ERROR_MACHINE,
                             "the goldens are for %s %s, and this karat has %s: migrate with the "
                             "tools in " TOOLCHAIN_NAME " and upgrade them afterwards, or accept "
                             "both changes at once with `karat update`",
                             tool, json_string_value(before), after);
    }
    return true;
}

static bool has_golden(const Case *test) {
    for (OutputKind kind = 0; kind < OUTPUT_TOTAL; kind++) {
        g_autofree char *path = case_golden_path(test, kind);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

// Whether the case has old goldens, and is not known to have their instructions still.
static bool blocks(const RunPlan *plan, const CaseResult *result) {
    const Fixture *fixture = g_hash_table_lookup(plan->suite->fixtures, result->fixture);
    if (result->status != STATUS_FAIL)
        return false;
    if (!result->key) {
        g_autofree char *folder = g_build_filename(fixture->config->golden, fixture->name, NULL);
        return g_file_test(folder, G_FILE_TEST_EXISTS);
    }
    bool changed = !result->compared;
    for (guint i = 0; i < result->differences->len; i++) {
        const Difference *difference = result->differences->pdata[i];
        changed |= !difference->only_format && !case_result_expects(result, difference);
    }
    return changed && has_golden(fixture_find_case(fixture, result->key));
}

static void print_blocker(const Terminal *terminal, const RunResult *run,
                          const CaseResult *result) {
    terminal_print(terminal, STYLE_BOLD, "%s\n", result->id);
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        if (finding->severity == SEVERITY_ERROR && !finding->known) {
            terminal_finding(terminal, finding, run->suite_prefix);
            break;
        }
    }
}

static size_t print_blockers(const Terminal *terminal, const RunPlan *plan, const RunResult *run) {
    size_t count = 0;
    for (guint i = 0; i < run->cases->len; i++) {
        const CaseResult *result = run->cases->pdata[i];
        if (!blocks(plan, result))
            continue;
        if (count++ < CASES_NAMED || terminal->verbosity > 0)
            print_blocker(terminal, run, result);
        else
            terminal_print(terminal, STYLE_BOLD, "%s\n", result->id);
    }
    if (count > 0)
        terminal_print(terminal, STYLE_FAILURE,
                       "\nNothing was written: %zu case%s the instructions of the old goldens.\n",
                       count, count == 1 ? " does not show" : "s do not show");
    if (count > 0)
        terminal_print(terminal, STYLE_PLAIN,
                       "Mend each, or read its difference with `karat run CASE` and accept it with "
                       "`karat update CASE`. Then migrate again.\n");
    return count;
}

static bool rewrite(Acceptor *acceptor, const RunResult *run, GError **error) {
    for (guint i = 0; i < run->cases->len; i++) {
        CaseResult *result = run->cases->pdata[i];
        if (case_result_has_old_format(result) && !accept_case(acceptor, result, error))
            return false;
    }
    g_autofree char *record = toolchain_record(run->toolchain, run->golden_toolchain, true);
    return accept_toolchain(acceptor, record, error);
}

static ExitCode migrate(RunOptions *options, RunPlan *plan, Acceptor *acceptor) {
    const Terminal *terminal = &options->terminal;
    g_autoptr(GError) error = NULL;
    Session *session = run_options_session(options, acceptor->config);
    g_autoptr(RunResult) run = session_run(session, plan, NULL, NULL, &error);
    session_free(session);
    if (error)
        return command_fail(error);
    if (print_blockers(terminal, plan, run) > 0)
        return run_options_exit_code(run);
    const bool written = rewrite(acceptor, run, &error);
    update_print_changes(options, acceptor);
    if (!written)
        return command_fail(error);
    const size_t failing = run_result_count(run, STATUS_FAIL);
    if (failing > 0)
        terminal_print(
            terminal, STYLE_WARNING,
            "%zu case%s for another reason, or no goldens yet: `karat run` shows them.\n", failing,
            failing == 1 ? " has a failure" : "s have failures");
    if (!options->dry_run)
        state_note_failures(acceptor->config, run, true);
    return EXIT_PASSED;
}

ExitCode command_migrate(int argc, char **argv) {
    static const RunCommand command = {
        "migrate",
        "Brings the goldens to this karat's format, if every case still has the instructions of\n"
        "its old `code` golden. If not, it names those cases, writes nothing and exits 1.\n"
        "It needs the tools in TOOLCHAIN.",
        OPTIONS_CHECK | OPTIONS_WRITES | OPTIONS_WHOLE_SUITE};
    g_auto(RunOptions) options = {0};
    g_autoptr(GError) error = NULL;
    if (!run_options_parse(&options, &command, argc, argv, &error))
        return command_fail(error);
    options.request.with_stale = false;
    g_autoptr(Config) config = pick_config(&error);
    g_autoptr(json_t) recorded = NULL;
    if (!config || !toolchain_read(config, &recorded, &error))
        return command_fail(error);
    if (!recorded) {
        error_set(&error, ERROR_INPUT,
                  "the goldens have no " TOOLCHAIN_NAME " to say their format and their tools: "
                  "restore it, or write new goldens with `karat update`");
        return command_fail(error);
    }
    if (!toolchain_has_old_format(config)) {
        terminal_print(&options.terminal, STYLE_PLAIN, "The goldens have format %d already.\n",
                       GOLDEN_FORMAT);
        return EXIT_PASSED;
    }
    g_autoptr(RunPlan) plan = run_options_plan(&options, config, &error);
    g_autoptr(Acceptor) acceptor = plan && check_tools(config, plan, recorded, &error)
                                       ? acceptor_new(config, options.dry_run, &error)
                                       : NULL;
    return acceptor ? migrate(&options, plan, acceptor) : command_fail(error);
}
