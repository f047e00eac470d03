// The `budget` expectation.
#include <inttypes.h>

#include "base/text.h"
#include "interface/kernel.h"

static char *known_figures(const InterfaceKernel *kernel) {
    g_autoptr(GPtrArray) names = strings_new();
    for (size_t figure = 0; figure < BUDGET_FIGURE_TOTAL; figure++)
        if (kernel->figures[figure] != UNKNOWN)
            strings_add_once(names, budget_figure_names[figure]);
    return names->len > 0 ? strings_join(names, ", ") : g_strdup("none");
}

static void check_term(const Interface *interface, const BudgetTerm *term, Origin origin,
                       GPtrArray *findings) {
    const char *name = budget_figure_names[term->figure];
    g_autoptr(GPtrArray) others = strings_new();
    for (guint i = 0; i < interface->kernels->len; i++) {
        const InterfaceKernel *kernel = interface->kernels->pdata[i];
        const int64_t figure = kernel->figures[term->figure];
        if (term->kernel && !g_str_equal(term->kernel, kernel->reflected->name)) {
            g_ptr_array_add(others, g_strdup(kernel->reflected->name));
        } else if (figure == UNKNOWN) {
            g_autofree char *known = known_figures(kernel);
            findings_add(findings, CHECK_DIRECTIVE, origin.file, origin.line,
                         "budget: %s does not report %s for kernel '%s', only %s; scope the "
                         "directive to the targets that do",
                         interface->settings->target->name, name, kernel->reflected->name, known);
            return;
        } else if (!budget_term_holds(term, figure)) {
            findings_add(findings, CHECK_BUDGET, origin.file, origin.line,
                         "kernel '%s': %s is %" PRId64 ", but the budget is %s%s%" PRId64,
                         kernel->reflected->name, name, figure, name, term->relation, term->bound);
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
