// The debug levels, for a module that has more: glslang cannot give lines without the source text.
#include "compilers/spirv/job.h"
#include "formats/spirv/module.h"

enum { SOURCE_FILE_WORD = 3 };

static bool is_variable_or_text(const SpirvRecord *record) {
    switch (spirv_debug_opcode(record)) {
    case SPIRV_DEBUG(LocalVariable):
    case SPIRV_DEBUG(GlobalVariable):
    case SPIRV_DEBUG(InlinedVariable):
    case SPIRV_DEBUG(Declare):
    case SPIRV_DEBUG(Value):
    case SPIRV_DEBUG(SourceContinued):
        return true;
    default:
        return record->opcode == SpvOpSourceContinued;
    }
}

static bool imports_other_non_semantic_sets(const SpirvModule *module) {
    for (uint32_t i = 0; i < module->count; i++) {
        const SpirvRecord *record = &module->records[i];
        if (record->opcode == SpvOpExtInstImport && record->role == SPIRV_CODE &&
            g_str_has_prefix(spirv_string(record, 2), "NonSemantic."))
            return true;
    }
    return false;
}

static bool is_debug_only(const SpirvModule *module, const SpirvRecord *record) {
    switch (record->opcode) {
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed:
        return true;
    case SpvOpExtInstImport:
        return record->role == SPIRV_NOTE;
    case SpvOpExtension:
        return record->role == SPIRV_NOTE && !imports_other_non_semantic_sets(module);
    default:
        return spirv_debug_opcode(record) >= 0;
    }
}

// How many of the record's words stay.
static uint32_t words_kept(const SpirvModule *module, const SpirvRecord *record, DebugLevel level) {
    if (is_variable_or_text(record) || (level == DEBUG_NONE && is_debug_only(module, record)))
        return 0;
    if (record->opcode == SpvOpSource)
        return MIN(record->count, SOURCE_FILE_WORD + (level == DEBUG_NONE ? 0U : 1U));
    if (spirv_debug_opcode(record) == SPIRV_DEBUG(Source))
        return MIN(record->count, SPIRV_EXT_OPERANDS + 1U);
    return record->count;
}

// A string stays only if something still uses it, as a printf does its format.
static void drop_unused(const SpirvModule *module, uint32_t *kept) {
    g_autofree bool *used = g_new0(bool, module->count + 1);
    for (uint32_t i = 0; i < module->count; i++) {
        const SpirvRecord *record = &module->records[i];
        if (record->opcode == SpvOpLine && kept[i] > 0)
            used[spirv_operand(module, record, 1)->index] = true;
        if (record->opcode == SpvOpSource && kept[i] > SOURCE_FILE_WORD)
            used[spirv_operand(module, record, SOURCE_FILE_WORD)->index] = true;
        const bool extended = record->opcode == SpvOpExtInst || spirv_debug_opcode(record) >= 0;
        for (uint32_t word = SPIRV_EXT_OPERANDS; extended && word < kept[i]; word++)
            used[spirv_operand(module, record, word)->index] = true;
    }
    for (uint32_t i = 0; i < module->count; i++)
        if (module->records[i].opcode == SpvOpString && !used[i])
            kept[i] = 0;
    for (uint32_t i = 0; i < module->count; i++) {
        const SpirvRecord *named = spirv_operand(module, &module->records[i], 1);
        if (module->records[i].opcode == SpvOpName && named->result != 0 && kept[named->index] == 0)
            kept[i] = 0;
    }
}

GBytes *spirv_lower_debug_level(GBytes *module, DebugLevel level) {
    g_autoptr(SpirvModule) parsed = level == DEBUG_FULL ? NULL : spirv_module_parse(module, NULL);
    if (!parsed)
        return g_bytes_ref(module);
    g_autofree uint32_t *kept = g_new(uint32_t, parsed->count);
    for (uint32_t i = 0; i < parsed->count; i++)
        kept[i] = words_kept(parsed, &parsed->records[i], level);
    drop_unused(parsed, kept);

    uint32_t *words = g_memdup2(parsed->words, parsed->word_count * sizeof *words);
    size_t count = SPIRV_HEADER_WORDS;
    for (uint32_t i = 0; i < parsed->count; i++) {
        if (kept[i] == 0)
            continue;
        memcpy(words + count, parsed->records[i].words, kept[i] * sizeof *words);
        words[count] = kept[i] << SpvWordCountShift | parsed->records[i].opcode;
        count += kept[i];
    }
    return g_bytes_new_take(words, count * sizeof *words);
}
