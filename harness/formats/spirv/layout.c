#include "formats/spirv/layout.h"

typedef struct Table {
    const SpirvModule *module;
    SpirvFacts *facts;
} Table;

static const SpirvFacts *facts_at(const Table *table, const SpirvRecord *record, uint32_t word) {
    return &table->facts[spirv_operand(table->module, record, word)->index];
}

static uint32_t width_of(const Table *table, const SpirvRecord *value) {
    const SpirvRecord *type = spirv_definition(table->module, value->type);
    return type->opcode == SpvOpTypeInt ? CLAMP(spirv_word(type, 2), 1, 64) : 1;
}

static int64_t signed_at(const Table *table, const SpirvRecord *record, uint32_t word) {
    const uint64_t sign = 1ULL << (width_of(table, spirv_operand(table->module, record, word)) - 1);
    return (int64_t)((facts_at(table, record, word)->value ^ sign) - sign);
}

static bool fold_signed(SpvOp opcode, int64_t left, int64_t right, uint64_t *value) {
    const bool divides = right != 0 && (left != INT64_MIN || right != -1);
    const int64_t rest = divides ? left % right : 0;
    // clang-format off
    switch (opcode) {
    case SpvOpSDiv: *value = divides ? (uint64_t)(left / right) : 0; return divides;
    case SpvOpSRem: *value = (uint64_t)rest; return divides;
    case SpvOpSMod: *value = (uint64_t)(rest && (rest ^ right) < 0 ? rest + right : rest); return divides;
    case SpvOpShiftRightArithmetic: *value = (uint64_t)(left >> (right & 63)); return true;
    case SpvOpSLessThan: *value = left < right; return true;
    case SpvOpSLessThanEqual: *value = left <= right; return true;
    case SpvOpSGreaterThan: *value = left > right; return true;
    case SpvOpSGreaterThanEqual: *value = left >= right; return true;
    case SpvOpSConvert: *value = (uint64_t)left; return true;
    default: return false;
    }
    // clang-format on
}

static bool fold_unsigned(SpvOp opcode, uint64_t left, uint64_t right, uint64_t *value) {
    // clang-format off
    switch (opcode) {
    case SpvOpIAdd: *value = left + right; return true;
    case SpvOpISub: *value = left - right; return true;
    case SpvOpIMul: *value = left * right; return true;
    case SpvOpUDiv: *value = right ? left / right : 0; return right != 0;
    case SpvOpUMod: *value = right ? left % right : 0; return right != 0;
    case SpvOpShiftLeftLogical: *value = left << (right & 63); return true;
    case SpvOpShiftRightLogical: *value = left >> (right & 63); return true;
    case SpvOpBitwiseOr: case SpvOpLogicalOr: *value = left | right; return true;
    case SpvOpBitwiseAnd: case SpvOpLogicalAnd: *value = left & right; return true;
    case SpvOpBitwiseXor: *value = left ^ right; return true;
    case SpvOpIEqual: case SpvOpLogicalEqual: *value = left == right; return true;
    case SpvOpINotEqual: case SpvOpLogicalNotEqual: *value = left != right; return true;
    case SpvOpULessThan: *value = left < right; return true;
    case SpvOpULessThanEqual: *value = left <= right; return true;
    case SpvOpUGreaterThan: *value = left > right; return true;
    case SpvOpUGreaterThanEqual: *value = left >= right; return true;
    case SpvOpNot: case SpvOpLogicalNot: *value = ~left; return true;
    case SpvOpSNegate: *value = -left; return true;
    case SpvOpUConvert: case SpvOpBitcast: *value = left; return true;
    default: return false;
    }
    // clang-format on
}

// The value of an OpSpecConstantOp.
static bool fold(const Table *table, const SpirvRecord *record, uint64_t *value) {
    enum { OPCODE = 3, LEFT, RIGHT, THIRD };
    const SpvOp opcode = spirv_word(record, OPCODE);
    const SpirvFacts *left = facts_at(table, record, LEFT);
    const SpirvFacts *right = facts_at(table, record, RIGHT);
    if (opcode == SpvOpCompositeExtract) {
        const SpirvRecord *part = spirv_operand(table->module, record, LEFT);
        for (uint32_t i = RIGHT; i < record->count; i++) {
            if (part->opcode != SpvOpConstantComposite &&
                part->opcode != SpvOpSpecConstantComposite)
                return false;
            part = spirv_operand(table->module, part, 3 + MIN(record->words[i], part->count));
        }
        *value = table->facts[part->index].value;
        return table->facts[part->index].has_value;
    }
    if (!left->has_value || (record->count > RIGHT && !right->has_value))
        return false;
    if (opcode == SpvOpSelect) {
        const SpirvFacts *chosen = left->value ? right : facts_at(table, record, THIRD);
        *value = chosen->value;
        return chosen->has_value;
    }
    return fold_unsigned(opcode, left->value, right->value, value) ||
           fold_signed(opcode, signed_at(table, record, LEFT), signed_at(table, record, RIGHT),
                       value);
}

static void evaluate(const Table *table, const SpirvRecord *record, SpirvFacts *facts) {
    uint64_t value = 0;
    if (record->opcode == SpvOpConstant || record->opcode == SpvOpSpecConstant)
        value = (uint64_t)spirv_word(record, 4) << 32 | spirv_word(record, 3);
    else if (record->opcode == SpvOpConstantTrue || record->opcode == SpvOpSpecConstantTrue)
        value = 1;
    else if (record->opcode != SpvOpConstantFalse && record->opcode != SpvOpSpecConstantFalse &&
             record->opcode != SpvOpConstantNull &&
             (record->opcode != SpvOpSpecConstantOp || !fold(table, record, &value)))
        return;
    facts->has_value = true;
    facts->value = value & UINT64_MAX >> (64 - width_of(table, record));
}

int64_t spirv_place_after(int64_t offset, const SpirvFacts *type) {
    return figure_plus(figure_round_up(offset, type->alignment), type->bytes);
}

static Element element_of(const SpirvModule *module, const SpirvRecord *type) {
    static const Element floats[] = {ELEMENT_UNKNOWN, ELEMENT_F16, ELEMENT_F32, ELEMENT_F64};
    if (type->opcode == SpvOpTypeBool)
        return ELEMENT_BOOL;
    if (type->opcode == SpvOpTypeFloat && type->count > 3)
        return spirv_word(type, 2) == 16 ? ELEMENT_BF16 : ELEMENT_UNKNOWN;
    // An OpenCL kernel's integers have no sign, like LLVM's.
    const Element integers = spirv_word(type, 3) || module->is_kernel ? ELEMENT_I8 : ELEMENT_U8;
    for (uint32_t i = 0; i < 4; i++)
        if (spirv_word(type, 2) == 8U << i)
            return type->opcode == SpvOpTypeFloat ? floats[i] : integers + i;
    return ELEMENT_UNKNOWN;
}

static SpirvFacts repeat(const Table *table, const SpirvRecord *type, uint64_t count) {
    SpirvFacts facts = *facts_at(table, type, 2);
    const SpirvRecord *stride =
        spirv_decoration(table->module, type->result, SPIRV_NO_MEMBER, SpvDecorationArrayStride);
    facts.bytes = figure_times(
        stride ? spirv_word(stride, 3) : figure_round_up(facts.bytes, facts.alignment), count);
    if (type->opcode != SpvOpTypeVector)
        facts.locations = figure_times(facts.locations, count);
    return facts;
}

// A matrix's stride is stated where it is a member. The last of its vectors needs no padding.
static int64_t member_bytes(const Table *table, const SpirvRecord *type, uint32_t member) {
    const SpirvModule *module = table->module;
    const SpirvRecord *matrix = spirv_operand(module, type, 2 + member);
    const SpirvRecord *stride =
        spirv_decoration(module, type->result, member, SpvDecorationMatrixStride);
    if (!stride || matrix->opcode != SpvOpTypeMatrix)
        return table->facts[matrix->index].bytes;
    const SpirvRecord *column = spirv_operand(module, matrix, 2);
    const bool by_rows = spirv_decoration(module, type->result, member, SpvDecorationRowMajor);
    const uint32_t vectors = spirv_word(by_rows ? column : matrix, 3);
    const uint32_t lanes = spirv_word(by_rows ? matrix : column, 3);
    return figure_plus(figure_times(spirv_word(stride, 4), MAX(vectors, 1) - 1),
                       figure_times(facts_at(table, column, 2)->bytes, lanes));
}

int64_t spirv_member_bytes(const SpirvModule *module, const SpirvFacts *facts,
                           const SpirvRecord *type, uint32_t member) {
    return member_bytes(&(Table){module, (SpirvFacts *)facts}, type, member);
}

static SpirvFacts measure_struct(const Table *table, const SpirvRecord *type) {
    const bool packed =
        spirv_decoration(table->module, type->result, SPIRV_NO_MEMBER, SpvDecorationCPacked);
    SpirvFacts facts = {.alignment = 1};
    for (uint32_t i = 2; i < type->count; i++) {
        SpirvFacts member = *facts_at(table, type, i);
        member.bytes = member_bytes(table, type, i - 2);
        member.alignment = packed ? 1 : member.alignment;
        const SpirvRecord *offset =
            spirv_decoration(table->module, type->result, i - 2, SpvDecorationOffset);
        const int64_t end = offset ? figure_plus(spirv_word(offset, 4), member.bytes)
                                   : spirv_place_after(facts.bytes, &member);
        facts.bytes = end == UNKNOWN || facts.bytes == UNKNOWN ? UNKNOWN : MAX(facts.bytes, end);
        facts.alignment = MAX(facts.alignment, offset ? 1 : member.alignment);
        facts.elements |= member.elements;
        facts.locations = figure_plus(facts.locations, member.locations);
    }
    facts.bytes = figure_round_up(facts.bytes, facts.alignment);
    return facts;
}

static void measure(const Table *table, const SpirvRecord *type, SpirvFacts *facts) {
    switch (type->opcode) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        facts->bytes = type->opcode == SpvOpTypeBool ? 4 : MAX(spirv_word(type, 2) / 8, 1);
        facts->alignment = facts->bytes;
        facts->locations = 1;
        facts->elements = 1U << element_of(table->module, type);
        break;
    case SpvOpTypePointer:
        *facts =
            (SpirvFacts){.bytes = 8, .alignment = 8, .locations = 1, .elements = 1U << ELEMENT_U64};
        break;
    case SpvOpTypeVector: {
        // Three lanes are aligned as four, and in OpenCL they also take the room of four.
        const uint32_t lanes = spirv_word(type, 3);
        const uint32_t padded = lanes == 3 ? 4 : MAX(lanes, 1);
        *facts = repeat(table, type, table->module->is_kernel ? padded : lanes);
        facts->alignment = figure_times(facts->alignment, padded);
        facts->locations = facts->bytes > 16 ? 2 : 1;
        break;
    }
    case SpvOpTypeMatrix:
        *facts = repeat(table, type, spirv_word(type, 3));
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        *facts = repeat(table, type, facts_at(table, type, 3)->value);
        if (!facts_at(table, type, 3)->has_value)
            facts->bytes = UNKNOWN;
        break;
    case SpvOpTypeStruct:
        *facts = measure_struct(table, type);
        break;
    default:
        break;
    }
}

SpirvFacts *spirv_facts_new(const SpirvModule *module) {
    const Table table = {module, g_new(SpirvFacts, module->count + 1)};
    for (uint32_t i = 0; i <= module->count; i++)
        table.facts[i] = (SpirvFacts){.bytes = UNKNOWN, .alignment = 1};
    // An id is defined before it is used, so one pass does it, and no cycle can hold it up.
    for (uint32_t i = 0; i < module->count && !module->records[i].function; i++) {
        const SpirvRecord *record = &module->records[i];
        const SpirvRecord *pointer = spirv_operand(module, record, 1);
        if (record->opcode == SpvOpTypeForwardPointer && pointer->opcode == SpvOpTypePointer)
            record = pointer;
        measure(&table, record, &table.facts[record->index]);
        evaluate(&table, record, &table.facts[record->index]);
    }
    return table.facts;
}
