// The types that variables and functions have. Those that nothing has are not read.
#include "formats/dwarf/reader.h"
#include "formats/symbols.h"

enum { BITS_PER_BYTE = 8, MAX_VARIANT_DEPTH = 2 };

typedef struct TypeReader {
    DwarfReader *reader;
    GArray *unread; // of Die: a chain of types can be longer than the stack is deep
} TypeReader;

static const struct {
    uint32_t tag;
    TypeKind kind;
    const char *name; // in place of the entry's own
    const char *keyword;
} kinds[] = {
    {DW_TAG_base_type, TYPE_BASIC, NULL, NULL},
    {DW_TAG_pointer_type, TYPE_POINTER, "", NULL},
    {DW_TAG_reference_type, TYPE_POINTER, "&", NULL},
    {DW_TAG_rvalue_reference_type, TYPE_POINTER, "&&", NULL},
    {DW_TAG_array_type, TYPE_ARRAY, NULL, NULL},
    {DW_TAG_structure_type, TYPE_COMPOSITE, NULL, "struct"},
    {DW_TAG_class_type, TYPE_COMPOSITE, NULL, "class"},
    {DW_TAG_union_type, TYPE_COMPOSITE, NULL, "union"},
    {DW_TAG_enumeration_type, TYPE_ENUM, NULL, NULL},
    {DW_TAG_typedef, TYPE_ALIAS, NULL, NULL},
    {DW_TAG_template_alias, TYPE_ALIAS, NULL, NULL},
    {DW_TAG_const_type, TYPE_QUALIFIED, "const", NULL},
    {DW_TAG_volatile_type, TYPE_QUALIFIED, "volatile", NULL},
    {DW_TAG_restrict_type, TYPE_QUALIFIED, "restrict", NULL},
    {DW_TAG_atomic_type, TYPE_QUALIFIED, "_Atomic", NULL},
    {DW_TAG_subroutine_type, TYPE_OTHER, "function", NULL},
};

static Type *new_type(Program *program, Die die) {
    const uint32_t tag = bridge_die_tag(die);
    const char *name = die_name(die) ? symbol_source_name(program, die_name(die)) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (kinds[i].tag != tag)
            continue;
        Type *type =
            program_add_type(program, die_has(die, DW_AT_GNU_vector) ? TYPE_VECTOR : kinds[i].kind,
                             kinds[i].name ? kinds[i].name : name);
        type->keyword = kinds[i].keyword;
        return type;
    }
    return program_add_type(program, TYPE_OTHER, name ? name : dwarf_name(DWARF_TAGS, tag));
}

static const Type *type_of(const TypeReader *types, Die owner) {
    const Die die = die_inherited(owner, DW_AT_type).die;
    Type *type = g_hash_table_lookup(types->reader->types, die.entry);
    if (die.entry && !type) {
        type = new_type(types->reader->program, die);
        g_hash_table_insert(types->reader->types, (void *)die.entry, type);
        g_array_append_val(types->unread, die);
    }
    return type;
}

static int64_t bytes_as_bits(int64_t bytes) {
    return bytes >= 0 && bytes <= INT64_MAX / BITS_PER_BYTE / 4 ? bytes * BITS_PER_BYTE : UNKNOWN;
}

static void on_member_place(void *data, G_GNUC_UNUSED const DwarfRange *range,
                            const DwarfOperation *operations, size_t count) {
    *(int64_t *)data = count == 1 && operations[0].code == DW_OP_plus_uconst
                           ? (int64_t)operations[0].operands[0]
                           : UNKNOWN;
}

static int64_t member_offset(const DwarfReader *reader, Die die) {
    if (die_has(die, DW_AT_data_bit_offset))
        return die_number(die, DW_AT_data_bit_offset, UNKNOWN);
    int64_t bytes = die_number(die, DW_AT_data_member_location, 0);
    if (bridge_die_value(die, DW_AT_data_member_location).block)
        bridge_die_expressions(reader->dwarf, die, DW_AT_data_member_location, on_member_place,
                               &bytes);
    if (bytes_as_bits(bytes) == UNKNOWN || !die_has(die, DW_AT_bit_offset))
        return bytes_as_bits(bytes);
    // The old form counts from the most significant bit of the unit of storage.
    return bytes_as_bits(bytes) + bytes_as_bits(die_number(die, DW_AT_byte_size, 0)) -
           (int32_t)die_number(die, DW_AT_bit_offset, 0) -
           (int32_t)die_number(die, DW_AT_bit_size, 0);
}

static void read_members(const TypeReader *types, Die die, Type *type, int depth) {
    DwarfReader *reader = types->reader;
    FOR_EACH_CHILD(child, die) {
        const uint32_t tag = bridge_die_tag(child);
        const bool is_field = (tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
                              !die_has(child, DW_AT_declaration);
        if ((tag == DW_TAG_variant_part || tag == DW_TAG_variant) && depth < MAX_VARIANT_DEPTH)
            read_members(types, child, type, depth + 1);
        if (!is_field && tag != DW_TAG_enumerator)
            continue;
        const Member member = {
            program_string(reader->program, die_name(child) ? die_name(child) : ""),
            type_of(types, child),
            is_field ? member_offset(reader, child) : die_number(child, DW_AT_const_value, UNKNOWN),
            die_number(child, DW_AT_bit_size, UNKNOWN),
        };
        g_array_append_val(type->members, member);
        dwarf_note_attributes(reader, child);
    }
}

static int64_t count_of(Die range) {
    if (!bridge_die_value(range, DW_AT_upper_bound).is_number)
        return die_number(range, DW_AT_count, UNKNOWN);
    return (int64_t)(bridge_die_value(range, DW_AT_upper_bound).number + 1 -
                     (uint64_t)die_number(range, DW_AT_lower_bound, 0));
}

// An array of several dimensions becomes an array of arrays.
static void read_dimensions(Program *program, Die die, Type *type) {
    const Type *element = type->base;
    Type *inner = NULL;
    FOR_EACH_CHILD(range, die) {
        Type *next = inner ? program_add_type(program, type->kind, NULL) : type;
        if (inner)
            inner->base = next;
        inner = next;
        inner->base = element;
        inner->count = count_of(range);
    }
}

static void read_type(const TypeReader *types, Die die) {
    Type *type = g_hash_table_lookup(types->reader->types, die.entry);
    const int64_t encoding = die_number(die, DW_AT_encoding, UNKNOWN);
    type->encoding = encoding == UNKNOWN ? NULL : dwarf_name(DWARF_ENCODINGS, (uint64_t)encoding);
    type->bits =
        die_number(die, DW_AT_bit_size, bytes_as_bits(die_number(die, DW_AT_byte_size, UNKNOWN)));
    type->base = type_of(types, die);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR)
        read_dimensions(types->reader->program, die, type);
    else
        read_members(types, die, type, 0);
    dwarf_note_attributes(types->reader, die);
}

const Type *dwarf_type_of(DwarfReader *reader, Die die) {
    g_autoptr(GArray) unread = g_array_new(FALSE, FALSE, sizeof(Die));
    const TypeReader types = {reader, unread};
    const Type *type = type_of(&types, die);
    for (guint i = 0; i < unread->len; i++)
        read_type(&types, g_array_index(unread, Die, i));
    return type;
}
