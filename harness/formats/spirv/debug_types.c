#include "formats/spirv/debug_types.h"

enum { FIRST = SPIRV_EXT_OPERANDS, DEEPEST_TYPE = 32, POINTER_BITS = 64 };

struct SpirvTypes {
    const SpirvModule *module;
    Program *program;
    Type **types;       // by record index
    GHashTable *packed; // a composite -> a GArray of where each member ends with no padding
};

const Type *spirv_type_at(const SpirvTypes *types, const SpirvRecord *record, uint32_t word) {
    return types->types[spirv_operand(types->module, record, word)->index];
}

// Sizes are constants in both sets. Compilers write 0 for one that they have not worked out.
static int64_t size_at(const SpirvTypes *types, const SpirvRecord *record, uint32_t word) {
    const SpirvRecord *constant = spirv_operand(types->module, record, word);
    const bool known = constant->opcode == SpvOpConstant && spirv_word(constant, 3) != 0;
    return known ? spirv_word(constant, 3) : UNKNOWN;
}

static const char *word_of(const SpirvTypes *types, const SpirvRecord *record, uint32_t word,
                           const char *const *words) {
    const uint32_t number = spirv_debug_number(types->module, record, word);
    return number < g_strv_length((char **)words) ? words[number]
                                                  : program_printf(types->program, "%u", number);
}

static Type *new_type(const SpirvTypes *types, const SpirvRecord *record) {
    static const char *const qualifiers[] = {"const", "volatile", "restrict", "_Atomic", NULL};
    const char *name = spirv_debug_string(types->module, record, FIRST);
    switch (spirv_debug_opcode(record)) {
    case SPIRV_DEBUG(TypeBasic):
        return program_add_type(types->program, TYPE_BASIC, name);
    case SPIRV_DEBUG(TypePointer):
        return program_add_type(types->program, TYPE_POINTER, "");
    case SPIRV_DEBUG(TypeQualifier):
        return program_add_type(types->program, TYPE_QUALIFIED,
                                word_of(types, record, FIRST + 1, qualifiers));
    case SPIRV_DEBUG(TypeArray):
        return program_add_type(types->program, TYPE_ARRAY, "");
    case SPIRV_DEBUG(TypeVector):
    case SPIRV_DEBUG(TypeMatrix):
        return program_add_type(types->program, TYPE_VECTOR, "");
    case SPIRV_DEBUG(Typedef):
        return program_add_type(types->program, TYPE_ALIAS, name);
    case SPIRV_DEBUG(TypeEnum):
        return program_add_type(types->program, TYPE_ENUM, name);
    case SPIRV_DEBUG(TypeComposite):
        return program_add_type(types->program, TYPE_COMPOSITE, name);
    case SPIRV_DEBUG(TypePtrToMember):
        return program_add_type(types->program, TYPE_OTHER, "pointer to member");
    case SPIRV_DEBUG(TypeTemplate):
        return types->types[spirv_operand(types->module, record, FIRST)->index];
    default:
        break;
    }
    // Later versions of the set go on with types: cooperative vectors and matrices.
    if (spirv_debug_opcode(record) <= SPIRV_DEBUG(TypeMatrix))
        return NULL;
    return program_add_type(types->program, TYPE_OTHER,
                            program_printf(types->program, "type %d", spirv_debug_opcode(record)));
}

// One record has all the dimensions, the outermost first.
static void fill_array(const SpirvTypes *types, const SpirvRecord *record, Type *type) {
    for (uint32_t word = FIRST + 1; word + 1 < record->count; word++) {
        Type *inner = program_add_type(types->program, TYPE_ARRAY, "");
        type->count = size_at(types, record, word);
        type->base = inner;
        type = inner;
    }
    type->count = size_at(types, record, MAX(record->count - 1, FIRST + 1U));
    type->base = spirv_type_at(types, record, FIRST);
}

static void add_member(const SpirvTypes *types, const SpirvRecord *record, Type *composite) {
    const bool is_base = spirv_debug_opcode(record) == SPIRV_DEBUG(TypeInheritance);
    if (!is_base && spirv_debug_opcode(record) != SPIRV_DEBUG(TypeMember))
        return;
    // In OpenCL's set each also names its composite.
    const uint32_t shift = record->role == SPIRV_DEBUG_OPENCL;
    const uint32_t offset_word = FIRST + shift + (is_base ? 1 : 5);
    Member member = {
        .name = program_string(types->program, spirv_debug_string(types->module, record, FIRST)),
        .type = spirv_type_at(types, record, FIRST + (is_base ? shift : 1)),
        .offset_bits = size_at(types, record, offset_word),
        .bits = size_at(types, record, offset_word + 1),
    };
    if (member.offset_bits == UNKNOWN && member.bits != UNKNOWN)
        member.offset_bits = 0;
    g_array_append_val(composite->members, member);
}

static void fill_enum(const SpirvTypes *types, const SpirvRecord *record, Type *type) {
    type->base = spirv_type_at(types, record, FIRST + 1);
    type->bits = size_at(types, record, FIRST + 6);
    for (uint32_t word = FIRST + 8; word + 1 < record->count; word += 2) {
        const char *name = spirv_debug_string(types->module, record, word + 1);
        const Member member = {program_string(types->program, name), NULL,
                               spirv_word(spirv_operand(types->module, record, word), 3), UNKNOWN};
        g_array_append_val(type->members, member);
    }
}

static void fill(const SpirvTypes *types, const SpirvRecord *record, Type *type) {
    static const char *const encodings[] = {"unspecified", "address",       "boolean",
                                            "float",       "signed",        "signed_char",
                                            "unsigned",    "unsigned_char", NULL};
    if (type->kind == TYPE_BASIC) {
        type->bits = size_at(types, record, FIRST + 1);
        type->encoding = word_of(types, record, FIRST + 2, encodings);
    } else if (type->kind == TYPE_ARRAY) {
        fill_array(types, record, type);
    } else if (type->kind == TYPE_ENUM) {
        fill_enum(types, record, type);
    } else if (type->kind == TYPE_COMPOSITE) {
        static const char *const keywords[] = {"class", "struct", "union", NULL};
        type->keyword = word_of(types, record, FIRST + 1, keywords);
        type->bits = size_at(types, record, FIRST + 7);
        for (uint32_t word = FIRST + 9; word < record->count; word++)
            add_member(types, spirv_operand(types->module, record, word), type);
    } else if (type->kind != TYPE_OTHER) {
        type->base = spirv_type_at(types, record, FIRST + (type->kind == TYPE_ALIAS));
        if (type->kind == TYPE_VECTOR)
            type->count = spirv_debug_number(types->module, record, FIRST + 1);
    }
}

SpirvTypes *spirv_types_new(const SpirvModule *module, Program *program) {
    SpirvTypes *types = g_new(SpirvTypes, 1);
    *types = (SpirvTypes){module, program, g_new0(Type *, module->count + 1),
                          g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    for (uint32_t i = 0; i < module->count && !module->records[i].function; i++)
        types->types[i] = new_type(types, &module->records[i]);
    for (uint32_t i = 0; i < module->count && !module->records[i].function; i++)
        if (types->types[i] && spirv_debug_opcode(&module->records[i]) != SPIRV_DEBUG(TypeTemplate))
            fill(types, &module->records[i], types->types[i]);
    return types;
}

void spirv_types_free(SpirvTypes *types) {
    g_hash_table_unref(types->packed);
    g_free(types->types);
    g_free(types);
}

static uint32_t packed_bits(SpirvTypes *types, const Type *type, uint32_t depth);

// It starts with 0. A composite that is in itself finds the members so far.
static const GArray *member_ends(SpirvTypes *types, const Type *type, uint32_t depth) {
    GArray *ends = g_hash_table_lookup(types->packed, type);
    if (ends)
        return ends;
    ends = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), 1);
    g_hash_table_insert(types->packed, (Type *)type, ends);
    for (guint i = 0; i < type->members->len; i++) {
        const uint32_t bits =
            packed_bits(types, g_array_index(type->members, Member, i).type, depth + 1);
        const uint32_t end = g_array_index(ends, uint32_t, i) + bits;
        g_array_append_val(ends, end);
    }
    return ends;
}

static uint32_t packed_bits(SpirvTypes *types, const Type *type, uint32_t depth) {
    if (!type || depth > DEEPEST_TYPE || type->kind == TYPE_POINTER)
        return POINTER_BITS;
    if (type->kind == TYPE_COMPOSITE && type->members->len > 0) {
        const GArray *ends = member_ends(types, type, depth);
        return g_array_index(ends, uint32_t, ends->len - 1);
    }
    if (type->bits != UNKNOWN)
        return (uint32_t)type->bits;
    return packed_bits(types, type->base, depth + 1) * (uint32_t)MAX(type->count, 1);
}

uint32_t spirv_type_enter(SpirvTypes *types, const Type **type, uint32_t index,
                          uint32_t *offset_bits) {
    const Type *outer = *type;
    for (uint32_t depth = 0; depth < DEEPEST_TYPE && outer &&
                             (outer->kind == TYPE_ALIAS || outer->kind == TYPE_QUALIFIED);
         depth++)
        outer = outer->base;
    if (outer && outer->kind == TYPE_COMPOSITE && index < outer->members->len) {
        *type = g_array_index(outer->members, Member, index).type;
        *offset_bits += g_array_index(member_ends(types, outer, 0), uint32_t, index);
        return packed_bits(types, *type, 0);
    }
    if (!outer || (outer->kind != TYPE_ARRAY && outer->kind != TYPE_VECTOR))
        return 0;
    *type = outer->base;
    const uint32_t bits = packed_bits(types, *type, 0);
    *offset_bits += bits * index;
    return bits;
}
