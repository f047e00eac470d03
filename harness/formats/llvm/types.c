// The types in a module's debug metadata.
#include "formats/llvm/metadata.h"

#include <llvm-c/DebugInfo.h>

static const struct {
    const char *tag;
    TypeKind kind;
    const char *name; // in place of its own, or NULL
    const char *keyword;
} kinds[] = {
    {"DW_TAG_base_type", TYPE_BASIC, NULL, NULL},
    {"DW_TAG_pointer_type", TYPE_POINTER, "", NULL},
    {"DW_TAG_reference_type", TYPE_POINTER, "&", NULL},
    {"DW_TAG_rvalue_reference_type", TYPE_POINTER, "&&", NULL},
    {"DW_TAG_array_type", TYPE_ARRAY, NULL, NULL},
    {"DW_TAG_structure_type", TYPE_COMPOSITE, NULL, "struct"},
    {"DW_TAG_class_type", TYPE_COMPOSITE, NULL, "class"},
    {"DW_TAG_union_type", TYPE_COMPOSITE, NULL, "union"},
    {"DW_TAG_variant_part", TYPE_COMPOSITE, NULL, NULL},
    {"DW_TAG_enumeration_type", TYPE_ENUM, NULL, NULL},
    {"DW_TAG_typedef", TYPE_ALIAS, NULL, NULL},
    {"DW_TAG_const_type", TYPE_QUALIFIED, "const", NULL},
    {"DW_TAG_volatile_type", TYPE_QUALIFIED, "volatile", NULL},
    {"DW_TAG_restrict_type", TYPE_QUALIFIED, "restrict", NULL},
    {"DW_TAG_atomic_type", TYPE_QUALIFIED, "_Atomic", NULL},
    {"DW_TAG_subroutine_type", TYPE_OTHER, "function", NULL},
};

// What a new type refers to is left for later, on `pending`: a list can be of any length.
static const Type *find_type(Metadata *metadata, LLVMMetadataRef at, GPtrArray *pending) {
    Type *type = g_hash_table_lookup(metadata->types, at);
    if (type)
        return type;
    const DebugNode node = bridge_debug_node(at);
    if (node.kind != NODE_TYPE)
        return NULL;
    TypeKind kind = TYPE_OTHER;
    const char *keyword = NULL;
    const char *name = node.name ? NULL : node.tag_name;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_strcmp0(node.tag_name, kinds[i].tag) == 0) {
            kind = kinds[i].kind;
            name = kinds[i].name;
            keyword = kinds[i].keyword;
        }
    }
    type = program_add_type(metadata->program, node.flags & LLVMDIFlagVector ? TYPE_VECTOR : kind,
                            name ? name : metadata_name(metadata, at));
    type->keyword = keyword;
    type->encoding = node.encoding ? node.encoding + strlen("DW_ATE_") : NULL;
    type->bits = node.bits > 0 ? node.bits : UNKNOWN;
    g_hash_table_insert(metadata->types, at, type);
    g_ptr_array_add(pending, at);
    return type;
}

static void add_member(Metadata *metadata, Type *type, LLVMMetadataRef at, GPtrArray *pending) {
    const DebugNode node = bridge_debug_node(at);
    const bool is_variant = g_strcmp0(node.tag_name, "DW_TAG_variant_part") == 0;
    if (node.kind != NODE_ENUMERATOR &&
        (node.kind != NODE_TYPE || node.flags & LLVMDIFlagStaticMember ||
         g_strcmp0(node.tag_name, "DW_TAG_friend") == 0))
        return;
    const Member member = {metadata_name(metadata, at),
                           find_type(metadata, is_variant ? at : node.type, pending), node.number,
                           node.bits > 0 ? node.bits : UNKNOWN};
    g_array_append_val(type->members, member);
}

static void fill_type(Metadata *metadata, LLVMMetadataRef at, GPtrArray *pending) {
    Type *type = g_hash_table_lookup(metadata->types, at);
    const DebugNode node = bridge_debug_node(at);
    type->base = find_type(metadata, node.type, pending);
    for (size_t i = 0; i < bridge_operand_count(node.elements); i++) {
        LLVMMetadataRef element = bridge_operand(node.elements, i);
        if (type->kind == TYPE_COMPOSITE || type->kind == TYPE_ENUM)
            add_member(metadata, type, element, pending);
        const DebugNode range = bridge_debug_node(element);
        if (range.kind != NODE_SUBRANGE)
            continue;
        if (i > 0) {
            Type *inner = program_add_type(metadata->program, type->kind, "");
            inner->base = type->base;
            type->base = inner;
            type = inner;
        }
        type->count = range.number >= 0 ? range.number : UNKNOWN;
    }
}

const Type *metadata_type(Metadata *metadata, LLVMMetadataRef node) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    const Type *type = find_type(metadata, node, pending);
    for (guint i = 0; i < pending->len; i++)
        fill_type(metadata, pending->pdata[i], pending);
    return type;
}
