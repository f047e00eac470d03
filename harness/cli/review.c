// `karat review`.
#include <unistd.h>

#include "base/diff.h"
#include "base/text.h"
#include "cli/pick.h"
#include "cli/update.h"
#include "run/state.h"

enum { DIFF_LINES = 200, CASES_NAMED = 10 };

typedef enum Answer {
    ANSWER_ACCEPT,
    ANSWER_REJECT,
    ANSWER_SKIP,
    ANSWER_ACCEPT_ALL,
    ANSWER_QUIT,
} Answer;

static void show_new_goldens(const Terminal *terminal, const RunResult *run,
                             const CaseResult *example, size_t max_lines) {
    for (guint i = 0; i < example->differences->len; i++) {
        Difference shown = *(const Difference *)example->differences->pdata[i];
        g_autofree char *whole = shown.diff ? NULL : diff_unified("", shown.actual, 0);
        shown.diff = whole;
        terminal_difference(terminal, run, &shown, max_lines);
    }
}

// The summary is needed only where the hunks may show other causes too.
static void show_cause(const Terminal *terminal, const RunResult *run, const Cause *cause,
                       bool is_whole) {
    const size_t max_lines = terminal->verbosity > 0 ? 0 : DIFF_LINES;
    const GPtrArray *cases = cause->cases;
    if (is_whole && cause->edits->len > 0)
        terminal_print(terminal, STYLE_BOLD, "%u case%s this change:\n", cases->len,
                       cases->len == 1 ? " has" : "s have");
    else
        terminal_cause_heading(terminal, cause);
    for (guint i = 0; i < MIN(cases->len, CASES_NAMED); i++)
        terminal_print(terminal, STYLE_PLAIN, "  %s\n", ((const CaseResult *)cases->pdata[i])->id);
    if (cases->len > CASES_NAMED)
        terminal_print(terminal, STYLE_DIM, "  ... and %u more\n", cases->len - CASES_NAMED);
    if (!cause->example->key)
        terminal_print(terminal, STYLE_WARNING, "Accepting deletes these.\n");
    g_autoptr(GPtrArray) excerpts = cause_excerpts(cause);
    bool any_new = false;
    for (guint i = 0; i < excerpts->len; i++) {
        any_new |= !((const Difference *)excerpts->pdata[i])->diff;
        terminal_difference(terminal, run, excerpts->pdata[i], max_lines);
    }
    if (any_new)
        show_new_goldens(terminal, run, cause->example, max_lines);
}

static Answer ask(const Terminal *terminal) {
    static const char *const words[][4] = {
        [ANSWER_ACCEPT] = {"a", "accept", "y"}, [ANSWER_REJECT] = {"r", "reject", "n"},
        [ANSWER_SKIP] = {"s", "skip"},          [ANSWER_ACCEPT_ALL] = {"all", "accept all"},
        [ANSWER_QUIT] = {"q", "quit"},
    };
    for (char line[BUFSIZ];;) {
        terminal_print(terminal, STYLE_CYAN, "[a]ccept, [r]eject, [s]kip, accept [all], [q]uit? ");
        fflush(terminal->stream);
        if (!fgets(line, sizeof line, stdin))
            return ANSWER_QUIT;
        for (Answer answer = 0; answer <= ANSWER_QUIT; answer++)
            if (word_index(g_strstrip(line), words[answer]) >= 0)
                return answer;
    }
}

// Maps each case to the number of its causes.
static GHashTable *count_causes(const GPtrArray *causes) {
    GHashTable *counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < causes->len; i++) {
        const GPtrArray *cases = ((const Cause *)causes->pdata[i])->cases;
        for (guint j = 0; j < cases->len; j++) {
            const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, cases->pdata[j]));
            g_hash_table_insert(counts, cases->pdata[j], GUINT_TO_POINTER(count + 1));
        }
    }
    return counts;
}

// A case is written as soon as the last of its causes is accepted.
static bool accept_cause(Acceptor *acceptor, const Cause *cause, GHashTable *open, GError **error) {
    for (guint i = 0; i < cause->cases->len; i++) {
        CaseResult *result = cause->cases->pdata[i];
        const guint left = GPOINTER_TO_UINT(g_hash_table_lookup(open, result)) - 1;
        g_hash_table_insert(open, result, GUINT_TO_POINTER(left));
        if (left == 0 && !accept_case(acceptor, result, error))
            return false;
    }
    return true;
}

static GPtrArray *acceptable_causes(const RunResult *run) {
    g_autoptr(GPtrArray) acceptable = g_ptr_array_new();
    for (guint i = 0; i < run->cases->len; i++)
        if (((const CaseResult *)run->cases->pdata[i])->accept)
            g_ptr_array_add(acceptable, run->cases->pdata[i]);
    return causes_find(acceptable);
}

// A skipped cause comes again at the end, once.
static bool step_through(const Terminal *terminal, const RunResult *run, Acceptor *acceptor,
                         GError **error) {
    g_autoptr(GPtrArray) causes = acceptable_causes(run);
    g_autoptr(GHashTable) totals = count_causes(causes);
    g_autoptr(GHashTable) open = count_causes(causes);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_extend(queue, causes, NULL, NULL);
    Answer answer = ANSWER_SKIP;
    for (guint i = 0; i < queue->len && answer != ANSWER_QUIT; i++) {
        Cause *cause = queue->pdata[i];
        if (answer != ANSWER_ACCEPT_ALL) {
            terminal_print(terminal, STYLE_DIM, "\n[%u/%u]%s ", i + 1, queue->len,
                           i < causes->len ? "" : " (skipped before)");
            show_cause(terminal, run, cause,
                       GPOINTER_TO_UINT(g_hash_table_lookup(totals, cause->example)) == 1);
            answer = ask(terminal);
        }
        if (answer == ANSWER_SKIP && i < causes->len && causes->len > 1)
            g_ptr_array_add(queue, cause);
        if ((answer == ANSWER_ACCEPT || answer == ANSWER_ACCEPT_ALL) &&
            !accept_cause(acceptor, cause, open, error))
            return false;
    }
    return true;
}

static ExitCode review(RunOptions *options, const Config *config, RunPlan *plan) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Acceptor) acceptor = acceptor_new(config, false, &error);
    if (!acceptor)
        return command_fail(error);
    Session *session = run_options_session(options, config);
    g_autoptr(RunResult) run = session_run(session, plan, NULL, NULL, &error);
    session_free(session);
    if (!run)
        return command_fail(error);
    if (!error)
        step_through(&options->terminal, run, acceptor, &error);
    update_finish(options, acceptor, run, plan->whole && !error, error ? NULL : &error);
    state_note_failures(config, run, plan->whole);
    for (guint i = run->cases->len; i-- > 0;) {
        const CaseResult *result = run->cases->pdata[i];
        if (!result->key && result->status == STATUS_PASS) // what was deleted is no case
            g_ptr_array_remove_index(run->cases, i);
    }
    options->terminal.hides_diffs = true;
    return run_options_report(options, run, error);
}

ExitCode command_review(int argc, char **argv) {
    static const RunCommand command = {
        "review",
        "Runs the cases, and asks once about each cause of a difference from the goldens. A case\n"
        "is written when all of its causes are accepted. Quitting keeps what was written.",
        OPTIONS_CHECK | OPTIONS_WRITES};
    g_auto(RunOptions) options = {0};
    g_autoptr(GError) error = NULL;
    if (!run_options_parse(&options, &command, argc, argv, &error))
        return command_fail(error);
    if (!isatty(STDIN_FILENO)) {
        error_set(&error, ERROR_INPUT,
                  "review needs a terminal to ask on; `karat update` accepts every difference");
        return command_fail(error);
    }
    g_autoptr(Config) config = pick_config(&error);
    g_autoptr(RunPlan) plan = config ? run_options_plan(&options, config, &error) : NULL;
    return plan ? review(&options, config, plan) : command_fail(error);
}
