#include "directive/budget.h"

#include "base/text.h"

const char *const budget_figure_names[] = {
#define X(id, name) name,
    FIGURES(X)
#undef X
        "bindings",
    NULL};

#define SPACES " \t"
#define SEPARATORS SPACES ","
#define RELATION_CHARACTERS "<>=!"

static void term_clear(void *term) {
    g_free(((BudgetTerm *)term)->kernel);
}

// Takes `length` bytes and the spaces after them.
static char *take(const char **at, size_t length) {
    char *word = g_strndup(*at, length);
    *at += length;
    *at += strspn(*at, SPACES);
    return word;
}

// The length of "k<float, 4>." at the start of a term, or 0. A relation has no "." after its ">".
static size_t instance_length(const char *term) {
    size_t at = strcspn(term, SEPARATORS RELATION_CHARACTERS);
    if (term[at] != '<' || term[at + 1] == '=')
        return 0;
    for (size_t depth = 0; term[at] && term[at] != '='; at++) {
        depth += term[at] == '<';
        if (term[at] == '>' && --depth == 0)
            return term[at + 1] == '.' ? at + strlen(">.") : 0;
    }
    return 0;
}

static bool parse_term(const char **at, BudgetTerm *term, GError **error) {
    static const char *const relations[] = {"<=", "<", "=", ">=", ">", NULL};
    const size_t instance = instance_length(*at);
    g_autofree char *subject =
        take(at, instance + strcspn(*at + instance, SEPARATORS RELATION_CHARACTERS));
    g_autofree char *relation = take(at, strspn(*at, RELATION_CHARACTERS));
    g_autofree char *bound = take(at, strcspn(*at, SEPARATORS));

    char *dot = strrchr(subject, '.');
    const char *name = g_strdelimit(dot ? dot + 1 : subject, "-", '_');
    term->figure = word_index(name, budget_figure_names);
    if (term->figure < 0) {
        g_autofree char *message = word_unknown("figure", name, budget_figure_names);
        return error_set(error, ERROR_INPUT, "%s", message);
    }
    const int index = word_index(g_str_equal(relation, "==") ? "=" : relation, relations);
    if (index < 0)
        return error_set(error, ERROR_INPUT,
                         "%s needs <=, <, =, >= or > and a number, as in %s<=32", name, name);
    term->relation = relations[index];
    if (!g_ascii_string_to_signed(bound, 10, 0, INT64_MAX, &term->bound, NULL))
        return error_set(error, ERROR_INPUT, "%s%s needs a whole number, not '%s'", name, relation,
                         bound);
    term->kernel = dot ? g_strndup(subject, (size_t)(dot - subject)) : NULL;
    return true;
}

GArray *budget_parse(const char *budget, GError **error) {
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(BudgetTerm));
    g_array_set_clear_func(terms, term_clear);
    for (const char *at = budget; *(at += strspn(at, SEPARATORS));) {
        BudgetTerm term = {0};
        if (!parse_term(&at, &term, error))
            return NULL;
        g_array_append_val(terms, term);
    }
    if (terms->len == 0) {
        error_set(error, ERROR_INPUT, "a budget needs a term, such as vgprs<=32");
        return NULL;
    }
    return g_steal_pointer(&terms);
}

bool budget_term_holds(const BudgetTerm *term, int64_t figure) {
    return strchr(term->relation, figure < term->bound ? '<' : figure > term->bound ? '>' : '=');
}
