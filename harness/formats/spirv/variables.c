#include "formats/spirv/variables.h"

#include "formats/spirv/reflect.h"
#include "formats/spirv/scopes.h"
#include "formats/value_flow.h"

enum { FIRST = SPIRV_EXT_OPERANDS, LONGEST_CONSTANT = 200 };

typedef struct Reader {
    const SpirvModule *module;
    const SpirvDisassembly *disassembly;
    const SpirvCode *code;
    SpirvTypes *types;
    SpirvScopes *scopes;
    Program *program;
    GString *text;

    guint next_function;
    Function *function;
    ValueFlow *flow;
    uint32_t next_instruction;
    const SpirvRecord *debug_scope;
    const Scope *scope;
} Reader;

static bool is_constant(const SpirvRecord *value) {
    return value->opcode >= SpvOpConstantTrue && value->opcode <= SpvOpConstantNull;
}

static void append_constant(const Reader *reader, const SpirvRecord *value) {
    GString *text = reader->text;
    if (value->opcode == SpvOpConstantComposite) {
        for (uint32_t word = 3; word < value->count && text->len < LONGEST_CONSTANT; word++) {
            g_string_append(text, word == 3 ? "{" : ", ");
            append_constant(reader, spirv_operand(reader->module, value, word));
        }
        g_string_append_c(text, '}');
    } else if (value->opcode == SpvOpConstant) {
        g_string_append(text, spirv_literal(reader->disassembly, value));
    } else {
        g_string_append(text, value->opcode == SpvOpConstantTrue    ? "true"
                              : value->opcode == SpvOpConstantFalse ? "false"
                              : value->opcode == SpvOpConstantNull  ? "0"
                                                                    : "?");
    }
}

// `expression` may be any record.
static void locate(const Reader *reader, const SpirvRecord *value, const SpirvRecord *expression,
                   ValueRecord *record) {
    record->is_lost = value->type == 0 || value->role != SPIRV_CODE || value->opcode == SpvOpUndef;
    if (record->is_lost)
        return;
    g_string_truncate(reader->text, 0);
    if (is_constant(value))
        append_constant(reader, value);
    else
        spirv_code_append_name(reader->code, reader->text, value);
    record->storage = is_constant(value)    ? STORAGE_CONSTANT
                      : record->is_declared ? STORAGE_MEMORY
                                            : STORAGE_REGISTER;
    const bool computes = spirv_debug_opcode(expression) == SPIRV_DEBUG(Expression);
    for (uint32_t word = FIRST; computes && word < expression->count; word++) {
        const SpirvRecord *operation = spirv_operand(reader->module, expression, word);
        const uint32_t opcode = spirv_debug_number(reader->module, operation, FIRST);
        if (opcode == NonSemanticShaderDebugInfo100Deref && record->storage == STORAGE_REGISTER) {
            record->storage = STORAGE_MEMORY;
        } else if (opcode == NonSemanticShaderDebugInfo100Fragment ||
                   opcode == NonSemanticShaderDebugInfo100BitPiece) {
            record->offset_bits = spirv_debug_number(reader->module, operation, FIRST + 1);
            record->bits = spirv_debug_number(reader->module, operation, FIRST + 2);
        } else {
            record->storage = STORAGE_COMPUTED;
            g_string_append_printf(reader->text, ", operation %u", opcode);
            for (uint32_t i = FIRST + 1; i < MIN(operation->count, FIRST + 3U); i++)
                g_string_append_printf(reader->text, " %u",
                                       spirv_debug_number(reader->module, operation, i));
        }
    }
    record->detail = program_string(reader->program, reader->text->str);
}

// A DebugDeclare or a DebugValue.
static void add_record(const Reader *reader, const SpirvRecord *source) {
    const SpirvModule *module = reader->module;
    ValueRecord record = {
        .variable = spirv_scopes_variable(reader->scopes, spirv_operand(module, source, FIRST),
                                          reader->debug_scope),
        .at = reader->next_instruction,
        .is_declared = spirv_debug_opcode(source) == SPIRV_DEBUG(Declare),
    };
    if (!record.variable)
        return;
    locate(reader, spirv_operand(module, source, FIRST + 1),
           spirv_operand(module, source, FIRST + 2), &record);
    const Type *type = record.variable->type;
    for (uint32_t word = FIRST + 3; word < source->count; word++) {
        const SpirvRecord *index = spirv_operand(module, source, word);
        record.bits =
            index->opcode == SpvOpConstant
                ? spirv_type_enter(reader->types, &type, spirv_word(index, 3), &record.offset_bits)
                : 0;
        // It may have changed any part.
        record.is_lost |= record.bits == 0;
    }
    value_flow_add_record(reader->flow, record);
}

static void add_global(const Reader *reader, const SpirvRecord *described) {
    Variable *variable = spirv_scopes_variable(reader->scopes, described, NULL);
    ValueRecord record = {.is_declared = true};
    const SpirvRecord *value = spirv_operand(reader->module, described, FIRST + 7);
    locate(reader, value, value, &record);
    if (!record.is_lost)
        variable_add_range(variable,
                           (LiveRange){.storage = record.storage, .detail = record.detail});
}

static void add_edges(const Reader *reader, const SpirvRecord *branch) {
    uint32_t first = branch->opcode == SpvOpBranch ? 1 : 2;
    uint32_t end = branch->opcode == SpvOpBranchConditional ? 4 : branch->count;
    uint32_t step = 1;
    if (branch->opcode == SpvOpSwitch) {
        const SpirvRecord *selector = spirv_operand(reader->module, branch, 1);
        step = spirv_word(spirv_definition(reader->module, selector->type), 2) > 32 ? 3 : 2;
    }
    for (uint32_t word = first; word < end; word += step)
        value_flow_add_edge(reader->flow, spirv_operand(reader->module, branch, word));
}

static void set_scope(Reader *reader, const SpirvRecord *debug_scope) {
    reader->debug_scope = debug_scope;
    reader->scope = debug_scope ? spirv_scopes_enter(reader->scopes, debug_scope) : NULL;
}

static void take(Reader *reader, const SpirvRecord *record) {
    const int opcode = spirv_debug_opcode(record);
    if (record->opcode == SpvOpLabel)
        value_flow_begin_block(reader->flow, record, reader->next_instruction);
    else if (opcode == SPIRV_DEBUG(Scope) || opcode == SPIRV_DEBUG(NoScope))
        set_scope(reader, opcode == SPIRV_DEBUG(Scope) ? record : NULL);
    else if (opcode == SPIRV_DEBUG(Declare) || opcode == SPIRV_DEBUG(Value))
        add_record(reader, record);
    else if (spirv_is_instruction(record))
        g_array_index(reader->function->instructions, Instruction, reader->next_instruction++)
            .scope = reader->scope;
    if (record->opcode >= SpvOpBranch && record->opcode <= SpvOpSwitch)
        add_edges(reader, record);
    if (spirv_ends_block(record))
        set_scope(reader, NULL);
}

static void read_function(Reader *reader, const SpirvRecord *function) {
    reader->function = reader->program->functions->pdata[reader->next_function++];
    g_autoptr(ValueFlow) flow = reader->flow = value_flow_new(reader->program, reader->function);
    reader->next_instruction = 0;
    for (const SpirvRecord *record = function; record->function == function; record++)
        take(reader, record);
    value_flow_finish(flow);
}

void spirv_read_variables(const SpirvModule *module, const SpirvDisassembly *disassembly,
                          const SpirvCode *code, const SpirvDebugReader *debug, Program *program) {
    g_autoptr(SpirvTypes) types = spirv_types_new(module, program);
    g_autoptr(SpirvScopes) scopes = spirv_scopes_new(module, debug, types, program);
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {module, disassembly, code, types, scopes, program, .text = text};
    bool in_functions = false;
    for (uint32_t i = 0; i < module->count; i++) {
        const SpirvRecord *record = &module->records[i];
        in_functions |= record->function != NULL;
        if (record->opcode == SpvOpFunction && spirv_has_body(record))
            read_function(&reader, record);
        else if (!in_functions && spirv_debug_opcode(record) == SPIRV_DEBUG(GlobalVariable))
            add_global(&reader, record);
    }
}
