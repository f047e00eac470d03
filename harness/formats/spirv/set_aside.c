#include "formats/spirv/set_aside.h"

#include "formats/spirv/disassembly.h"
#include "formats/spirv/validator.h"

enum { LAST_LANGUAGE = 63 };

typedef struct Reducer {
    const SpirvModule *module;
    const SpirvDisassembly *disassembly;
    bool all_debug_info;
    GArray *words;
    char *unknown;
} Reducer;

// Appends the record's first words under that opcode. They can be changed until the next is added.
static uint32_t *add(const Reducer *reducer, const SpirvRecord *record, uint32_t opcode,
                     uint32_t count) {
    g_array_append_vals(reducer->words, record->words, count);
    uint32_t *added = &g_array_index(reducer->words, uint32_t, reducer->words->len - count);
    added[0] = count << SpvWordCountShift | opcode;
    return added;
}

static bool is_unknown_debug_set(const Reducer *reducer, const SpirvRecord *import) {
    const char *name = spirv_string(import, 2);
    return import->opcode == SpvOpExtInstImport && g_str_has_prefix(name, SPIRV_SHADER_DEBUG_SET) &&
           (reducer->all_debug_info || !g_str_equal(name, SPIRV_SHADER_DEBUG_SET "100"));
}

// The validator takes the others as it takes any NonSemantic instruction, and checks their ids.
// These may stand where those may not.
static bool marks_place(const SpirvRecord *record) {
    const int opcode = spirv_debug_opcode(record);
    return opcode == SPIRV_DEBUG(Scope) || opcode == SPIRV_DEBUG(NoScope) ||
           opcode == SPIRV_DEBUG(Line) || opcode == SPIRV_DEBUG(NoLine);
}

static void add_debug(const Reducer *reducer, const SpirvRecord *record) {
    if (marks_place(record) && record->function)
        return;
    const bool refers_forward = record->opcode != SpvOpExtInst;
    add(reducer, record, SpvOpExtInst,
        refers_forward ? MIN(record->count, SPIRV_EXT_OPERANDS) : record->count);
}

// A value of a known type becomes an OpUndef. Any other result stays, for the validator to stop at.
static void add_unknown(Reducer *reducer, const SpirvRecord *record) {
    if (record->opcode == SpvOpCapability && !reducer->unknown)
        reducer->unknown = g_strdup_printf("capability %u", spirv_word(record, 1));
    if (record->function && record->result != 0 && record->type != 0 &&
        spirv_definition(reducer->module, record->type)->opcode != SpvOpTypeVoid)
        add(reducer, record, SpvOpUndef, 3);
    else if (!reducer->unknown || (record->result != 0 && !record->function))
        add(reducer, record, record->opcode, record->count);
}

static void reduce(Reducer *reducer, const SpirvRecord *record) {
    if (record->role == SPIRV_DEBUG_SHADER &&
        is_unknown_debug_set(reducer, spirv_operand(reducer->module, record, 3))) {
        add_debug(reducer, record);
        return;
    }
    if (spirv_is_unknown(reducer->disassembly, record)) {
        add_unknown(reducer, record);
        return;
    }
    uint32_t *words = add(reducer, record, record->opcode, record->count);
    if (record->opcode == SpvOpSource && record->count > 1 && words[1] <= LAST_LANGUAGE)
        words[1] = SpvSourceLanguageUnknown;
    else if (is_unknown_debug_set(reducer, record))
        ((char *)&words[2])[strlen("NonSemantic.")] = '_';
}

static char *first_unknown_extension(const SpirvModule *module) {
    enum { MOST_TRIED = 256 };
    for (uint32_t i = 0; i < MIN(module->count, MOST_TRIED); i++) {
        const SpirvRecord *record = &module->records[i];
        if (record->opcode == SpvOpExtension && record->role == SPIRV_CODE &&
            !spirv_extension_known(record))
            return g_strdup(spirv_string(record, 1));
    }
    return NULL;
}

SpirvRest spirv_set_aside(const SpirvModule *module, bool all_debug_info) {
    g_autoptr(SpirvDisassembly) disassembly = spirv_disassemble(module, NULL);
    if (!disassembly)
        return (SpirvRest){0};
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_vals(words, module->words, SPIRV_HEADER_WORDS);
    Reducer reducer = {module, disassembly, all_debug_info, words, first_unknown_extension(module)};
    for (uint32_t i = 0; i < module->count; i++) {
        const SpirvRecord *record = &module->records[i];
        reducer.all_debug_info |=
            record->opcode == SpvOpExtension &&
            g_str_equal(spirv_string(record, 1), SPIRV_FORWARD_REFS_EXTENSION);
        reduce(&reducer, record);
    }
    return (SpirvRest){g_bytes_new(words->data, words->len * sizeof(uint32_t)), reducer.unknown};
}

void spirv_rest_clear(SpirvRest *rest) {
    g_clear_pointer(&rest->module, g_bytes_unref);
    g_clear_pointer(&rest->unknown, g_free);
}
