#include "formats/spirv/names.h"

enum { LONGEST_NAME = 64 };

struct SpirvNames {
    const SpirvModule *module;
    const SpirvDisassembly *disassembly;
    const char **names; // by record index, without the "%"
    GStringChunk *strings;
    // Each maps a name that is taken to the last number that was put after it.
    GHashTable *global;
    GHashTable *local;
    GHashTable *counts; // opcode -> how many values of the function are named after it
    GString *scratch;
    GString *proposed;
    bool *reached; // by record index
};

void spirv_names_append_id(const SpirvNames *names, GString *out, uint32_t id) {
    const SpirvRecord *record = spirv_definition(names->module, id);
    if (record->opcode == SpvOpString) {
        // Such as printf's format, which is part of the code.
        g_autofree char *escaped = g_strescape(spirv_string(record, 2), NULL);
        g_string_append_printf(out, "\"%s\"", escaped);
        return;
    }
    g_string_append_c(out, '%');
    g_string_append(out, names->names[record->index] ? names->names[record->index] : "undefined");
}

void spirv_names_append(const SpirvNames *names, GString *out, const char *text) {
    uint32_t id = 0;
    for (const char *from = text, *found; (found = spirv_next_id(&text, &id)); from = text) {
        g_string_append_len(out, from, found - from);
        spirv_names_append_id(names, out, id);
    }
    g_string_append(out, text);
}

void spirv_names_append_record(const SpirvNames *names, GString *out, const SpirvRecord *record) {
    if (record->result != 0) {
        spirv_names_append_id(names, out, record->result);
        g_string_append(out, " = ");
    }
    spirv_names_append(names, out, names->disassembly->lines[record->index]);
}

static void append_as_word(GString *name, const char *text) {
    for (; *text && name->len <= LONGEST_NAME; text++)
        if (*text != '%' && *text != '"')
            g_string_append_c(name, g_ascii_isalnum(*text) ? *text : *text == '-' ? 'n' : '_');
}

static const char *scalar_type_name(const SpirvRecord *type) {
    static const char *const names[][4] = {{"uchar", "ushort", "uint", "ulong"},
                                           {"char", "short", "int", "long"},
                                           {"float8", "half", "float", "double"}};
    if (type->opcode == SpvOpTypeFloat && type->count > 3)
        return spirv_word(type, 2) == 16 ? "bfloat16" : "float8";
    const size_t row = type->opcode == SpvOpTypeFloat ? 2 : spirv_word(type, 3) != 0;
    for (uint32_t i = 0; i < 4; i++)
        if (spirv_word(type, 2) == 8U << i)
            return names[row][i];
    return "number";
}

// What stands before the operands in a name that is made of them, much as spirv-dis has it.
static const char *structural_prefix(const SpirvRecord *record) {
    static const struct {
        SpvOp opcode;
        const char *prefix;
    } prefixes[] = {
        {SpvOpTypeVoid, "void"},
        {SpvOpTypeBool, "bool"},
        {SpvOpTypeArray, "_arr_"},
        {SpvOpTypeRuntimeArray, "_runtimearr_"},
        {SpvOpTypePointer, "_ptr_"},
        {SpvOpTypeFunction, "_fn_"},
        {SpvOpConstant, ""},
        {SpvOpConstantTrue, "true_"},
        {SpvOpConstantFalse, "false_"},
        {SpvOpConstantComposite, ""},
        {SpvOpConstantNull, "null_"},
        {SpvOpUndef, "undef_"},
        {SpvOpExtInstImport, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (prefixes[i].opcode == record->opcode)
            return prefixes[i].prefix;
    return NULL;
}

static void structural_name(const SpirvNames *names, const SpirvRecord *record, GString *name) {
    const char *prefix = structural_prefix(record);
    if (record->opcode == SpvOpTypeInt || record->opcode == SpvOpTypeFloat) {
        g_string_append(name, scalar_type_name(record));
    } else if (record->opcode == SpvOpTypeVector || record->opcode == SpvOpTypeMatrix) {
        const char *element = names->names[spirv_operand(names->module, record, 2)->index];
        g_string_printf(name, "%s%u%s", record->opcode == SpvOpTypeVector ? "v" : "mat",
                        spirv_word(record, 3), element ? element : "");
    } else if (prefix && record->count < LONGEST_NAME) {
        const char *operands = strchr(names->disassembly->lines[record->index], ' ');
        g_string_truncate(names->scratch, 0);
        spirv_names_append(names, names->scratch, operands ? operands + 1 : "");
        g_string_append(name, prefix);
        append_as_word(name, names->scratch->str);
    }
}

// Other values have names only where a compiler keeps those of its temporaries.
static bool takes_source_name(const SpirvRecord *record) {
    return record->opcode == SpvOpVariable || record->opcode == SpvOpFunctionParameter ||
           (!record->function && !structural_prefix(record));
}

// For a block with no instance name. May be NULL.
static const char *block_name(const SpirvModule *module, const SpirvRecord *variable) {
    return spirv_operand(module, spirv_operand(module, variable, 1), 3)->name;
}

static void propose_name(SpirvNames *names, const SpirvRecord *record, GString *name) {
    g_string_truncate(name, 0);
    if (record->opcode == SpvOpFunction) {
        g_autofree char *plain = spirv_source_name(spirv_function_name(names->module, record));
        append_as_word(name, plain);
    } else if (record->name && takes_source_name(record)) {
        append_as_word(name, record->name);
    } else if (record->opcode == SpvOpVariable && !record->function) {
        const char *block = block_name(names->module, record);
        if (block)
            append_as_word(g_string_append_c(name, '_'), block);
    } else if (!record->function) {
        structural_name(names, record, name);
        if (name->len > LONGEST_NAME)
            g_string_truncate(name, 0);
    }
    if (name->len > 0)
        return;
    // Functions and what is outside them are counted through the whole module.
    const bool global = !record->function || record->function == record;
    GHashTable *counts = global ? names->global : names->counts;
    const char *line = names->disassembly->lines[record->index];
    g_string_append_len(name, line, (gssize)strcspn(line, " "));
    const char *key = g_string_chunk_insert_const(names->strings, name->str);
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, (char *)key, GUINT_TO_POINTER(count));
    g_string_erase(name, 0, (gssize)MIN(name->len, strlen("Op")));
    char digits[16];
    g_snprintf(digits, sizeof digits, "%u", count);
    g_string_append(name, digits);
}

static bool is_taken(const SpirvNames *names, const char *name) {
    return g_hash_table_contains(names->local, name) || g_hash_table_contains(names->global, name);
}

static void give_name(SpirvNames *names, const SpirvRecord *record, GHashTable *scope) {
    if (names->names[record->index] || record->result == 0)
        return;
    GString *name = names->proposed;
    propose_name(names, record, name);
    char *stem = g_string_chunk_insert(names->strings, name->str);
    char *unique = stem;
    if (is_taken(names, stem)) {
        guint number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(scope, stem)), 1);
        do
            g_string_printf(name, "%s_%u", stem, ++number);
        while (is_taken(names, name->str));
        g_hash_table_insert(scope, stem, GUINT_TO_POINTER(number));
        unique = g_string_chunk_insert(names->strings, name->str);
    }
    g_hash_table_insert(scope, unique, NULL);
    names->names[record->index] = unique;
}

typedef struct Visit {
    const SpirvRecord *record;
    const char *rest; // of its line
} Visit;

// Names the globals that a record uses, each after those that it is made of. A struct comes first,
// since its members may point to it.
static void name_globals_of(SpirvNames *names, const SpirvRecord *root, GArray *stack) {
    g_array_append_val(stack, ((Visit){root, names->disassembly->lines[root->index]}));
    names->reached[root->index] = true;
    while (stack->len > 0) {
        Visit *top = &g_array_index(stack, Visit, stack->len - 1);
        uint32_t id = 0;
        const bool is_done = !spirv_next_id(&top->rest, &id);
        if (!top->record->function && (is_done || top->record->opcode == SpvOpTypeStruct))
            give_name(names, top->record, names->global);
        const SpirvRecord *used = spirv_definition(names->module, id);
        if (is_done) {
            g_array_set_size(stack, stack->len - 1);
        } else if (!used->function && used->role == SPIRV_CODE && !names->reached[used->index]) {
            names->reached[used->index] = true;
            g_array_append_val(stack, ((Visit){used, names->disassembly->lines[used->index]}));
        }
    }
}

static const char *sorting_name(const SpirvModule *module, const SpirvRecord *record) {
    if (record->name || record->opcode != SpvOpVariable)
        return record->name;
    return block_name(module, record);
}

// Variables first, so that types are reached through them.
static int compare_unused(const void *left_data, const void *right_data, void *module) {
    const SpirvRecord *left = *(const SpirvRecord *const *)left_data;
    const SpirvRecord *right = *(const SpirvRecord *const *)right_data;
    if (left->opcode != right->opcode)
        return (int)right->opcode - (int)left->opcode;
    return g_strcmp0(sorting_name(module, left), sorting_name(module, right));
}

// In the order of first use, since debug info changes the order in which they are declared.
static void name_globals(SpirvNames *names, const bool *shown) {
    const SpirvModule *module = names->module;
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    for (uint32_t i = 0; i < module->count; i++)
        if (shown[i] && module->records[i].function && module->records[i].opcode != SpvOpVariable)
            name_globals_of(names, &module->records[i], stack);
    for (uint32_t i = 0; i < module->count; i++)
        if (shown[i] && !names->reached[i] && module->records[i].result != 0)
            g_ptr_array_add(unused, &module->records[i]);
    g_ptr_array_sort_with_data(unused, compare_unused, (void *)module);
    for (guint i = 0; i < unused->len; i++)
        name_globals_of(names, unused->pdata[i], stack);
    for (uint32_t i = 0; i < module->count; i++)
        if (module->records[i].opcode == SpvOpFunction)
            give_name(names, &module->records[i], names->global);
}

// Its variables are named in the order of first use too.
static void name_locals(SpirvNames *names, const SpirvRecord *function, const bool *shown) {
    g_hash_table_remove_all(names->local);
    g_hash_table_remove_all(names->counts);
    for (const SpirvRecord *record = function; record->function == function; record++) {
        const char *rest = names->disassembly->lines[record->index];
        for (uint32_t id = 0; spirv_next_id(&rest, &id);) {
            const SpirvRecord *used = spirv_definition(names->module, id);
            if (used->opcode == SpvOpVariable && used->function == function)
                give_name(names, used, names->local);
        }
        if (shown[record->index] && record->opcode != SpvOpVariable)
            give_name(names, record, names->local);
    }
    for (const SpirvRecord *record = function; record->function == function; record++)
        if (record->opcode == SpvOpVariable)
            give_name(names, record, names->local);
}

SpirvNames *spirv_names_new(const SpirvModule *module, const SpirvDisassembly *disassembly,
                            const bool *shown) {
    enum { CHUNK_BYTES = 4096 };
    SpirvNames *names = g_new(SpirvNames, 1);
    *names = (SpirvNames){
        .module = module,
        .disassembly = disassembly,
        .names = g_new0(const char *, module->count + 1),
        .strings = g_string_chunk_new(CHUNK_BYTES),
        .global = g_hash_table_new(g_str_hash, g_str_equal),
        .local = g_hash_table_new(g_str_hash, g_str_equal),
        .counts = g_hash_table_new(g_str_hash, g_str_equal),
        .scratch = g_string_new(NULL),
        .proposed = g_string_new(NULL),
        .reached = g_new0(bool, module->count + 1),
    };
    name_globals(names, shown);
    for (uint32_t i = 0; i < module->count; i++)
        if (module->records[i].opcode == SpvOpFunction)
            name_locals(names, &module->records[i], shown);
    return names;
}

void spirv_names_free(SpirvNames *names) {
    g_string_free(names->scratch, TRUE);
    g_string_free(names->proposed, TRUE);
    g_free(names->reached);
    g_hash_table_unref(names->counts);
    g_hash_table_unref(names->local);
    g_hash_table_unref(names->global);
    g_string_chunk_free(names->strings);
    g_free(names->names);
    g_free(names);
}
