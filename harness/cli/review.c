// `karat review`.
#include <unistd.h>

#include "base/diff.h"
#include "base/text.h"
#include "cli/pick.h"
#include "cli/update.h"
#include "run/state.h"

enum { DIFF_LINES = 200, CASES_NAMED = 20 };

typedef struct Item {
    CaseResult *result;
    Difference *difference; // NULL for a stale golden
} Item;

typedef enum Answer {
    ANSWER_ACCEPT,
    ANSWER_REJECT,
    ANSWER_SKIP,
    ANSWER_ACCEPT_ALL,
    ANSWER_QUIT,
} Answer;

// The same change at another place in another golden is the same decision.
static char *change_key(Item item) {
    const Difference *difference = item.difference;
    if (!difference)
        return g_strconcat("stale\n", item.result->fixture, NULL);
    GString *key = g_string_new(difference->kind);
    if (!difference->diff)
        return g_string_free(g_string_append(g_string_append(key, " new\n"), difference->actual),
                             FALSE);
    for (const char *line = difference->diff; *line;) {
        const char *end = strchrnul(line, '\n');
        g_string_append_len(g_string_append_c(key, '\n'), line, *line == '@' ? 1 : end - line);
        line = end + (*end == '\n');
    }
    return g_string_free(key, FALSE);
}

static void add_item(GPtrArray *groups, GHashTable *by_key, Item item) {
    g_autofree char *key = change_key(item);
    GArray *group = g_hash_table_lookup(by_key, key);
    if (!group) {
        group = g_array_new(FALSE, FALSE, sizeof(Item));
        g_ptr_array_add(groups, group);
        g_hash_table_insert(by_key, g_steal_pointer(&key), group);
    }
    g_array_append_val(group, item);
}

// Arrays of Item.
static GPtrArray *group_differences(const RunResult *run) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->cases->len; i++) {
        CaseResult *result = run->cases->pdata[i];
        if (result->accept && result->differences->len == 0)
            add_item(groups, by_key, (Item){result, NULL});
        for (guint j = 0; result->accept && j < result->differences->len; j++)
            if (!case_result_expects(result, result->differences->pdata[j]))
                add_item(groups, by_key, (Item){result, result->differences->pdata[j]});
    }
    return groups;
}

static void show_group(const Terminal *terminal, const RunResult *run, const GArray *group) {
    const Difference *difference = g_array_index(group, Item, 0).difference;
    terminal_print(terminal, STYLE_BOLD, "%s%s\n", difference ? difference->kind : "",
                   !difference        ? "no case owns, so accepting deletes:"
                   : difference->diff ? " differs in:"
                                      : " is new in:");
    for (guint i = 0; i < MIN(group->len, CASES_NAMED); i++)
        terminal_print(terminal, STYLE_PLAIN, "  %s\n", g_array_index(group, Item, i).result->id);
    if (group->len > CASES_NAMED)
        terminal_print(terminal, STYLE_DIM, "  ... and %u more\n", group->len - CASES_NAMED);
    if (!difference)
        return;
    Difference shown = *difference;
    g_autofree char *whole = difference->diff ? NULL : diff_unified("", difference->actual, 0);
    shown.diff = whole ? whole : shown.diff;
    terminal_difference(terminal, run, &shown, terminal->verbosity > 0 ? 0 : DIFF_LINES);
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

static bool accept_group(Acceptor *acceptor, const GArray *group, GError **error) {
    for (guint i = 0; i < group->len; i++) {
        const Item item = g_array_index(group, Item, i);
        if (!(item.difference ? accept_difference(acceptor, item.result, item.difference, error)
                              : accept_case(acceptor, item.result, error)))
            return false;
    }
    return true;
}

// Each accepted golden is written at once. A skipped one comes again at the end, once.
static bool step_through(const Terminal *terminal, const RunResult *run, Acceptor *acceptor,
                         GError **error) {
    g_autoptr(GPtrArray) groups = group_differences(run);
    const guint total = groups->len;
    Answer answer = ANSWER_SKIP;
    for (guint i = 0; i < groups->len && answer != ANSWER_QUIT; i++) {
        GArray *group = groups->pdata[i];
        if (answer != ANSWER_ACCEPT_ALL) {
            terminal_print(terminal, STYLE_DIM, "\n[%u/%u]%s ", i + 1, groups->len,
                           i < total ? "" : " (skipped before)");
            show_group(terminal, run, group);
            answer = ask(terminal);
        }
        if (answer == ANSWER_SKIP && i < total && total > 1)
            g_ptr_array_add(groups, g_array_ref(group));
        if ((answer == ANSWER_ACCEPT || answer == ANSWER_ACCEPT_ALL) &&
            !accept_group(acceptor, group, error))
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
    // What was deleted is no case, and what was turned down has been seen.
    for (guint i = run->cases->len; i-- > 0;) {
        CaseResult *result = run->cases->pdata[i];
        g_ptr_array_set_size(result->differences,
                             result->accept ? 0 : (gint)result->differences->len);
        if (!result->key && result->status == STATUS_PASS)
            g_ptr_array_remove_index(run->cases, i);
    }
    return run_options_report(options, run, error);
}

ExitCode command_review(int argc, char **argv) {
    static const RunCommand command = {
        "review",
        "Runs the cases, and asks about each difference from a golden. Identical differences\n"
        "are shown once. Quitting keeps what was accepted.",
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
