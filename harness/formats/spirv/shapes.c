#include "formats/spirv/shapes.h"

// Instructions that take an enumerant, which may be a new one, and new ones that take a literal.
// The last letter stands for all further words, and 'm' for memory operands.
static const struct {
    uint32_t opcode;
    const char *shape;
} shapes[] = {
    {SpvOpCapability, "l"},
    {SpvOpMemoryModel, "l"},
    {SpvOpExecutionMode, "il"},
    {SpvOpExecutionModeId, "ili"},
    {SpvOpDecorate, "il"},
    {SpvOpMemberDecorate, "il"},
    {SpvOpDecorateString, "il"},
    {SpvOpMemberDecorateString, "il"},
    {SpvOpDecorateId, "ili"},
    {SpvOpTypeFloat, "il"},
    {SpvOpTypeImage, "iil"},
    {SpvOpTypePointer, "ili"},
    {SpvOpTypeForwardPointer, "il"},
    {SpvOpConstant, "iil"},
    {SpvOpSpecConstant, "iil"},
    {SpvOpSpecConstantOp, "iili"},
    {SpvOpVariable, "iili"},
    {SpvOpFunction, "iili"},
    {SpvOpExtInst, "iiili"},
    {SpvOpLoad, "iiimi"},
    {SpvOpStore, "iimi"},
    {SpvOpLoopMerge, "iil"},
    {4417, "il"},       // OpTypeUntypedPointerKHR
    {4418, "iili"},     // OpUntypedVariableKHR
    {4425, "iiiil"},    // OpUntypedArrayLengthKHR
    {4457, "iiiiimi"},  // OpCooperativeMatrixLoadKHR
    {4458, "iiiimi"},   // OpCooperativeMatrixStoreKHR
    {4459, "iiiiil"},   // OpCooperativeMatrixMulAddKHR
    {5115, "il"},       // OpTypeBufferEXT
    {5366, "iiili"},    // OpCooperativeMatrixReduceNV
    {5367, "iiiiimli"}, // OpCooperativeMatrixLoadTensorNV
    {5368, "iiimli"},   // OpCooperativeMatrixStoreTensorNV
};

static const char *shape_of(uint32_t opcode) {
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        if (shapes[i].opcode == opcode)
            return shapes[i].shape;
    return NULL;
}

static void append_memory_operands(GString *kinds, uint32_t mask) {
    g_string_append(kinds, mask & SpvMemoryAccessAlignedMask ? "ll" : "l");
    g_string_append(kinds, mask & SpvMemoryAccessMakePointerAvailableMask ? "i" : "");
    g_string_append(kinds, mask & SpvMemoryAccessMakePointerVisibleMask ? "i" : "");
}

static bool may_be_id(const SpirvRecord *record, const SpirvRecord *operand) {
    const bool is_local = operand->function && operand->function != operand;
    return operand->result != 0 && operand->role == SPIRV_CODE &&
           (!is_local || operand->function == record->function);
}

char *spirv_word_kinds(const SpirvModule *module, const SpirvRecord *record) {
    GString *kinds = g_string_new(NULL);
    const char *shape = shape_of(record->opcode);
    for (uint32_t word; (word = (uint32_t)kinds->len + 1) < record->count;) {
        const SpirvRecord *operand = spirv_operand(module, record, word);
        if (shape && *shape == 'm')
            append_memory_operands(kinds, record->words[word]);
        else if (shape)
            g_string_append_c(kinds, *shape == 'i' && operand->result != 0 ? 'i' : 'l');
        else
            g_string_append_c(kinds, may_be_id(record, operand) ? 'i' : 'l');
        if (shape && shape[1])
            shape++;
    }
    return g_string_free(kinds, FALSE);
}
