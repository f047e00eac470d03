#include "formats/symbols.h"

#include "base/text.h"

enum { PREFIX_LENGTH = sizeof KERNEL_BODY_PREFIX - 1 };

static void symbol_free(void *data) {
    Symbol *symbol = data;
    g_clear_pointer(&symbol->uses, g_hash_table_unref);
    g_free(symbol->name);
    g_free(symbol);
}

GHashTable *symbols_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, symbol_free);
}

Symbol *symbols_get(GHashTable *symbols, const char *name) {
    Symbol *symbol = g_hash_table_lookup(symbols, name);
    if (!symbol) {
        symbol = g_new0(Symbol, 1);
        symbol->name = g_strdup(name);
        g_hash_table_insert(symbols, symbol->name, symbol);
    }
    return symbol;
}

void symbol_use(Symbol *user, Symbol *used) {
    if (!user->uses)
        user->uses = g_hash_table_new(NULL, NULL);
    g_hash_table_add(user->uses, used);
    used->is_used |= user != used;
}

Kernel *kernels_add_symbol(GPtrArray *kernels, const char *symbol) {
    g_autofree char *name = symbol_demangle(symbol, true);
    if (g_str_equal(name, symbol) || !kernels_find(kernels, name))
        return kernels_add(kernels, name);
    g_autoptr(GString) mangled = g_string_new(NULL);
    symbol_append(mangled, symbol, strlen(symbol));
    return kernels_add(kernels, mangled->str);
}

static GPtrArray *reached_from(Symbol *root) {
    GPtrArray *reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(reached, root);
    g_hash_table_add(seen, root);
    for (guint i = 0; i < reached->len; i++) {
        const Symbol *symbol = reached->pdata[i];
        if (!symbol->uses)
            continue;
        GHashTableIter uses;
        g_hash_table_iter_init(&uses, symbol->uses);
        for (void *used; g_hash_table_iter_next(&uses, &used, NULL);)
            if (g_hash_table_add(seen, used))
                g_ptr_array_add(reached, used);
    }
    return reached;
}

static int in_layout_order(const void *left_data, const void *right_data) {
    const Symbol *left = *(Symbol *const *)left_data;
    const Symbol *right = *(Symbol *const *)right_data;
    if (left->shared_order != right->shared_order)
        return left->shared_order < right->shared_order ? -1 : 1;
    if (left->shared_alignment != right->shared_alignment)
        return left->shared_alignment > right->shared_alignment ? -1 : 1;
    return strcmp(left->name, right->name);
}

// Counts each use by `user` of a function up or down. Adds to `uncalled` those left with none.
static void count_calls(GHashTable *callers, const Symbol *user, int change, GPtrArray *uncalled) {
    GHashTableIter uses;
    if (!user->uses || !user->function)
        return;
    g_hash_table_iter_init(&uses, user->uses);
    for (void *used; g_hash_table_iter_next(&uses, &used, NULL);) {
        // A kernel that names itself launches another grid, with a stack of its own.
        if (!((Symbol *)used)->function || ((Symbol *)used)->is_kernel)
            continue;
        const int count = GPOINTER_TO_INT(g_hash_table_lookup(callers, used)) + change;
        if (count > 0)
            g_hash_table_insert(callers, used, GINT_TO_POINTER(count));
        else if (g_hash_table_remove(callers, used))
            g_ptr_array_add(uncalled, used);
    }
}

// Takes away the functions that nothing calls, one by one. Only a circle is left.
static bool has_recursion(const GPtrArray *reached) {
    g_autoptr(GHashTable) callers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) uncalled = g_ptr_array_new();
    for (guint i = 0; i < reached->len; i++)
        count_calls(callers, reached->pdata[i], 1, uncalled);
    for (guint i = 0; i < reached->len; i++)
        if (!g_hash_table_contains(callers, reached->pdata[i]))
            g_ptr_array_add(uncalled, reached->pdata[i]);
    for (guint i = 0; i < uncalled->len; i++)
        count_calls(callers, uncalled->pdata[i], -1, uncalled);
    return g_hash_table_size(callers) > 0;
}

Reach symbol_reach(Symbol *root, Kernel *kernel) {
    g_autoptr(GPtrArray) reached = reached_from(root);
    g_autoptr(GHashTable) imports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_ptr_array_sort(reached, in_layout_order);
    Reach reach = {.local_bytes = has_recursion(reached) ? UNLIMITED : 0};
    kernel->figures[FIGURE_INSTRUCTIONS] = 0;
    for (guint i = 0; i < reached->len; i++) {
        const Symbol *symbol = reached->pdata[i];
        kernel->figures[FIGURE_INSTRUCTIONS] += symbol->instructions;
        reach.local_bytes =
            figure_plus(reach.local_bytes, symbol->calls_unknown ? UNLIMITED : symbol->local_bytes);
        reach.registers = figure_plus(reach.registers, symbol->registers);
        if (symbol->shared_bytes > 0)
            reach.shared_bytes =
                figure_plus(figure_round_up(reach.shared_bytes, MAX(symbol->shared_alignment, 1)),
                            symbol->shared_bytes);
        if (symbol->is_import && g_hash_table_add(imports, symbol_demangle(symbol->name, false)))
            g_ptr_array_add(kernel->imports, symbol_demangle(symbol->name, false));
    }
    strings_sort(kernel->imports);
    return reach;
}

// Where the instructions of a kernel's body went; `wrapper` is NULL if they were dropped.
typedef struct Move {
    const Function *wrapper;
    uint32_t offset;
} Move;

static Move append_body(Program *program, Function *wrapper, Function *body, bool is_called) {
    const Move move = {wrapper, wrapper->instructions->len};
    for (guint i = 0; is_called && i < wrapper->instructions->len; i++) {
        Instruction *instruction = &g_array_index(wrapper->instructions, Instruction, i);
        instruction->ops = OP_HOUSEKEEPING;
        instruction->callee = NULL;
    }
    if (body->instructions->len == 0)
        return move;
    Instruction *first = &g_array_index(body->instructions, Instruction, 0);
    first->label = program_printf(program, "%s%s%s", body->heading, first->label ? "\n" : "",
                                  first->label ? first->label : "");
    g_array_append_vals(wrapper->instructions, body->instructions->data, body->instructions->len);
    return move;
}

// Frees the elements that `gone` has, and keeps the order of the others.
static void remove_all(GPtrArray *array, GHashTable *gone) {
    guint kept = 0;
    for (guint i = 0; i < array->len; i++) {
        void *element = array->pdata[i];
        if (!g_hash_table_contains(gone, element)) {
            array->pdata[i] = array->pdata[kept];
            array->pdata[kept++] = element;
        }
    }
    g_ptr_array_set_size(array, (gint)kept);
}

static void move_ranges(Variable *variable, GHashTable *moves) {
    LiveRange *ranges = (LiveRange *)variable->ranges->data;
    guint kept = 0;
    for (guint i = 0; i < variable->ranges->len; i++) {
        LiveRange range = ranges[i];
        const Move *move = g_hash_table_lookup(moves, range.function);
        if (move)
            range = (LiveRange){move->wrapper, range.first + move->offset, range.end + move->offset,
                                range.storage, range.detail};
        if (!move || move->wrapper)
            ranges[kept++] = range;
    }
    g_array_set_size(variable->ranges, kept);
}

static const Scope *outermost_function(const Scope *scope) {
    while (scope && scope->kind != SCOPE_FUNCTION)
        scope = scope->parent;
    return scope;
}

// The scopes of the dropped bodies, but for any that other code stands under too.
static GHashTable *dropped_scopes(const Program *program, GHashTable *moves) {
    GHashTable *gone = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    const Scope *last = NULL;
    for (Cursor at = {.program = program}; cursor_next(&at);) {
        const Move *move = g_hash_table_lookup(moves, at.function);
        if (at.instruction->scope != last || at.next_instruction == 1)
            g_hash_table_add(move && !move->wrapper ? gone : needed,
                             (Scope *)outermost_function(last = at.instruction->scope));
    }
    g_hash_table_remove(gone, NULL);
    for (guint i = 0; i < program->scopes->len; i++) {
        Scope *scope = program->scopes->pdata[i];
        if (g_hash_table_contains(needed, scope))
            g_hash_table_remove(gone, scope);
        else if (g_hash_table_contains(gone, scope->parent))
            g_hash_table_add(gone, scope);
    }
    return gone;
}

static void move_variables(Program *program, GHashTable *moves) {
    g_autoptr(GHashTable) gone = dropped_scopes(program, moves);
    for (guint i = 0; i < program->variables->len; i++) {
        Variable *variable = program->variables->pdata[i];
        move_ranges(variable, moves);
        if (g_hash_table_contains(gone, variable->scope))
            g_hash_table_add(gone, variable);
    }
    remove_all(program->variables, gone);
    remove_all(program->scopes, gone);
}

void symbols_hide_wrappers(GHashTable *symbols, Program *program) {
    g_autoptr(GHashTable) moves = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GHashTableIter all;
    g_hash_table_iter_init(&all, symbols);
    for (void *value; g_hash_table_iter_next(&all, NULL, &value);) {
        Symbol *body = value;
        if (!body->function || !g_str_has_prefix(body->name, KERNEL_BODY_PREFIX))
            continue;
        const Symbol *wrapper = g_hash_table_lookup(symbols, body->name + PREFIX_LENGTH);
        if (!wrapper || !wrapper->function || g_str_has_prefix(wrapper->name, KERNEL_BODY_PREFIX))
            continue;
        Move *move = g_new0(Move, 1);
        if (body->is_used || wrapper->calls_unknown)
            *move = append_body(program, wrapper->function, body->function,
                                wrapper->uses && g_hash_table_contains(wrapper->uses, body));
        g_hash_table_insert(moves, g_steal_pointer(&body->function), move);
    }
    if (g_hash_table_size(moves) > 0 && program->scopes->len > 0)
        move_variables(program, moves);
    remove_all(program->functions, moves);
}

static guint declaration_hash(const void *data) {
    const Declaration *declaration = data;
    return g_direct_hash(declaration->name) * 31U + declaration->line;
}

static gboolean declaration_equal(const void *left_data, const void *right_data) {
    const Declaration *left = left_data;
    const Declaration *right = right_data;
    return left->kind == right->kind && left->name == right->name && left->file == right->file &&
           left->line == right->line && left->column == right->column;
}

void declarations_drop_repeats(Program *program) {
    g_autoptr(GHashTable) seen = g_hash_table_new(declaration_hash, declaration_equal);
    Declaration *all = (Declaration *)program->declarations->data;
    guint kept = 0;
    for (guint i = 0; i < program->declarations->len; i++) {
        if (!g_hash_table_contains(seen, &all[i])) {
            all[kept] = all[i];
            g_hash_table_add(seen, &all[kept++]);
        }
    }
    g_array_set_size(program->declarations, kept);
}

const char *value_name_next(Program *program, GHashTable *counts, const char *stem, size_t length) {
    enum { MAX_STEM = 32 };
    char name[MAX_STEM + 16];
    // A stem that ends in a digit, such as "ex2", must not run into the count.
    const bool needs_mark = length > 0 && g_ascii_isdigit(stem[MIN(length, MAX_STEM) - 1]);
    const int end = g_snprintf(name, sizeof name, "%%%.*s%s", (int)MIN(length, MAX_STEM), stem,
                               needs_mark ? "_" : "");
    void *key = (void *)program_string(program, name);
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, key, GUINT_TO_POINTER(count));
    g_snprintf(name + end, sizeof name - (size_t)end, "%u", count);
    return g_string_chunk_insert(program->strings, name);
}

void program_number_instructions(Program *program) {
    uint64_t index = 0;
    for (guint i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        for (guint j = 0; j < function->instructions->len; j++)
            g_array_index(function->instructions, Instruction, j).address = index++;
    }
}

static bool matches(const char *pattern, const char *name) {
    const char *star = NULL;
    const char *resume = NULL;
    while (*name) {
        if (*pattern == '*') {
            star = ++pattern;
            resume = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++resume;
        } else {
            return false;
        }
    }
    return pattern[*pattern == '*'] == '\0';
}

uint32_t ops_matching(const OpPattern *table, const char *name) {
    while (!matches(table->pattern, name))
        table++;
    return table->ops;
}
