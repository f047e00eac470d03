#include "formats/symbols.h"

#include "base/text.h"
#include "bridge/reading.h"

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

static char *demangle(const char *symbol, bool qualified) {
    // The demangler recurses once for each character of some names.
    enum { MAX_MANGLED_LENGTH = 4096 };
    if (g_str_has_prefix(symbol, KERNEL_BODY_PREFIX))
        symbol += PREFIX_LENGTH;
    if (!g_str_has_prefix(symbol, "_Z") || strlen(symbol) > MAX_MANGLED_LENGTH)
        return g_strdup(symbol);
    // A clone's suffix, such as ".specialized.1", is no part of the mangling.
    g_autofree char *mangled = g_strndup(symbol, strcspn(symbol, "."));
    char *name = bridge_demangle(mangled, qualified);
    return name ? name : g_strdup(symbol);
}

const char *symbol_source_name(Program *program, const char *symbol) {
    g_autofree char *name = demangle(symbol, false);
    return program_string(program, name);
}

Kernel *kernels_add_symbol(GPtrArray *kernels, const char *symbol) {
    g_autofree char *name = demangle(symbol, true);
    const bool is_taken = !g_str_equal(name, symbol) && kernels_find(kernels, name);
    return kernels_add(kernels, is_taken ? symbol : name);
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

static int most_aligned_first(const void *left_data, const void *right_data) {
    const Symbol *left = *(Symbol *const *)left_data;
    const Symbol *right = *(Symbol *const *)right_data;
    if (left->shared_alignment != right->shared_alignment)
        return left->shared_alignment > right->shared_alignment ? -1 : 1;
    return strcmp(left->name, right->name);
}

static int64_t add_saturating(int64_t left, int64_t right) {
    return right > INT64_MAX - left ? INT64_MAX : left + right;
}

Reach symbol_reach(Symbol *root, Kernel *kernel) {
    g_autoptr(GPtrArray) reached = reached_from(root);
    g_autoptr(GHashTable) imports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_ptr_array_sort(reached, most_aligned_first);
    Reach reach = {0};
    kernel->figures[FIGURE_INSTRUCTIONS] = 0;
    for (guint i = 0; i < reached->len; i++) {
        const Symbol *symbol = reached->pdata[i];
        kernel->figures[FIGURE_INSTRUCTIONS] += symbol->instructions;
        reach.local_bytes = add_saturating(reach.local_bytes, symbol->local_bytes);
        reach.registers = add_saturating(reach.registers, symbol->registers);
        if (symbol->shared_bytes > 0) {
            const int64_t alignment = MAX(symbol->shared_alignment, 1);
            const int64_t padding = (alignment - reach.shared_bytes % alignment) % alignment;
            reach.shared_bytes =
                add_saturating(add_saturating(reach.shared_bytes, padding), symbol->shared_bytes);
        }
        if (symbol->is_import && g_hash_table_add(imports, demangle(symbol->name, false)))
            g_ptr_array_add(kernel->imports, demangle(symbol->name, false));
    }
    strings_sort(kernel->imports);
    return reach;
}

// nvcc mangles a private name into a namespace such as "43_INTERNAL_a40e45c7_12_k_cu_eb637c92".
static bool append_without_hash(GString *out, const char *symbol, size_t length) {
    if (length < 4 || memcmp(symbol, "_ZN", 3) != 0)
        return false;
    size_t start = 3;
    size_t size = 0;
    while (start < length && size < length && g_ascii_isdigit(symbol[start]))
        size = size * 10 + (size_t)(symbol[start++] - '0');
    if (size <= strlen("_GLOBAL__N_1") || size > length - start ||
        !(g_str_has_prefix(symbol + start, "_INTERNAL_") ||
          g_str_has_prefix(symbol + start, "_GLOBAL__N_")))
        return false;
    g_string_append(out, "_ZN9_INTERNAL");
    g_string_append_len(out, symbol + start + size, (gssize)(length - start - size));
    return true;
}

void symbol_append(GString *out, const char *symbol, size_t length) {
    if (length > PREFIX_LENGTH && memcmp(symbol, KERNEL_BODY_PREFIX, PREFIX_LENGTH) == 0) {
        g_string_append_len(out, symbol + PREFIX_LENGTH, (gssize)(length - PREFIX_LENGTH));
        g_string_append(out, ".body");
    } else if (!append_without_hash(out, symbol, length)) {
        g_string_append_len(out, symbol, (gssize)length);
    }
}

static void append_body(Program *program, Function *wrapper, Function *body, bool is_called) {
    for (guint i = 0; is_called && i < wrapper->instructions->len; i++) {
        Instruction *instruction = &g_array_index(wrapper->instructions, Instruction, i);
        instruction->ops = OP_HOUSEKEEPING;
        instruction->callee = NULL;
    }
    if (body->instructions->len == 0)
        return;
    Instruction *first = &g_array_index(body->instructions, Instruction, 0);
    first->label = program_printf(program, "%s%s%s", body->heading, first->label ? "\n" : "",
                                  first->label ? first->label : "");
    g_array_append_vals(wrapper->instructions, body->instructions->data, body->instructions->len);
}

void symbols_hide_wrappers(GHashTable *symbols, Program *program) {
    g_autoptr(GHashTable) hidden = g_hash_table_new(NULL, NULL);
    GHashTableIter all;
    g_hash_table_iter_init(&all, symbols);
    for (void *value; g_hash_table_iter_next(&all, NULL, &value);) {
        Symbol *body = value;
        if (!body->function || !g_str_has_prefix(body->name, KERNEL_BODY_PREFIX))
            continue;
        const Symbol *wrapper = g_hash_table_lookup(symbols, body->name + PREFIX_LENGTH);
        if (!wrapper || !wrapper->function || g_str_has_prefix(wrapper->name, KERNEL_BODY_PREFIX))
            continue;
        if (body->is_used || wrapper->calls_unknown)
            append_body(program, wrapper->function, body->function,
                        wrapper->uses && g_hash_table_contains(wrapper->uses, body));
        g_hash_table_add(hidden, g_steal_pointer(&body->function));
    }
    guint kept = 0;
    void **functions = program->functions->pdata;
    for (guint i = 0; i < program->functions->len; i++) {
        void *function = functions[i];
        if (!g_hash_table_contains(hidden, function)) {
            functions[i] = functions[kept];
            functions[kept++] = function;
        }
    }
    g_ptr_array_set_size(program->functions, (gint)kept);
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
