// A location expression as text.
#include <float.h>

#include "formats/dwarf/reader.h"

enum { MAX_ALIASES = 32, MAX_BYTES_SHOWN = 64 };

static const Type *basic_type(const Type *type) {
    for (int i = 0; type && i < MAX_ALIASES && type->kind != TYPE_BASIC; i++)
        type = type->kind == TYPE_ALIAS || type->kind == TYPE_QUALIFIED || type->kind == TYPE_ENUM
                   ? type->base
                   : NULL;
    return type && type->kind == TYPE_BASIC && type->encoding && type->bits > 0 ? type : NULL;
}

// With the fewest digits that give the same number back.
static void append_real(uint64_t bits, bool is_single, GString *out) {
    const union {
        uint32_t bits;
        float number;
    } single = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double number;
    } wide = {bits};
    const double number = is_single ? single.number : wide.number;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = 6; digits <= DBL_DECIMAL_DIG; digits++) {
        g_autofree char *format = g_strdup_printf("%%.%dg", digits);
        const double back =
            g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, number), NULL);
        if ((is_single ? (float)back : back) == number)
            break;
    }
    g_string_append(out, text);
}

static void append_number(const Type *type, uint64_t number, GString *out) {
    const Type *basic = basic_type(type);
    const int spare = basic && basic->bits < 64 ? 64 - (int)basic->bits : 0;
    const bool is_real = basic && strstr(basic->encoding, "float");
    number = number << spare >> spare;
    if (is_real && g_str_equal(basic->encoding, "float") && basic->bits % 32 == 0 &&
        basic->bits <= 64)
        append_real(number, basic->bits == 32, out);
    else if (basic && g_str_has_prefix(basic->encoding, "signed"))
        g_string_append_printf(out, "%" G_GINT64_FORMAT, (int64_t)(number << spare) >> spare);
    else if (basic && !is_real)
        g_string_append_printf(out, "%" G_GUINT64_FORMAT, number);
    else
        g_string_append_printf(out, "%#" G_GINT64_MODIFIER "x", number);
}

void constant_append(const Type *type, const uint8_t *bytes, size_t size, GString *out) {
    uint64_t number = 0;
    if (size <= sizeof number) {
        memcpy(&number, bytes, size);
        append_number(type, GUINT64_FROM_LE(number), out);
        return;
    }
    g_string_append(out, "bytes ");
    for (size_t i = 0; i < MIN(size, MAX_BYTES_SHOWN); i++)
        g_string_append_printf(out, "%02x", bytes[i]);
    if (size > MAX_BYTES_SHOWN) {
        g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_MD5, bytes, size);
        g_string_append_printf(out, "... (%zu with MD5 %s)", size, sum);
    }
}

static bool is_register(const DwarfOperation *operation) {
    return operation->code == DW_OP_regx ||
           (operation->code >= DW_OP_reg0 && operation->code <= DW_OP_reg31);
}

static bool is_literal(const DwarfOperation *operation, uint64_t *number) {
    const uint8_t code = operation->code;
    const bool is_short = code >= DW_OP_lit0 && code <= DW_OP_lit31;
    *number = is_short ? (uint64_t)(code - DW_OP_lit0) : operation->operands[0];
    return is_short || (code >= DW_OP_const1u && code <= DW_OP_consts);
}

static void append_register(const DwarfReader *reader, const Expression *expression,
                            uint64_t number, uint64_t offset, GString *out) {
    const DwarfInput *input = reader->input;
    const char *name = input->name_register
                           ? input->name_register(input->data, expression->function, number)
                           : NULL;
    if (name)
        g_string_append(out, name);
    else
        g_string_append_printf(out, "register %" G_GUINT64_FORMAT, number);
    if (offset != 0)
        g_string_append_printf(out, "%+" G_GINT64_FORMAT, (int64_t)offset);
}

static void append_address(const DwarfReader *reader, const DwarfOperation *operation,
                           GString *out) {
    const DwarfInput *input = reader->input;
    const uint64_t address = dwarf_address(reader, operation->section, operation->operands[0]);
    const char *name = input->name_address ? input->name_address(input->data, address) : NULL;
    g_string_append(out, name ? name : "an address");
}

// The operands that are left out are offsets in the DWARF, or the length of what follows.
static void append_generic(const DwarfOperation *operation, GString *out) {
    const uint8_t code = operation->code;
    g_string_append(out, code ? dwarf_name(DWARF_OPERATIONS, code) : "(unreadable)");
    const bool skips_first = code == DW_OP_entry_value || code == DW_OP_GNU_entry_value ||
                             code == DW_OP_implicit_pointer || code == DW_OP_call2 ||
                             code == DW_OP_call4 || code == DW_OP_call_ref || code == DW_OP_constx;
    for (uint32_t i = skips_first; i < operation->operand_count; i++)
        g_string_append_printf(out, " %" G_GINT64_FORMAT, (int64_t)operation->operands[i]);
    if (operation->type.entry && die_name(operation->type))
        g_string_append_printf(out, " %s", die_name(operation->type));
    if (operation->block && operation->operand_count > 0)
        constant_append(NULL, operation->block, operation->operands[operation->operand_count - 1],
                        g_string_append_c(out, ' '));
}

// Returns how many operations it took.
static size_t append_operation(const DwarfReader *reader, const Expression *expression,
                               size_t index, GString *out) {
    const DwarfOperation *at = &expression->operations[index];
    uint64_t number = 0;
    if (is_literal(at, &number)) {
        const bool is_space =
            index + 2 < expression->count && at[1].code == DW_OP_swap && at[2].code == DW_OP_xderef;
        g_string_append_printf(out, "%s%" G_GINT64_FORMAT, is_space ? "in space " : "",
                               (int64_t)number);
        return is_space ? 3 : 1;
    }
    if (at->code == DW_OP_regx || at->code == DW_OP_bregx)
        append_register(reader, expression, at->operands[0], at->operands[1], out);
    else if (is_register(at))
        append_register(reader, expression, at->code - DW_OP_reg0, 0, out);
    else if (at->code >= DW_OP_breg0 && at->code <= DW_OP_breg31)
        append_register(reader, expression, at->code - DW_OP_breg0, at->operands[0], out);
    else if (at->code == DW_OP_addr || at->code == DW_OP_addrx || at->code == DW_OP_GNU_addr_index)
        append_address(reader, at, out);
    else
        append_generic(at, out);
    return 1;
}

// `piece` has at least one operation, and none that ends a piece.
static Storage describe_piece(const DwarfReader *reader, Expression piece, GString *out) {
    const DwarfOperation *first = piece.operations;
    const uint8_t last = first[piece.count - 1].code;
    uint64_t number = 0;
    if (piece.count == 2 && last == DW_OP_stack_value && is_literal(first, &number)) {
        append_number(piece.type, number, out);
        return STORAGE_CONSTANT;
    }
    if (piece.count == 1 && last == DW_OP_implicit_value && first->block) {
        constant_append(piece.type, first->block, first->operands[0], out);
        return STORAGE_CONSTANT;
    }
    piece.count -= last == DW_OP_stack_value && piece.count > 1;
    for (size_t i = 0; i < piece.count;)
        i += append_operation(reader, &piece, i, g_string_append(out, i > 0 ? " " : ""));
    if (last == DW_OP_stack_value || last == DW_OP_implicit_pointer || last == 0)
        return STORAGE_COMPUTED;
    return piece.count == 1 && is_register(first) ? STORAGE_REGISTER : STORAGE_MEMORY;
}

static bool ends_piece(const DwarfOperation *operation) {
    return operation->code == DW_OP_piece || operation->code == DW_OP_bit_piece;
}

bool expression_describe(const DwarfReader *reader, Expression expression, Storage *storage,
                         GString *out) {
    bool is_somewhere = false;
    uint64_t bit = 0;
    for (size_t start = 0, end = 0; start < expression.count; start = ++end) {
        while (end < expression.count && !ends_piece(&expression.operations[end]))
            end++;
        const DwarfOperation *mark = end < expression.count ? &expression.operations[end] : NULL;
        const uint64_t first_bit = bit;
        bit += mark ? mark->operands[0] * (mark->code == DW_OP_piece ? 8 : 1) : 0;
        if (end == start)
            continue;
        g_string_append(out, is_somewhere ? ", " : "");
        if (mark)
            g_string_append_printf(out, "bits %" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT ": ",
                                   first_bit, bit - 1);
        const Storage found =
            describe_piece(reader,
                           (Expression){expression.operations + start, end - start,
                                        expression.function, mark ? NULL : expression.type},
                           out);
        if (mark && mark->operands[1] != 0)
            g_string_append_printf(out, " from bit %" G_GUINT64_FORMAT, mark->operands[1]);
        *storage = is_somewhere && found != *storage ? STORAGE_COMPUTED : found;
        is_somewhere = true;
    }
    return is_somewhere;
}
