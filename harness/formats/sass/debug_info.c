// A cubin's DWARF. LLVM does not know its relocations, so they are applied here.
#include "formats/sass/reader.h"

enum { ADDRESS_64 = 2, GENERIC_ADDRESS_64 = 4 };

static GBytes *relocated(const Object *object, const Section *section) {
    uint8_t *data = g_memdup2(section->data, section->header.sh_size);
    const Location end = section_end(section);
    for (const Relocation *one = object_relocation_in(object, section->start, end); one;
         one = object_next_relocation(object, one, end)) {
        const ElfSymbol *symbol = &one->symbol;
        const bool is_wide = one->type == ADDRESS_64 || one->type == GENERIC_ADDRESS_64;
        const size_t size = MIN(is_wide ? sizeof(uint64_t) : sizeof(uint32_t), end - one->location);
        uint8_t *field = data + (one->location - section->start);
        uint64_t value = (uint64_t)one->addend;
        if (!one->has_addend)
            memcpy(&value, field, size);
        value += symbol->section && !section_is_debug(symbol->section) ? symbol->location
                                                                       : symbol->raw.st_value;
        memcpy(field, &value, size);
    }
    return g_bytes_new_take(data, section->header.sh_size);
}

// The DWARF has the name of the PTX's register, as the bytes of a number.
static const char *name_register(void *data, G_GNUC_UNUSED const Function *function,
                                 uint64_t number) {
    const ElfReader *reader = data;
    const uint64_t swapped = GUINT64_TO_BE(number);
    const char *name = memchr(&swapped, '%', sizeof swapped);
    if (!name)
        return NULL;
    g_autofree char *text = g_strndup(name, (size_t)((const char *)(&swapped + 1) - name));
    g_autofree char *escaped = g_strescape(text, NULL);
    return program_printf(reader->program, "PTX %s", escaped);
}

static bool has_chain(const Program *program) {
    for (Cursor at = {.program = program}; cursor_next(&at);)
        if (at.instruction->frame && at.instruction->frame->caller)
            return true;
    return false;
}

void sass_read_debug_info(ElfReader *reader, const Artifact *artifact) {
    Program *program = reader->program;
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(DwarfSection));
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    program->has_inline_chains = program->marks_statements = true;
    for (guint i = 0; i < reader->object->sections->len; i++) {
        const Section *section = object_section(reader->object, i);
        if (!g_str_has_prefix(section->name, ".debug_") || !section->data ||
            section->header.sh_size == 0 || g_str_equal(section->name, ".debug_frame"))
            continue;
        GBytes *bytes = relocated(reader->object, section);
        g_ptr_array_add(kept, bytes);
        const DwarfSection given = {section->name + 1, g_bytes_get_data(bytes, NULL),
                                    g_bytes_get_size(bytes)};
        if (g_str_equal(section->name, ".debug_line"))
            sass_read_lines(reader, bytes, files);
        else
            g_array_append_val(sections, given);
        if (!program->debug_data)
            program->debug_data = program_string(program, section->name);
    }
    if (object_section_named(reader->object, ".debug_info"))
        dwarf_read(&(DwarfInput){.program = program,
                                 .sites = reader->sites,
                                 .sections = (const DwarfSection *)sections->data,
                                 .section_count = sections->len,
                                 .files = files,
                                 .keep_frames = has_chain(program),
                                 .skip_variables = artifact->skip_variables,
                                 .name_register = name_register,
                                 .name_address = elf_name_address,
                                 .data = reader});
    if (!program->debug.format && program->debug_data) {
        program->debug.format = "DWARF 2";
        program->debug.kind = "line tables";
    }
}
