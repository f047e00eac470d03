// The concrete scopes and variables of a module: one of each for each inlined call.
#include "formats/llvm/metadata.h"

#include <llvm-c/DebugInfo.h>

typedef struct Instance {
    LLVMMetadataRef node;
    LLVMMetadataRef inlined_at;
} Instance;

struct Instances {
    Metadata *metadata;
    GHashTable *scopes;    // by Instance
    GHashTable *variables; // by Instance
    GHashTable *first;     // the first Scope of each node
};

static guint instance_hash(const void *data) {
    const Instance *instance = data;
    return g_direct_hash(instance->node) * 31U + g_direct_hash(instance->inlined_at);
}

static gboolean instance_equal(const void *left, const void *right) {
    return memcmp(left, right, sizeof(Instance)) == 0;
}

Instances *instances_new(Metadata *metadata) {
    Instances *instances = g_new(Instances, 1);
    *instances =
        (Instances){metadata, g_hash_table_new_full(instance_hash, instance_equal, g_free, NULL),
                    g_hash_table_new_full(instance_hash, instance_equal, g_free, NULL),
                    g_hash_table_new(NULL, NULL)};
    return instances;
}

void instances_free(Instances *instances) {
    g_hash_table_unref(instances->scopes);
    g_hash_table_unref(instances->variables);
    g_hash_table_unref(instances->first);
    g_free(instances);
}

static void remember(GHashTable *table, Instance instance, const void *value) {
    g_hash_table_insert(table, g_memdup2(&instance, sizeof instance), (void *)value);
}

static Instance parent_of(Instance instance) {
    const DebugNode node = bridge_debug_node(instance.node);
    const DebugNode call = bridge_debug_node(instance.inlined_at);
    if (node.kind == NODE_BLOCK || node.kind == NODE_BLOCK_FILE)
        return (Instance){node.scope, instance.inlined_at};
    if (node.kind != NODE_SUBPROGRAM)
        return (Instance){0};
    return call.kind == NODE_LOCATION ? (Instance){call.scope, call.inlined_at}
                                      : (Instance){node.scope, NULL};
}

// A signature is the result, then the parameters, then NULL if more may follow. With line tables
// alone it is empty.
static void read_signature(Metadata *metadata, Scope *scope, LLVMMetadataRef signature) {
    const size_t count = bridge_operand_count(signature);
    if (count == 0)
        return;
    scope->result = metadata_type(metadata, bridge_operand(signature, 0));
    scope->parameters = (int64_t)count - 1 - (count > 1 && !bridge_operand(signature, count - 1));
}

static const Scope *add_scope(Metadata *metadata, Instance instance, const Scope *parent) {
    const DebugNode node = bridge_debug_node(instance.node);
    const DebugNode call = bridge_debug_node(instance.inlined_at);
    if (!instance.node || node.kind == NODE_BLOCK_FILE)
        return parent;
    if (node.kind != NODE_BLOCK && node.kind != NODE_SUBPROGRAM)
        return program_add_scope(metadata->program, SCOPE_UNIT, "", NULL);
    Scope *scope = program_add_scope(metadata->program, SCOPE_BLOCK, "", parent);
    scope->start = metadata_position(metadata, &node);
    if (node.kind == NODE_SUBPROGRAM) {
        scope->kind = call.kind == NODE_LOCATION ? SCOPE_INLINED : SCOPE_FUNCTION;
        scope->name = metadata_name(metadata, instance.node);
        scope->call = metadata_position(metadata, &call);
        read_signature(metadata, scope, bridge_debug_node(node.type).elements);
    }
    return scope;
}

// A function lists its variables, so that those with no record left are known too.
static void add_retained(Instances *instances, Instance function) {
    LLVMMetadataRef retained = bridge_debug_node(function.node).elements;
    for (size_t i = 0; i < bridge_operand_count(retained); i++) {
        LLVMMetadataRef variable = bridge_operand(retained, i);
        const DebugNode node = bridge_debug_node(variable);
        if (node.kind == NODE_LOCAL &&
            metadata_subprogram(instances->metadata, node.scope) == function.node)
            instances_variable(instances, variable, function.inlined_at);
    }
}

const Scope *instances_scope(Instances *instances, LLVMMetadataRef scope,
                             LLVMMetadataRef inlined_at) {
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(Instance));
    const Scope *found = NULL;
    for (Instance at = {scope, inlined_at};
         !g_hash_table_lookup_extended(instances->scopes, &at, NULL, (void **)&found);
         at = parent_of(at)) {
        remember(instances->scopes, at, NULL);
        g_array_append_val(chain, at);
    }
    for (guint i = chain->len; i > 0; i--) {
        const Instance at = g_array_index(chain, Instance, i - 1);
        found = add_scope(instances->metadata, at, found);
        remember(instances->scopes, at, found);
        if (!g_hash_table_contains(instances->first, at.node))
            g_hash_table_insert(instances->first, at.node, (Scope *)found);
    }
    for (guint i = chain->len; i > 0; i--)
        add_retained(instances, g_array_index(chain, Instance, i - 1));
    return found;
}

// A function's static variable stands in the function, or in its first inlined call.
static const Scope *scope_of_global(Instances *instances, LLVMMetadataRef scope) {
    const Scope *found = g_hash_table_lookup(instances->first, scope);
    const Program *program = instances->metadata->program;
    if (found)
        return found;
    const Scope *unit = program->scopes->len > 0 ? program->scopes->pdata[0] : NULL;
    return unit && unit->kind == SCOPE_UNIT ? unit : NULL;
}

Variable *instances_variable(Instances *instances, LLVMMetadataRef at, LLVMMetadataRef inlined_at) {
    Metadata *metadata = instances->metadata;
    const DebugNode node = bridge_debug_node(at);
    if (node.kind != NODE_LOCAL && node.kind != NODE_GLOBAL)
        return NULL;
    const Scope *scope = node.kind == NODE_LOCAL
                             ? instances_scope(instances, node.scope, inlined_at)
                             : scope_of_global(instances, node.scope);
    const Instance instance = {at, inlined_at};
    Variable *variable = g_hash_table_lookup(instances->variables, &instance);
    if (variable)
        return variable;
    variable = program_add_variable(metadata->program, metadata_name(metadata, at), scope);
    variable->type = metadata_type(metadata, node.type);
    variable->declared = metadata_position(metadata, &node);
    variable->argument = node.number > 0 ? node.number : UNKNOWN;
    variable->is_global = node.kind == NODE_GLOBAL;
    variable->is_artificial = node.flags & LLVMDIFlagArtificial;
    remember(instances->variables, instance, variable);
    return variable;
}
