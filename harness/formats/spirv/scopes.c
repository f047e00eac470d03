#include "formats/spirv/scopes.h"

enum {
    FIRST = SPIRV_EXT_OPERANDS,
    // Functions and variables start alike.
    NAME = FIRST,
    TYPE,
    SOURCE,
    PARENT = SOURCE + 3,
    MOST_COPIES = 1 << 22,
};

// The scopes and variables of a function or of one inlined call, by their `place`.
typedef struct Copy {
    uint64_t key; // the indices of the function and of the DebugInlinedAt
    void *parts[];
} Copy;

// What is known of one record.
typedef struct Node {
    const SpirvRecord *function; // the DebugFunction that it is, or is in
    uint32_t place;              // among that one's parts
    void *single;                // the Scope or Variable of one that is in no function
    GPtrArray *parts;            // of a function: its own record, then those in it
    const Copy *latest;          // of a function: the copy that was last entered
    uint32_t copy_count;
    bool is_used; // of a DebugInlinedAt, whose `single` is the scope of the call
} Node;

struct SpirvScopes {
    const SpirvModule *module;
    const SpirvDebugReader *debug;
    const SpirvTypes *types;
    Program *program;
    Node *nodes; // by record index
    uint32_t global_count;
    GHashTable *copies;
};

static Node *node_at(const SpirvScopes *scopes, const SpirvRecord *record, uint32_t word) {
    return &scopes->nodes[spirv_operand(scopes->module, record, word)->index];
}

static bool is_variable(const SpirvRecord *record) {
    return spirv_debug_opcode(record) == SPIRV_DEBUG(LocalVariable) ||
           spirv_debug_opcode(record) == SPIRV_DEBUG(GlobalVariable);
}

// 0 for a record that is in no scope.
static uint32_t parent_word(const SpirvRecord *record) {
    switch (spirv_debug_opcode(record)) {
    case SPIRV_DEBUG(LexicalBlock):
        return FIRST + 3;
    case SPIRV_DEBUG(LexicalBlockDiscriminator):
        return FIRST + 2;
    default:
        return is_variable(record) ? PARENT : 0;
    }
}

// A member function's parent is its class, which stands for the unit here.
static const Scope *outer_scope(const SpirvScopes *scopes, const SpirvRecord *record,
                                uint32_t word) {
    const SpirvRecord *parent = spirv_operand(scopes->module, record, word);
    const bool is_scope =
        !is_variable(parent) && spirv_debug_opcode(parent) != SPIRV_DEBUG(InlinedAt);
    return is_scope ? scopes->nodes[parent->index].single : NULL;
}

static Position position_at(const SpirvScopes *scopes, const SpirvRecord *record, uint32_t word) {
    const SpirvModule *module = scopes->module;
    return (Position){spirv_debug_reader_file(scopes->debug, spirv_operand(module, record, word)),
                      spirv_debug_number(module, record, word + 1),
                      spirv_debug_number(module, record, word + 2)};
}

static Variable *add_variable(const SpirvScopes *scopes, const SpirvRecord *record,
                              const Scope *scope) {
    const bool is_local = spirv_debug_opcode(record) == SPIRV_DEBUG(LocalVariable);
    const uint32_t flags = spirv_debug_number(scopes->module, record, PARENT + (is_local ? 1 : 3));
    Variable *variable = program_add_variable(
        scopes->program, spirv_debug_string(scopes->module, record, NAME), scope);
    variable->type = spirv_type_at(scopes->types, record, TYPE);
    variable->declared = position_at(scopes, record, SOURCE);
    if (is_local && record->count > PARENT + 2)
        variable->argument = spirv_debug_number(scopes->module, record, PARENT + 2);
    variable->is_global = !is_local || (!scope_function(scope) &&
                                        flags & NonSemanticShaderDebugInfo100FlagIsDefinition);
    variable->is_artificial = spirv_debug_is_artificial(variable->name, flags);
    return variable;
}

// A block, or a variable.
static void *add_part(const SpirvScopes *scopes, const SpirvRecord *record, const Scope *parent) {
    if (is_variable(record))
        return add_variable(scopes, record, parent);
    if (spirv_debug_opcode(record) == SPIRV_DEBUG(LexicalBlockDiscriminator))
        return (Scope *)parent;
    const bool is_namespace = record->count > FIRST + 4 && !scope_function(parent);
    Scope *block =
        program_add_scope(scopes->program, is_namespace ? SCOPE_UNIT : SCOPE_BLOCK, "", parent);
    block->start = position_at(scopes, record, FIRST);
    return block;
}

static Scope *add_function(const SpirvScopes *scopes, const SpirvRecord *function,
                           const SpirvRecord *call) {
    const SpirvModule *module = scopes->module;
    g_autofree char *name = spirv_source_name(spirv_debug_string(module, function, NAME));
    Scope *scope = program_add_scope(scopes->program, call ? SCOPE_INLINED : SCOPE_FUNCTION, name,
                                     call ? scopes->nodes[call->index].single
                                          : outer_scope(scopes, function, PARENT));
    scope->start = position_at(scopes, function, SOURCE);
    if (call)
        scope->call = (Position){
            spirv_debug_reader_file(scopes->debug, spirv_operand(module, call, FIRST + 1)),
            spirv_debug_number(module, call, FIRST), 0};
    const SpirvRecord *type = spirv_operand(module, function, TYPE);
    if (spirv_debug_opcode(type) == SPIRV_DEBUG(TypeFunction) && type->count >= FIRST + 2) {
        scope->parameters = type->count - (FIRST + 2);
        scope->result = spirv_type_at(scopes->types, type, FIRST + 1);
    }
    return scope;
}

// NULL once the module has had its share of memory.
static const Copy *copy_of(SpirvScopes *scopes, const SpirvRecord *function,
                           const SpirvRecord *call) {
    // A kernel's body that is inlined in the entry point round it is still the kernel.
    if (call && (spirv_debug_opcode(call) != SPIRV_DEBUG(InlinedAt) ||
                 spirv_is_wrapped(spirv_debug_string(scopes->module, function, NAME))))
        call = NULL;
    Node *node = &scopes->nodes[function->index];
    const uint64_t key = (uint64_t)function->index << 32 | (call ? call->index : 0);
    const Copy *found = g_hash_table_lookup(scopes->copies, &key);
    if (found)
        return node->latest = found;
    if (scopes->program->scopes->len + scopes->program->variables->len > MOST_COPIES) {
        scopes->program->unvalidated = "it has over 4 million scopes and variables";
        return NULL;
    }
    Copy *copy = g_malloc(sizeof(Copy) + node->parts->len * sizeof(void *));
    copy->key = key;
    copy->parts[0] = add_function(scopes, function, call);
    for (guint i = 1; i < node->parts->len; i++) {
        const SpirvRecord *part = node->parts->pdata[i];
        copy->parts[i] =
            add_part(scopes, part, copy->parts[node_at(scopes, part, parent_word(part))->place]);
    }
    g_hash_table_add(scopes->copies, copy);
    node->copy_count++;
    return node->latest = copy;
}

// A DebugScope and a DebugInlinedAt each have a scope at `word`, and then where that was inlined.
static Scope *scope_at(SpirvScopes *scopes, const SpirvRecord *record, uint32_t word) {
    const Node *node = node_at(scopes, record, word);
    if (!node->function || is_variable(spirv_operand(scopes->module, record, word)))
        return (Scope *)outer_scope(scopes, record, word);
    const Copy *copy =
        copy_of(scopes, node->function, spirv_operand(scopes->module, record, word + 1));
    return copy ? copy->parts[node->place] : NULL;
}

static void sort_record(const SpirvScopes *scopes, const SpirvRecord *record) {
    Node *node = &scopes->nodes[record->index];
    const int opcode = spirv_debug_opcode(record);
    const uint32_t word = parent_word(record);
    if (opcode == SPIRV_DEBUG(CompilationUnit)) {
        node->single = program_add_scope(scopes->program, SCOPE_UNIT, "", NULL);
    } else if (opcode == SPIRV_DEBUG(TypeComposite)) {
        node->single = (Scope *)outer_scope(scopes, record, PARENT);
    } else if (opcode == SPIRV_DEBUG(Function)) {
        node->function = record;
        node->parts = g_ptr_array_new();
    } else if (word != 0) {
        // A function's static variable is one, however often the function is inlined.
        if (opcode != SPIRV_DEBUG(GlobalVariable) &&
            !is_variable(spirv_operand(scopes->module, record, word)))
            node->function = node_at(scopes, record, word)->function;
        if (!node->function)
            node->single = add_part(scopes, record, outer_scope(scopes, record, word));
    }
    if (node->function) {
        GPtrArray *parts = scopes->nodes[node->function->index].parts;
        node->place = parts->len;
        g_ptr_array_add(parts, (SpirvRecord *)record);
    }
}

// An optimiser leaves calls behind that no instruction is in. A call's record follows its caller's.
static void find_calls(SpirvScopes *scopes) {
    for (uint32_t i = scopes->module->count; i-- > 0;) {
        const SpirvRecord *record = &scopes->module->records[i];
        if (spirv_debug_opcode(record) == SPIRV_DEBUG(Scope))
            node_at(scopes, record, FIRST + 1)->is_used = true;
        else if (spirv_debug_opcode(record) == SPIRV_DEBUG(InlinedAt) && scopes->nodes[i].is_used)
            node_at(scopes, record, FIRST + 2)->is_used = true;
    }
    for (uint32_t i = 0; i < scopes->global_count; i++) {
        const SpirvRecord *record = &scopes->module->records[i];
        if (scopes->nodes[i].is_used && spirv_debug_opcode(record) == SPIRV_DEBUG(InlinedAt))
            scopes->nodes[i].single = scope_at(scopes, record, FIRST + 1);
    }
}

SpirvScopes *spirv_scopes_new(const SpirvModule *module, const SpirvDebugReader *debug,
                              const SpirvTypes *types, Program *program) {
    SpirvScopes *scopes = g_new(SpirvScopes, 1);
    *scopes =
        (SpirvScopes){module,
                      debug,
                      types,
                      program,
                      g_new0(Node, module->count + 1),
                      .copies = g_hash_table_new_full(spirv_hash_key, g_int64_equal, g_free, NULL)};
    while (scopes->global_count < module->count && !module->records[scopes->global_count].function)
        sort_record(scopes, &module->records[scopes->global_count++]);
    find_calls(scopes);
    for (uint32_t i = scopes->global_count; i < module->count; i++)
        if (spirv_debug_opcode(&module->records[i]) == SPIRV_DEBUG(Scope))
            spirv_scopes_enter(scopes, &module->records[i]);
    return scopes;
}

void spirv_scopes_free(SpirvScopes *scopes) {
    for (uint32_t i = 0; i < scopes->global_count; i++)
        g_clear_pointer(&scopes->nodes[i].parts, g_ptr_array_unref);
    g_hash_table_unref(scopes->copies);
    g_free(scopes->nodes);
    g_free(scopes);
}

const Scope *spirv_scopes_enter(SpirvScopes *scopes, const SpirvRecord *debug_scope) {
    return scope_at(scopes, debug_scope, FIRST);
}

Variable *spirv_scopes_variable(SpirvScopes *scopes, const SpirvRecord *described,
                                const SpirvRecord *debug_scope) {
    const Node *node = &scopes->nodes[described->index];
    if (!is_variable(described) || !node->function)
        return is_variable(described) ? node->single : NULL;
    const Scope *around = debug_scope ? scope_function(scope_at(scopes, debug_scope, FIRST)) : NULL;
    const Copy *copy = scopes->nodes[node->function->index].latest;
    if (!copy)
        copy = copy_of(scopes, node->function, NULL);
    if (!copy)
        return NULL;
    Variable *variable = copy->parts[node->place];
    if (around == copy->parts[0])
        return variable;
    if (!variable->stray_function)
        variable->stray_function = around ? around->name : "";
    return scopes->nodes[node->function->index].copy_count == 1 ? variable : NULL;
}
