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

static void propose_name(SpirvNames *names, const SpirvRecord *record, GString *name) {
    g_string_truncate(name, 0);
    if (record->opcode == SpvOpFunction) {
        g_autofree char *plain = spirv_source_name(spirv_function_name(names->module, record));
        append_as_word(name, plain);
    } else if (record->name && takes_source_name(record)) {
        append_as_word(name, record->name);
    } else if (record->opcode == SpvOpVariable && !record->function) {
        // A block with no instance name.
        const SpirvRecord *pointer = spirv_operand(names->module, record, 1);
        const char *block = spirv_operand(names->module, pointer, 3)->name;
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

static void give_name(SpirvNames *names, const SpirvRecord *record, GHashTable *scope,
                      GString *name) {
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
    };
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t i = 0; i < module->count; i++) {
        const SpirvRecord *record = &module->records[i];
        if (shown[i] && record->result != 0 && (!record->function || record->function == record))
            give_name(names, record, names->global, name);
    }
    for (uint32_t i = 0; i < module->count; i++) {
        const SpirvRecord *record = &module->records[i];
        if (record->function == record) {
            g_hash_table_remove_all(names->local);
            g_hash_table_remove_all(names->counts);
        } else if (shown[i] && record->result != 0 && record->function) {
            give_name(names, record, names->local, name);
        }
    }
    return names;
}

void spirv_names_free(SpirvNames *names) {
    g_string_free(names->scratch, TRUE);
    g_hash_table_unref(names->counts);
    g_hash_table_unref(names->local);
    g_hash_table_unref(names->global);
    g_string_chunk_free(names->strings);
    g_free(names->names);
    g_free(names);
}
