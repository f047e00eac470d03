#include "model/coverage.h"

#include "model/liveness.h"

typedef struct Index {
    const Program *program;
    GHashTable *functions; // name -> array of Function: overloads share a name
    GHashTable *variables; // Scope -> array of Variable
    Liveness *liveness;    // NULL if variables do not count
} Index;

static GHashTable *groups_new(GHashFunc hash, GEqualFunc equal) {
    return g_hash_table_new_full(hash, equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static void group_add(GHashTable *groups, const void *key, const void *member) {
    if (!g_hash_table_contains(groups, key))
        g_hash_table_insert(groups, (void *)key, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(groups, key), (void *)member);
}

static void add_reached(const GPtrArray *functions, GHashTable *set, GPtrArray *queue) {
    for (guint i = 0; functions && i < functions->len; i++)
        if (g_hash_table_add(set, functions->pdata[i]))
            g_ptr_array_add(queue, functions->pdata[i]);
}

// An entry point need not have its function's name. It then stands for the whole program.
static GPtrArray *reach(const Index *index, const Kernel *kernel, GHashTable *set) {
    GPtrArray *queue = g_ptr_array_new();
    const GPtrArray *own = g_hash_table_lookup(index->functions, kernel->name);
    add_reached(own ? own : index->program->functions, set, queue);
    for (guint i = 0; i < queue->len; i++) {
        const Function *function = queue->pdata[i];
        for (guint at = 0; at < function->instructions->len; at++) {
            const char *callee = function_instruction(function, at)->callee;
            if (callee)
                add_reached(g_hash_table_lookup(index->functions, callee), set, queue);
        }
    }
    return queue;
}

static int64_t per_cent(uint64_t part, uint64_t whole) {
    return whole == 0 ? UNKNOWN : (int64_t)(part * 100 / whole);
}

static int64_t line_coverage(const GPtrArray *functions) {
    uint64_t all = 0;
    uint64_t with_line = 0;
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        all += function->instructions->len;
        for (guint at = 0; at < function->instructions->len; at++)
            with_line += instruction_has_line(function_instruction(function, at));
    }
    return per_cent(with_line, all);
}

static int64_t variable_coverage(const Index *index, const GPtrArray *functions, GHashTable *set) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    uint64_t in_scope = 0;
    uint64_t located = 0;
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        for (guint at = 0; at < function->instructions->len; at++) {
            for (const Scope *scope = function_instruction(function, at)->scope;
                 scope && g_hash_table_add(seen, (void *)scope); scope = scope->parent) {
                const GPtrArray *variables = g_hash_table_lookup(index->variables, scope);
                for (guint j = 0; variables && j < variables->len; j++)
                    liveness_count(index->liveness, variables->pdata[j], set, &in_scope, &located);
            }
        }
    }
    return per_cent(located, in_scope);
}

void coverage_measure(Program *program, DebugLevel debug) {
    if (debug == DEBUG_NONE)
        return;
    g_autoptr(GHashTable) functions = groups_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) variables = groups_new(NULL, NULL);
    g_autoptr(Liveness) liveness = debug == DEBUG_FULL ? liveness_new(program) : NULL;
    const Index index = {program, functions, variables, liveness};
    for (guint i = 0; i < program->functions->len; i++)
        group_add(functions, ((Function *)program->functions->pdata[i])->name,
                  program->functions->pdata[i]);
    for (guint i = 0; liveness && i < program->variables->len; i++) {
        const Variable *variable = program->variables->pdata[i];
        if (scope_function(variable->scope))
            group_add(variables, variable->scope, variable);
    }
    for (guint i = 0; i < program->kernels->len; i++) {
        Kernel *kernel = program->kernels->pdata[i];
        g_autoptr(GHashTable) set = g_hash_table_new(NULL, NULL);
        g_autoptr(GPtrArray) reached = reach(&index, kernel, set);
        kernel->figures[FIGURE_LINE_COVERAGE] = line_coverage(reached);
        if (liveness)
            kernel->figures[FIGURE_VARIABLE_COVERAGE] = variable_coverage(&index, reached, set);
    }
}
