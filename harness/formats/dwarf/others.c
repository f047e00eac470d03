// What the DWARF says that the model has no place for, a line for each entry.
#include "formats/dwarf/reader.h"
#include "formats/symbols.h"

// Those that the model holds, then those that are paths, versions or offsets of other tables.
static const uint32_t passed_attributes[] = {
    DW_AT_name,
    DW_AT_type,
    DW_AT_decl_file,
    DW_AT_decl_line,
    DW_AT_decl_column,
    DW_AT_call_file,
    DW_AT_call_line,
    DW_AT_call_column,
    DW_AT_low_pc,
    DW_AT_high_pc,
    DW_AT_ranges,
    DW_AT_location,
    DW_AT_const_value,
    DW_AT_abstract_origin,
    DW_AT_specification,
    DW_AT_artificial,
    DW_AT_byte_size,
    DW_AT_bit_size,
    DW_AT_bit_offset,
    DW_AT_data_bit_offset,
    DW_AT_data_member_location,
    DW_AT_encoding,
    DW_AT_GNU_vector,
    DW_AT_language,
    DW_AT_comp_dir,
    DW_AT_linkage_name,
    DW_AT_MIPS_linkage_name,
    DW_AT_producer,
    DW_AT_APPLE_flags,
    DW_AT_LLVM_sysroot,
    DW_AT_dwo_name,
    DW_AT_GNU_dwo_name,
    DW_AT_GNU_dwo_id,
    DW_AT_sibling,
    DW_AT_entry_pc,
    DW_AT_stmt_list,
    DW_AT_str_offsets_base,
    DW_AT_addr_base,
    DW_AT_rnglists_base,
    DW_AT_loclists_base,
    DW_AT_GNU_addr_base,
    DW_AT_GNU_ranges_base,
    DW_AT_macros,
    DW_AT_macro_info,
    DW_AT_GNU_macros,
    DW_AT_GNU_discriminator,
    DW_AT_GNU_locviews,
    DW_AT_GNU_entry_view,
};

static bool is_passed(Die die, uint32_t attribute) {
    for (size_t i = 0; i < G_N_ELEMENTS(passed_attributes); i++)
        if (passed_attributes[i] == attribute)
            return true;
    const uint32_t tag = bridge_die_tag(die);
    return attribute == DW_AT_address_class &&
           (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter);
}

typedef struct Printer {
    const DwarfReader *reader;
    GString *out;
} Printer;

static void on_expression(void *data, G_GNUC_UNUSED const DwarfRange *range,
                          const DwarfOperation *operations, size_t count) {
    const Printer *printer = data;
    Storage storage = STORAGE_COMPUTED;
    expression_describe(printer->reader, (Expression){operations, count, NULL, NULL}, &storage,
                        g_string_append_c(printer->out, ' '));
}

static void append_attribute(const DwarfReader *reader, Die die, uint32_t attribute, GString *out) {
    const DwarfValue value = bridge_die_value(die, attribute);
    const char *text = value.die.entry ? die_name(value.die) : value.text;
    g_string_append(out, dwarf_name(DWARF_ATTRIBUTES, attribute));
    if (attribute == DW_AT_frame_base) {
        bridge_die_expressions(reader->dwarf, die, attribute, on_expression,
                               &(Printer){reader, out});
    } else if (attribute == DW_AT_calling_convention) {
        g_string_append_printf(out, " %s", dwarf_name(DWARF_CONVENTIONS, value.number));
    } else if (value.block) {
        constant_append(NULL, value.block, value.size, g_string_append_c(out, ' '));
    } else if (text) {
        g_autofree char *escaped = g_strescape(program_string(reader->program, text), NULL);
        g_string_append_printf(out, " %s", escaped);
    } else if (value.is_number && value.number != 1) {
        g_string_append_printf(out, " %" G_GINT64_FORMAT, (int64_t)value.number);
    }
}

static void note(DwarfReader *reader, Die die, bool even_if_bare) {
    g_autoptr(GString) list = g_string_new(NULL);
    const Die owners[] = {die, die_origin(die)};
    for (size_t i = 0; i < G_N_ELEMENTS(owners) && owners[i].entry; i++)
        for (uint32_t j = 0, attribute; (attribute = bridge_die_attribute(owners[i], j)); j++)
            if (!is_passed(die, attribute))
                append_attribute(reader, owners[i], attribute,
                                 g_string_append(list, list->len > 0 ? ", " : ": "));
    if (list->len == 0 && !even_if_bare)
        return;
    const uint32_t tag = bridge_die_tag(die);
    const char *name =
        tag == DW_TAG_compile_unit || tag == DW_TAG_partial_unit ? NULL : die_name(die);
    const char *line = program_printf(
        reader->program, "%s%s%s%s", dwarf_name(DWARF_TAGS, tag), name ? " " : "",
        name ? program_string(reader->program, symbol_source_name(reader->program, name)) : "",
        list->str);
    if (g_hash_table_add(reader->others, (char *)line))
        g_ptr_array_add(reader->program->debug.others, (char *)line);
}

void dwarf_note_attributes(DwarfReader *reader, Die die) {
    note(reader, die, false);
}

// A type is read when something has it. A header's `using` lines would fill the list.
void dwarf_note_entry(DwarfReader *reader, Die die) {
    const uint32_t tag = bridge_die_tag(die);
    const char *name = dwarf_name(DWARF_TAGS, tag);
    if (!g_str_has_suffix(name, "_type") && !g_str_has_prefix(name, "imported_") &&
        tag != DW_TAG_typedef && tag != DW_TAG_template_alias)
        note(reader, die, true);
}
