// The tables that sum a run up: a toolchain upgrade, and pass times.
#include "model/kernel.h"
#include "report/changes.h"
#include "report/terminal.h"

enum { CASES_NAMED = 3, PASSES_SHOWN = 30 };

static long long number_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void print_changes(const Terminal *terminal, const json_t *changes) {
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        const json_t *ids = json_object_get(change, "cases");
        const size_t count = json_array_size(ids);
        const size_t shown = terminal->verbosity > 0 ? count : MIN(count, CASES_NAMED);
        terminal_print(terminal, STYLE_BOLD, "%s changed: %zu case%s\n",
                       json_text_at(change, "change"), count, count == 1 ? "" : "s");
        for (size_t j = 0; j < shown; j++)
            terminal_print(terminal, STYLE_PLAIN, "  %s\n",
                           json_string_value(json_array_get(ids, j)));
        if (shown < count)
            terminal_print(terminal, STYLE_DIM, "  ... and %zu more\n", count - shown);
    }
}

static void print_figures(const Terminal *terminal, const json_t *upgrade) {
    const json_t *figures = json_object_get(upgrade, "figures");
    if (json_array_size(figures) == 0) {
        terminal_print(terminal, STYLE_PLAIN, "\nNo resource figure moved.\n");
        return;
    }
    terminal_print(terminal, STYLE_BOLD, "\nResource figures: %lld helped, %lld hurt\n",
                   number_at(upgrade, "helped"), number_at(upgrade, "hurt"));
    terminal_print(terminal, STYLE_DIM, "  %-20s %10s %10s %8s %8s\n", "where it moved", "before",
                   "after", "helped", "hurt");
    for (size_t i = 0; i < json_array_size(figures); i++) {
        const json_t *figure = json_array_get(figures, i);
        const long long before = number_at(figure, "before");
        const long long after = number_at(figure, "after");
        terminal_print(terminal,
                       figure_is_worse(json_text_at(figure, "figure"), before, after) ? STYLE_RED
                                                                                      : STYLE_GREEN,
                       "  %-20s %10lld %10lld %8lld %8lld\n", json_text_at(figure, "figure"),
                       before, after, number_at(figure, "helped"), number_at(figure, "hurt"));
    }
    const json_t *worst = json_object_get(upgrade, "worst");
    if (json_array_size(worst) > 0)
        terminal_print(terminal, STYLE_BOLD, "The worst:\n");
    for (size_t i = 0; i < json_array_size(worst); i++) {
        const json_t *move = json_array_get(worst, i);
        g_autofree char *after = number_at(move, "after") == UNLIMITED
                                     ? g_strdup("unbounded")
                                     : g_strdup_printf("%lld", number_at(move, "after"));
        terminal_print(terminal, STYLE_PLAIN, "  %s  %s: %s %lld -> %s\n", json_text_at(move, "id"),
                       json_text_at(move, "kernel"), json_text_at(move, "figure"),
                       number_at(move, "before"), after);
    }
}

void terminal_upgrade(const Terminal *terminal, const json_t *upgrade) {
    const json_t *tools = json_object_get(upgrade, "tools");
    terminal_print(terminal, STYLE_WARNING, "The toolchain has changed since the goldens: ");
    for (size_t i = 0; i < json_array_size(tools); i++) {
        const json_t *tool = json_array_get(tools, i);
        terminal_print(terminal, STYLE_BOLD, "%s%s %s -> %s", i > 0 ? ", " : "",
                       json_text_at(tool, "tool"), json_text_at(tool, "before"),
                       json_text_at(tool, "after"));
    }
    fputs("\n\n", terminal->stream);
    print_changes(terminal, json_object_get(upgrade, "changes"));
    print_figures(terminal, upgrade);
    fputc('\n', terminal->stream);
}

static double seconds_of(const json_t *time) {
    return json_number_value(json_object_get(time, "seconds"));
}

// The same entries with every pass of a stage as one, slowest first.
static json_t *stage_times(const json_t *times) {
    g_autoptr(json_t) entries = json_deep_copy(times);
    for (size_t i = 0; i < json_array_size(entries); i++)
        json_object_set_new(json_array_get(entries, i), "pass", json_string(""));
    g_autoptr(RunResult) sums = run_result_new();
    run_result_add_pass_times(sums, entries);
    return run_result_pass_times(sums);
}

static void print_time(const Terminal *terminal, double seconds, double total) {
    terminal_print(terminal, STYLE_PLAIN, "%10.2f %5.1f%%", seconds * 1000,
                   total > 0 ? 100 * seconds / total : 0);
}

void terminal_pass_times(const Terminal *terminal, const RunResult *run) {
    g_autoptr(json_t) times = run_result_pass_times(run);
    const size_t count = json_array_size(times);
    if (count == 0)
        return;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += seconds_of(json_array_get(times, i));

    g_autoptr(json_t) stages = stage_times(times);
    terminal_print(terminal, STYLE_BOLD, "%10s %6s  %s\n", "ms", "share", "stage");
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        print_time(terminal, seconds_of(stage), total);
        terminal_print(terminal, STYLE_PLAIN, "  %s\n", json_text_at(stage, "stage"));
    }

    const size_t shown = terminal->verbosity > 0 ? count : MIN(count, PASSES_SHOWN);
    terminal_print(terminal, STYLE_BOLD, "\n%10s %6s %7s  %-10s %s\n", "ms", "share", "runs",
                   "stage", "pass");
    for (size_t i = 0; i < shown; i++) {
        const json_t *time = json_array_get(times, i);
        print_time(terminal, seconds_of(time), total);
        terminal_print(terminal, STYLE_PLAIN, " %7lld  %-10s %s\n", number_at(time, "runs"),
                       json_text_at(time, "stage"), json_text_at(time, "pass"));
    }
    if (shown < count)
        terminal_print(terminal, STYLE_DIM, "... and %zu quicker passes; -v shows them\n",
                       count - shown);
    fputc('\n', terminal->stream);
}
