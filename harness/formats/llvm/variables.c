// Where each variable of a module can be read, from the records that give it a value.
#include "formats/llvm/metadata.h"

#include <float.h>
#include <inttypes.h>
#include <llvm-c/DebugInfo.h>

#include "formats/symbols.h"
#include "formats/value_flow.h"

// What a DIExpression does to a value.
typedef struct Expression {
    GString *text; // such as " plus_uconst 4"; empty if it does nothing
    uint32_t offset_bits;
    uint32_t bits;
    bool is_value; // it ends in DW_OP_stack_value
    bool loads;    // it ends in DW_OP_deref
    size_t count;  // of the operations in `text`
    uint64_t argument;
} Expression;

static void add_operation(void *data, const char *name, const uint64_t *arguments, size_t count) {
    Expression *expression = data;
    name = *name ? name + strlen("DW_OP_") : "?";
    if (g_str_equal(name, "LLVM_fragment")) {
        expression->offset_bits = (uint32_t)arguments[0];
        expression->bits = (uint32_t)arguments[1];
    } else if (g_str_equal(name, "stack_value")) {
        expression->is_value = true;
    } else {
        expression->loads = g_str_has_suffix(name, "deref");
        expression->count++;
        g_string_append_printf(expression->text, " %s", name);
        for (size_t i = 0; i < count; i++)
            g_string_append_printf(expression->text, " %" PRId64, (int64_t)arguments[i]);
        expression->argument = count > 0 ? arguments[0] : 0;
    }
}

static const char *encoding_of(const Type *type) {
    enum { DEEPEST_ALIAS = 32 };
    for (int depth = 0; type && type->kind != TYPE_POINTER && depth < DEEPEST_ALIAS; depth++) {
        if (type->encoding)
            return type->encoding;
        type = type->base;
    }
    return "";
}

// With the fewest digits that give it back.
static void append_real(GString *out, double value, bool is_double) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = 6; digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(text, sizeof text, "%.*g", digits, value);
        const double read = g_ascii_strtod(text, NULL);
        if (is_double ? read == value : (float)read == (float)value)
            break;
    }
    g_string_append(out, text);
}

static void append_constant(GString *out, LLVMValueRef value, const Type *type) {
    LLVMTypeRef own = LLVMTypeOf(value);
    LLVMBool loses = false;
    size_t length = 0;
    if (LLVMIsAGlobalValue(value)) {
        const char *name = LLVMGetValueName2(value, &length);
        symbol_append(g_string_append_c(out, '@'), name, length);
    } else if (LLVMGetTypeKind(own) == LLVMIntegerTypeKind && LLVMIsAConstantInt(value) &&
               LLVMGetIntTypeWidth(own) <= 64) {
        if (g_str_has_prefix(encoding_of(type), "signed"))
            g_string_append_printf(out, "%lld", LLVMConstIntGetSExtValue(value));
        else
            g_string_append_printf(out, "%llu", LLVMConstIntGetZExtValue(value));
    } else if (LLVMIsAConstantFP(value)) {
        append_real(out, LLVMConstRealGetDouble(value, &loses),
                    LLVMGetTypeKind(own) == LLVMDoubleTypeKind);
    } else {
        char *text = LLVMPrintValueToString(value);
        symbol_append(out, text, strlen(text));
        LLVMDisposeMessage(text);
    }
}

typedef struct LocalReader {
    Metadata *metadata;
    Instances *instances;
    ValueFlow *flow;
    GHashTable *names; // of the parameters and the instructions, as `code` has them
    uint32_t index;    // of the instruction in hand
} LocalReader;

// False if the value is gone.
static bool append_values(const LocalReader *reader, GString *out, const VariableRecord *record,
                          const Type *type) {
    for (size_t i = 0; i < record->count; i++) {
        LLVMValueRef value = record->values[i];
        if (!value || LLVMIsUndef(value))
            return false;
        const char *name = g_hash_table_lookup(reader->names, value);
        g_string_append(out, i > 0 ? ", " : "");
        if (LLVMIsAConstant(value))
            append_constant(out, value, type);
        else if (name)
            g_string_append_len(out, name, (gssize)strcspn(name, " "));
    }
    return true;
}

static Storage storage_of(const VariableRecord *record, const Expression *expression) {
    if (record->is_address || (expression->loads && !expression->is_value))
        return STORAGE_MEMORY;
    if (record->count != 1 || expression->count > 0)
        return STORAGE_COMPUTED;
    return record->values[0] && LLVMIsAConstant(record->values[0]) ? STORAGE_CONSTANT
                                                                   : STORAGE_REGISTER;
}

static void add_record(void *data, const VariableRecord *record) {
    const LocalReader *reader = data;
    Metadata *metadata = reader->metadata;
    const DebugNode location = bridge_debug_node(record->location);
    Variable *variable =
        instances_variable(reader->instances, record->variable, location.inlined_at);
    if (!variable || variable->is_global)
        return;
    LLVMMetadataRef under = metadata_subprogram(metadata, location.scope);
    if (under != metadata_subprogram(metadata, bridge_debug_node(record->variable).scope))
        variable->stray_function = metadata_name(metadata, under);

    g_autoptr(GString) operations = g_string_new(NULL);
    g_autoptr(GString) detail = g_string_new(NULL);
    Expression expression = {.text = operations};
    bridge_each_operation(record->expression, add_operation, &expression);
    const bool has_values = append_values(reader, detail, record, variable->type);
    g_string_append(detail, operations->str);
    value_flow_add_record(
        reader->flow, (ValueRecord){
                          .variable = variable,
                          .at = reader->index,
                          .storage = storage_of(record, &expression),
                          .detail = program_string(metadata->program, g_strchug(detail->str)),
                          .is_lost = !has_values || (record->count == 0 && !expression.is_value),
                          .is_declared = record->is_address,
                          .offset_bits = expression.offset_bits,
                          .bits = expression.bits,
                      });
}

static void name_values(const LocalReader *reader, LLVMValueRef value, const Function *function) {
    Program *program = reader->metadata->program;
    guint count = 0;
    for (LLVMValueRef at = LLVMGetFirstParam(value); at; at = LLVMGetNextParam(at)) {
        size_t length = 0;
        const char *name = LLVMGetValueName2(at, &length);
        name = length > 0 ? program_printf(program, "%%%s", name)
                          : program_printf(program, "%%arg%u", count++);
        g_hash_table_insert(reader->names, at, (char *)name);
    }
    count = 0;
    for (LLVMValueRef at = llvm_first_instruction(value); at; at = llvm_next_instruction(at))
        g_hash_table_insert(reader->names, at,
                            (char *)function_instruction(function, count++)->text);
}

void llvm_read_locals(Metadata *metadata, Instances *instances, LLVMValueRef value,
                      Function *function) {
    g_autoptr(ValueFlow) flow = value_flow_new(metadata->program, function);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    LocalReader reader = {metadata, instances, flow, names, 0};
    name_values(&reader, value, function);
    g_autoptr(GPtrArray) attached = metadata_attached(value);
    for (guint i = 0; i < attached->len; i++)
        if (bridge_debug_node(attached->pdata[i]).kind == NODE_SUBPROGRAM)
            instances_scope(instances, attached->pdata[i], NULL);
    for (LLVMValueRef at = llvm_first_instruction(value); at; at = llvm_next_instruction(at)) {
        if (!LLVMGetPreviousInstruction(at))
            value_flow_begin_block(flow, LLVMGetInstructionParent(at), reader.index);
        bridge_each_variable_record(at, add_record, &reader);
        const DebugNode location = bridge_debug_node(LLVMInstructionGetDebugLoc(at));
        g_array_index(function->instructions, Instruction, reader.index++).scope =
            instances_scope(instances, location.scope, location.inlined_at);
        for (unsigned i = 0; LLVMIsATerminatorInst(at) && i < LLVMGetNumSuccessors(at); i++)
            value_flow_add_edge(flow, LLVMGetSuccessor(at, i));
    }
    value_flow_finish(flow);
}

// `global` is NULL for one that only its unit lists: it is a constant, or it was optimised out.
static void read_global(Metadata *metadata, Instances *instances, LLVMMetadataRef at,
                        LLVMValueRef global) {
    const DebugNode node = bridge_debug_node(at);
    // A string literal is a variable with no name.
    if (node.kind != NODE_GLOBAL_EXPRESSION || !bridge_debug_node(node.type).name)
        return;
    Variable *variable = instances_variable(instances, node.type, NULL);
    g_autoptr(GString) operations = g_string_new(NULL);
    g_autoptr(GString) detail = g_string_new(NULL);
    Expression expression = {.text = operations};
    bridge_each_operation(node.elements, add_operation, &expression);
    if (!variable || variable->ranges->len > 0 || !(global || expression.is_value))
        return;
    const bool is_constant = !global && expression.count == 1;
    if (global)
        append_constant(detail, global, NULL);
    if (is_constant)
        g_string_printf(detail, "%" PRId64, (int64_t)expression.argument);
    else
        g_string_append(detail, operations->str);
    const Storage storage = expression.is_value ? STORAGE_COMPUTED : STORAGE_MEMORY;
    variable_add_range(variable,
                       (LiveRange){.storage = is_constant ? STORAGE_CONSTANT : storage,
                                   .detail = program_string(metadata->program, detail->str)});
}

void llvm_read_globals(Metadata *metadata, Instances *instances, LLVMModuleRef module) {
    g_autoptr(GPtrArray) units = metadata_named(module, "llvm.dbg.cu");
    for (guint unit = 0; unit < units->len; unit++)
        instances_scope(instances, units->pdata[unit], NULL);
    for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at)) {
        g_autoptr(GPtrArray) attached = metadata_attached(at);
        for (guint i = 0; i < attached->len; i++)
            read_global(metadata, instances, attached->pdata[i], at);
    }
    for (guint unit = 0; unit < units->len; unit++) {
        LLVMMetadataRef globals = bridge_debug_node(units->pdata[unit]).elements;
        for (size_t i = 0; i < bridge_operand_count(globals); i++)
            read_global(metadata, instances, bridge_operand(globals, i), NULL);
    }
}
