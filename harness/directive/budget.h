// The value of a `budget` directive, such as "vgprs<=32 scratch=0".
#pragma once

#include "base/error.h"
#include "model/kernel.h"

// A budget takes each Figure, and the number of bindings.
enum { BUDGET_BINDINGS = FIGURE_TOTAL, BUDGET_FIGURE_TOTAL };

// Indexed by Figure or BUDGET_BINDINGS, and NULL-terminated.
extern const char *const budget_figure_names[];

typedef struct BudgetTerm {
    char *kernel; // of "matmul.vgprs<=32"; NULL for every kernel
    int figure;
    const char *relation; // "<=", "<", "=", ">=" or ">"
    int64_t bound;
} BudgetTerm;

// Its BudgetTerms, or NULL with an ERROR_INPUT that has the nearest valid word.
GArray *budget_parse(const char *budget, GError **error);

bool budget_term_holds(const BudgetTerm *term, int64_t figure);
