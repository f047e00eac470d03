// The end of a run, as a person reads it.
#include "base/text.h"
#include "report/changes.h"
#include "report/shared_findings.h"
#include "report/terminal.h"

enum { WARNINGS_SHOWN = 10, SHORT_REPORT_LINES = 100, FAILURES_NAMED = 20 };

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_passes(const Terminal *terminal, const RunResult *run) {
    bool any = false;
    for (guint i = 0; i < run->cases->len; i++) {
        const CaseResult *result = run->cases->pdata[i];
        if (result->status == STATUS_FAIL)
            continue;
        any = true;
        const bool known = result->status == STATUS_KNOWN_BUG;
        terminal_print(terminal, known ? STYLE_CYAN : STYLE_GREEN, known ? "KNOWN-BUG" : "PASS");
        terminal_print(terminal, STYLE_PLAIN, " %s", result->id);
        terminal_print(terminal, STYLE_DIM, " (%.0f ms)\n", result->seconds * 1000);
        for (guint j = 0; j < result->findings->len; j++)
            if (((const Finding *)result->findings->pdata[j])->known)
                terminal_finding(terminal, result->findings->pdata[j], run->suite_prefix);
    }
    if (any)
        fputc('\n', terminal->stream);
}

// A failed case shows its own.
static bool is_passing_warning(const CaseResult *result, const Finding *finding) {
    return result->status != STATUS_FAIL && !finding->known;
}

static void print_warnings(const Terminal *terminal, const RunResult *run, size_t most) {
    g_autoptr(GPtrArray) warnings = run_shared_findings(run, is_passing_warning);
    size_t shown = 0;
    size_t hidden = 0;
    for (guint i = 0; i < warnings->len; i++) {
        const SharedFinding *warning = warnings->pdata[i];
        // Only a rule's warning is also in a golden, so no other may be left out.
        if (check_kind(warning->finding->check) == WARNING_RULE && terminal->verbosity < 1 &&
            shown++ >= most) {
            hidden++;
            continue;
        }
        terminal_finding(terminal, warning->finding, run->suite_prefix);
        if (warning->cases > 1)
            terminal_print(terminal, STYLE_DIM, "    in %s and %zu more case%s\n",
                           warning->first->id, warning->cases - 1, plural(warning->cases - 1));
        else
            terminal_print(terminal, STYLE_DIM, "    in %s\n", warning->first->id);
    }
    if (hidden > 0)
        terminal_print(terminal, STYLE_DIM, "%s%zu %swarning%s; -v shows them\n",
                       most > 0 ? "... and " : "", hidden, most > 0 ? "more " : "", plural(hidden));
    if (warnings->len > 0)
        fputc('\n', terminal->stream);
}

static int compare_changes(const void *left, const void *right) {
    return (int)case_change(*(CaseResult *const *)left) -
           (int)case_change(*(CaseResult *const *)right);
}

static bool needs_only_migration(const CaseResult *result) {
    return result->accept && case_result_has_old_format(result);
}

static void print_migration(const Terminal *terminal, const RunResult *run) {
    size_t count = 0;
    for (guint i = 0; i < run->cases->len; i++)
        count += case_result_has_old_format(run->cases->pdata[i]);
    if (count > 0)
        terminal_print(terminal, STYLE_WARNING,
                       "%zu case%s the same instructions, in goldens of format 1: `karat migrate` "
                       "rewrites those.\n",
                       count, count == 1 ? " has" : "s have");
}

// Those that are worth reading one by one.
static GPtrArray *list_failures(const RunResult *run, bool by_change) {
    GPtrArray *failed = g_ptr_array_new();
    for (guint i = 0; i < run->cases->len; i++) {
        CaseResult *result = run->cases->pdata[i];
        if (result->status == STATUS_FAIL && !needs_only_migration(result))
            g_ptr_array_add(failed, result);
    }
    if (by_change)
        g_ptr_array_sort(failed, compare_changes);
    return failed;
}

static bool are_short(const RunResult *run, const GPtrArray *failed) {
    size_t lines = 0;
    for (guint i = 0; i < failed->len && lines <= SHORT_REPORT_LINES; i++) {
        g_autofree char *text = terminal_case_text(run, failed->pdata[i]);
        lines += text_count_lines(text) + 2;
    }
    return lines <= SHORT_REPORT_LINES || failed->len == 1;
}

static void print_failures(const Terminal *terminal, const RunResult *run,
                           const GPtrArray *failed) {
    for (guint i = 0; i < failed->len; i++) {
        const CaseResult *result = failed->pdata[i];
        terminal_print(terminal, STYLE_FAILURE, "FAIL");
        terminal_print(terminal, STYLE_BOLD, " %s\n", result->id);
        terminal_case(terminal, run, result);
        fputc('\n', terminal->stream);
    }
}

static void print_causes(const Terminal *terminal, const RunResult *run, const GPtrArray *failed,
                         bool in_place_of_cases) {
    g_autoptr(GPtrArray) causes = causes_find(run->cases);
    const guint examples = terminal_causes(terminal, run, causes, in_place_of_cases);
    if (!in_place_of_cases || terminal->verbosity > 0)
        return;
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < examples; i++)
        g_hash_table_add(shown, ((const Cause *)causes->pdata[i])->example);
    for (guint i = 0; failed->len <= FAILURES_NAMED && i < failed->len; i++) {
        if (g_hash_table_contains(shown, failed->pdata[i]))
            continue;
        terminal_print(terminal, STYLE_FAILURE, "FAIL");
        terminal_print(terminal, STYLE_PLAIN, " %s\n", ((const CaseResult *)failed->pdata[i])->id);
    }
    terminal_print(terminal, STYLE_PLAIN,
                   "`karat run CASE` shows one failure whole, and -v shows all.\n");
}

static void print_next_steps(const Terminal *terminal, const RunResult *run, bool upgraded) {
    size_t acceptable = 0;
    bool any_output = false;
    for (guint i = 0; i < run->cases->len; i++) {
        const CaseResult *result = run->cases->pdata[i];
        acceptable +=
            result->status == STATUS_FAIL && result->accept && !needs_only_migration(result);
        any_output |= result->status == STATUS_FAIL && result->differences->len > 0;
    }
    if (upgraded)
        terminal_print(terminal, STYLE_WARNING,
                       "The toolchain has changed: the top of this report sums up the effect.\n");
    if (acceptable > 1)
        terminal_print(terminal, STYLE_PLAIN,
                       "%zu cases differ only from their goldens: `karat review` steps through "
                       "them, and `karat update` accepts them.\n",
                       acceptable);
    if (any_output && run->outputs) {
        g_autofree char *outputs = run_result_path(run, run->outputs);
        terminal_print(terminal, STYLE_PLAIN, "The failed cases' outputs are in %s.\n", outputs);
    }
}

static void print_counts(const Terminal *terminal, const RunResult *run) {
    const size_t known = run_result_count(run, STATUS_KNOWN_BUG);
    const size_t failed = run_result_count(run, STATUS_FAIL);
    if (run->not_run > 0)
        terminal_print(terminal, STYLE_WARNING, "%zu case%s did not run.\n", run->not_run,
                       plural(run->not_run));
    if (run->shard_count > 1)
        terminal_print(terminal, STYLE_PLAIN, "Shard %u/%u ran %u of %zu cases.\n", run->shard,
                       run->shard_count, run->cases->len, run->selected);
    if (terminal->verbosity >= 0 && known > 0)
        terminal_print(terminal, STYLE_CYAN, "%zu known bug%s, counted as passed.\n", known,
                       plural(known));
    // In a pipe the same run gives the same text.
    if (terminal->verbosity > 0 || (terminal->progress && terminal->verbosity == 0))
        terminal_print(terminal, STYLE_DIM, "%u case%s in %.2f s.\n", run->cases->len,
                       plural(run->cases->len), run->seconds);
    terminal_print(terminal, failed > 0 ? STYLE_FAILURE : STYLE_SUCCESS, "%zu passed, %zu failed\n",
                   run->cases->len - failed, failed);
}

void terminal_report(Terminal *terminal, const RunResult *run) {
    terminal_clear_progress(terminal);
    g_autoptr(json_t) upgrade = run_upgrade(run);
    if (upgrade)
        terminal_upgrade(terminal, upgrade);
    g_autoptr(GPtrArray) failed = list_failures(run, upgrade != NULL);
    const bool is_short = are_short(run, failed);
    if (failed->len > 1 && !(terminal->hides_diffs && is_short))
        print_causes(terminal, run, failed, !is_short);
    if (terminal->verbosity > 0)
        print_passes(terminal, run);
    if (terminal->verbosity >= 0)
        print_warnings(terminal, run, is_short ? WARNINGS_SHOWN : 0);
    terminal_pass_times(terminal, run);
    if (is_short || terminal->verbosity > 0)
        print_failures(terminal, run, failed);
    if (terminal->verbosity >= 0)
        print_next_steps(terminal, run, upgrade != NULL);
    print_migration(terminal, run);
    print_counts(terminal, run);
    fflush(terminal->stream);
}
