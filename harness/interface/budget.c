// The `budget` expectation.
#include <inttypes.h>

#include "base/text.h"
#include "formats/symbols.h"
#include "interface/kernel.h"

static char *known_figures(const InterfaceKernel *kernel) {
    g_autoptr(GPtrArray) names = strings_new();
    for (size_t figure = 0; figure < BUDGET_FIGURE_TOTAL; figure++)
        if (kernel->figures[figure] != UNKNOWN)
            strings_add_once(names, budget_figure_names[figure]);
    return names->len > 0 ? strings_join(names, ", ") : g_strdup("none");
}

static bool cannot_fail(const BudgetTerm *term) {
    const bool is_share =
        term->figure == FIGURE_LINE_COVERAGE || term->figure == FIGURE_VARIABLE_COVERAGE;
    return budget_term_holds(term, 0) &&
           (term->relation[0] == '>' || (is_share && budget_term_holds(term, 100)));
}

static void check_term(const Interface *interface, const BudgetTerm *term, Origin origin,
                       GPtrArray *findings) {
    const char *name = budget_figure_names[term->figure];
    if (cannot_fail(term)) {
        findings_add(findings, CHECK_DIRECTIVE, origin.file, origin.line,
                     "budget: %s%s%" PRId64 " holds for any kernel, so it cannot fail: write %s%s "
                     "and a figure that matters",
                     name, term->relation, term->bound, name,
                     term->relation[0] == '>' ? "<=" : ">=");
        return;
    }
    g_autoptr(GPtrArray) others = strings_new();
    for (guint i = 0; i < interface->kernels->len; i++) {
        const InterfaceKernel *kernel = interface->kernels->pdata[i];
        const int64_t figure = kernel->figures[term->figure];
        if (term->kernel && !symbol_name_matches(kernel->reflected->name, term->kernel)) {
            g_ptr_array_add(others, g_strdup(kernel->reflected->name));
        } else if (figure == UNKNOWN) {
            g_autofree char *known = known_figures(kernel);
            findings_add(findings, CHECK_DIRECTIVE, origin.file, origin.line,
                         "budget: %s does not report %s for kernel '%s', only %s; scope the "
                         "directive to the targets that do",
                         interface->settings->target->name, name, kernel->reflected->name, known);
            return;
        } else if (figure == UNLIMITED ? term->relation[0] != '>'
                                       : !budget_term_holds(term, figure)) {
            g_autofree char *value =
                figure == UNLIMITED ? g_strdup("unbounded") : g_strdup_printf("%" PRId64, figure);
            findings_add(findings, CHECK_BUDGET, origin.file, origin.line,
                         "kernel '%s': %s is %s, but the budget is %s%s%" PRId64,
                         kernel->reflected->name, name, value, name, term->relation, term->bound);
        }
    }
    if (others->len == interface->kernels->len) {
        g_autofree char *message = word_unknown("kernel", term->kernel, strings_vector(others));
        findings_add(findings, CHECK_DIRECTIVE, origin.file, origin.line, "budget: %s", message);
    }
}

void interface_check_budget(const Interface *interface, const GArray *terms, Origin origin,
                            GPtrArray *findings) {
    if (interface->kernels->len == 0) {
        findings_add(findings, CHECK_DIRECTIVE, origin.file, origin.line,
                     "budget: the output has no kernel to measure");
        return;
    }
    for (guint i = 0; i < terms->len; i++)
        check_term(interface, &g_array_index(terms, BudgetTerm, i), origin, findings);
}
