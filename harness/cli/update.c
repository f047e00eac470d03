// `karat update`.
#include "cli/update.h"

#include "base/text.h"
#include "cli/pick.h"
#include "golden/toolchain.h"
#include "run/state.h"

static bool is_stale(const CaseResult *result) {
    return findings_find(result->findings, CHECK_STALE_GOLDEN);
}

static bool accept_result(void *acceptor, CaseResult *result, GError **error) {
    return !result->accept || accept_case(acceptor, result, error);
}

// A stale golden is no case, and an update that may not delete it has not failed.
static size_t drop_stale(RunPlan *plan) {
    const guint before = plan->failures->len;
    for (guint i = before; i-- > 0;)
        if (is_stale(plan->failures->pdata[i]))
            g_ptr_array_remove_index_fast(plan->failures, i);
    plan->selected -= before - plan->failures->len;
    return before - plan->failures->len;
}

static bool prune(Acceptor *acceptor, RunPlan *plan, GError **error) {
    for (guint i = plan->failures->len; i-- > 0;) {
        CaseResult *result = plan->failures->pdata[i];
        if (!is_stale(result))
            continue;
        if (!accept_case(acceptor, result, error))
            return false;
        g_ptr_array_remove_index_fast(plan->failures, i);
        plan->selected--;
    }
    return true;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(strchr(*(char *const *)left, ' '), strchr(*(char *const *)right, ' '));
}

void update_print_changes(const RunOptions *options, Acceptor *acceptor) {
    const Terminal *terminal = &options->terminal;
    const GPtrArray *changes = acceptor->changes;
    if (terminal->verbosity < 0)
        return;
    g_ptr_array_sort(acceptor->changes, compare_paths);
    for (guint i = 0; i < changes->len; i++)
        terminal_print(terminal, STYLE_PLAIN, "%s%s\n", options->dry_run ? "would have " : "",
                       (const char *)changes->pdata[i]);
    terminal_print(terminal, STYLE_BOLD, "%u file%s %schanged.\n", changes->len,
                   changes->len == 1 ? "" : "s", options->dry_run ? "would have " : "");
}

// A case that fails for another reason may do so for weeks, and every later difference would be
// blamed on an upgrade that is long past. An old format stays while a golden still needs migrating.
bool update_would_record(const RunResult *run, bool old_format) {
    bool any_compared = false;
    for (guint i = 0; i < run->cases->len; i++) {
        const CaseResult *result = run->cases->pdata[i];
        any_compared |= result->compared;
        if (findings_find(result->findings, CHECK_MACHINE) ||
            (old_format && !result->accept && result->status == STATUS_FAIL &&
             result->differences->len > 0))
            return false;
    }
    return any_compared && run->not_run == 0;
}

static bool is_all_accepted(const RunResult *run, bool old_format) {
    for (guint i = 0; i < run->cases->len; i++) {
        const CaseResult *result = run->cases->pdata[i];
        if (result->accept && result->key)
            return false;
    }
    return update_would_record(run, old_format);
}

bool update_finish(const RunOptions *options, Acceptor *acceptor, const RunResult *run, bool whole,
                   GError **error) {
    const bool old_format = toolchain_has_old_format(acceptor->config);
    const bool written = accept_digests(acceptor, error);
    const bool is_due = (whole && is_all_accepted(run, old_format)) ||
                        (!run->golden_toolchain && acceptor->changes->len > 0);
    g_autofree char *record =
        is_due ? toolchain_record(run->toolchain, run->golden_toolchain, old_format) : NULL;
    const bool recorded = written && (!record || accept_toolchain(acceptor, record, error));
    update_print_changes(options, acceptor);
    return recorded;
}

static RunResult *run_cases(RunOptions *options, RunPlan *plan, Acceptor *acceptor,
                            GError **error) {
    g_autoptr(Session) session = run_options_session(options, acceptor->config);
    return session_run(session, plan, accept_result, acceptor, error);
}

ExitCode update_goldens(RunOptions *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = pick_config(&error);
    g_autoptr(RunPlan) plan = config ? run_options_plan(options, config, &error) : NULL;
    g_autoptr(json_t) recorded = NULL;
    if (!plan || !toolchain_read(config, &recorded, &error))
        return command_fail(error);
    g_autoptr(Acceptor) acceptor = acceptor_new(config, options->dry_run, &error);
    if (!acceptor || (options->prune && !prune(acceptor, plan, &error)))
        return command_fail(error);
    const size_t stale = drop_stale(plan);
    g_autoptr(RunResult) run = run_cases(options, plan, acceptor, &error);
    if (!run)
        return command_fail(error);
    update_finish(options, acceptor, run, plan->whole && !error, error ? NULL : &error);
    if (stale > 0)
        terminal_print(&options->terminal, STYLE_WARNING,
                       "%zu golden%s no case, and will fail a run: `karat update --prune` deletes "
                       "%s.\n",
                       stale, stale == 1 ? " has" : "s have", stale == 1 ? "it" : "them");
    if (!options->dry_run)
        state_note_failures(config, run, plan->whole && run->not_run == 0 && stale == 0);
    return run_options_report(options, run, error);
}

ExitCode command_update(int argc, char **argv) {
    static const RunCommand command = {
        "update",
        "Writes the goldens of the cases, each file in one step, and lists what changed.\n"
        "A case with any other failure keeps its old goldens, and the exit code is 1.",
        OPTIONS_CHECK | OPTIONS_RUN};
    g_auto(RunOptions) options = {.bless = TRUE};
    g_autoptr(GError) error = NULL;
    return run_options_parse(&options, &command, argc, argv, &error) ? update_goldens(&options)
                                                                     : command_fail(error);
}
