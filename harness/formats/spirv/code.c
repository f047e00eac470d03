#include "formats/spirv/code.h"

#include "base/text.h"
#include "formats/spirv/names.h"

struct SpirvCode {
    const SpirvModule *module;
    const SpirvDisassembly *disassembly;
    SpirvNames *names;
    // By record index.
    bool *shown;
    // For a value in a function, its last decoration; for a decoration, the one before. Else NULL.
    const SpirvRecord **decorations;
};

typedef enum Section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_SETTINGS,
    SECTION_DECORATIONS,
    SECTION_DEFINITIONS,
} Section;

typedef struct Line {
    const SpirvRecord *record;
    Section section;
    const char *text;
} Line;

static bool is_decoration(const SpirvRecord *record) {
    return record->opcode == SpvOpDecorate || record->opcode == SpvOpMemberDecorate ||
           record->opcode == SpvOpDecorateId || record->opcode == SpvOpDecorateString ||
           record->opcode == SpvOpMemberDecorateString;
}

// Whether the record is part of the code even if nothing uses it.
static bool stands_alone(const SpirvModule *module, const SpirvRecord *record) {
    if (record->role != SPIRV_CODE || record->opcode == SpvOpTypeForwardPointer)
        return false;
    if (is_decoration(record))
        return record->opcode == SpvOpDecorateId;
    return record->function || record->result == 0 || record->opcode == SpvOpVariable ||
           record->opcode == SpvOpExtInst ||
           spirv_decoration(module, record->result, SPIRV_NO_MEMBER, SpvDecorationSpecId) ||
           spirv_decoration(module, record->result, SPIRV_NO_MEMBER, SpvDecorationBuiltIn);
}

static void mark_shown(SpirvCode *code) {
    const SpirvModule *module = code->module;
    g_autofree uint32_t *pending = g_new(uint32_t, module->count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->count; i++) {
        code->shown[i] = stands_alone(module, &module->records[i]);
        if (code->shown[i])
            pending[count++] = i;
    }
    while (count > 0) {
        const char *rest = code->disassembly->lines[pending[--count]];
        for (uint32_t id = 0; spirv_next_id(&rest, &id);) {
            const SpirvRecord *used = spirv_definition(module, id);
            if (used->result != 0 && used->role == SPIRV_CODE && !code->shown[used->index]) {
                code->shown[used->index] = true;
                pending[count++] = used->index;
            }
        }
    }
}

// Names in a function are its own, so the decorations of its values stand on their lines.
static void place_decorations(SpirvCode *code) {
    for (uint32_t i = code->module->count; i-- > 0;) {
        const SpirvRecord *record = &code->module->records[i];
        if (record->function ||
            (!is_decoration(record) && record->opcode != SpvOpTypeForwardPointer))
            continue;
        const SpirvRecord *target = spirv_operand(code->module, record, 1);
        code->shown[i] = code->shown[target->index] && !target->function;
        if (target->function) {
            code->decorations[i] = code->decorations[target->index];
            code->decorations[target->index] = record;
        }
    }
}

SpirvCode *spirv_code_new(const SpirvModule *module, const SpirvDisassembly *disassembly) {
    SpirvCode *code = g_new(SpirvCode, 1);
    *code = (SpirvCode){
        .module = module,
        .disassembly = disassembly,
        .shown = g_new0(bool, module->count + 1),
        .decorations = g_new0(const SpirvRecord *, module->count + 1),
    };
    mark_shown(code);
    place_decorations(code);
    code->names = spirv_names_new(module, disassembly, code->shown);
    return code;
}

void spirv_code_free(SpirvCode *code) {
    spirv_names_free(code->names);
    g_free(code->decorations);
    g_free(code->shown);
    g_free(code);
}

void spirv_code_append_line(const SpirvCode *code, GString *out, const SpirvRecord *record) {
    spirv_names_append_record(code->names, out, record);
    for (const SpirvRecord *decoration = code->decorations[record->index]; decoration;
         decoration = code->decorations[decoration->index]) {
        const char *rest = code->disassembly->lines[decoration->index];
        uint32_t target = 0;
        spirv_next_id(&rest, &target);
        g_string_append(out, " ;");
        spirv_names_append(code->names, out, rest);
    }
}

void spirv_code_append_name(const SpirvCode *code, GString *out, const SpirvRecord *value) {
    const char *line = code->disassembly->lines[value->index];
    if (code->shown[value->index])
        spirv_names_append_id(code->names, out, value->result);
    else
        g_string_append_len(out, line, (gssize)strcspn(line, " "));
}

static Section section_of(const SpirvRecord *record) {
    if (record->opcode == SpvOpCapability)
        return SECTION_CAPABILITIES;
    if (record->opcode == SpvOpExtension || record->opcode == SpvOpExtInstImport)
        return SECTION_EXTENSIONS;
    if (is_decoration(record))
        return SECTION_DECORATIONS;
    return record->result != 0 ? SECTION_DEFINITIONS : SECTION_SETTINGS;
}

// The order of opcodes puts types before constants, and those before variables.
static int compare_lines(const void *left_data, const void *right_data) {
    const Line *left = left_data;
    const Line *right = right_data;
    if (left->section != right->section)
        return (int)left->section - (int)right->section;
    if (left->section != SECTION_DECORATIONS && left->record->opcode != right->record->opcode)
        return (int)left->record->opcode - (int)right->record->opcode;
    return strverscmp(left->text, right->text);
}

// An entry point's list of variables is a set.
static void sort_variables(GString *line) {
    const char *quote = strrchr(line->str, '"');
    if (!quote || !quote[1])
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    g_auto(GStrv) words = g_strsplit(quote + 2, " ", -1);
    for (char **word = words; *word; word++)
        g_ptr_array_add(names, *word);
    strings_sort(names);
    g_autofree char *sorted = strings_join(names, " ");
    g_string_append(g_string_truncate(line, (gsize)(quote + 2 - line->str)), sorted);
}

static void append_header(const SpirvModule *module, GString *out) {
    enum { SCHEMA_WORD = 4 };
    g_string_append_printf(out, "; SPIR-V 1.%u\n", spirv_minor_version(module));
    if (module->words[SCHEMA_WORD] != 0)
        g_string_append_printf(out, "; schema %u\n", module->words[SCHEMA_WORD]);
}

void spirv_code_append_preamble(const SpirvCode *code, GString *out) {
    enum { CHUNK_BYTES = 4096 };
    g_autoptr(GStringChunk) strings = g_string_chunk_new(CHUNK_BYTES);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < code->module->count; i++) {
        const SpirvRecord *record = &code->module->records[i];
        if (!code->shown[i] || record->function)
            continue;
        spirv_names_append_record(code->names, g_string_truncate(text, 0), record);
        if (record->opcode == SpvOpEntryPoint)
            sort_variables(text);
        const Line line = {record, section_of(record), g_string_chunk_insert(strings, text->str)};
        g_array_append_val(lines, line);
    }
    g_array_sort(lines, compare_lines);
    append_header(code->module, out);
    for (guint i = 0; i < lines->len; i++)
        g_string_append_c(g_string_append(out, g_array_index(lines, Line, i).text), '\n');
}
