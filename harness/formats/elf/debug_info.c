// Hands an object's instructions to the DWARF reader.
#include "formats/elf/reader.h"

static const char *first_debug_section(const Object *object) {
    for (guint i = 0; i < object->sections->len; i++) {
        const Section *section = &g_array_index(object->sections, Section, i);
        // AMDGPU's unwind table says nothing of the source.
        if (section_is_debug(section) && section->header.sh_size > 0 &&
            !g_str_has_suffix(section->name, "debug_frame"))
            return section->name;
    }
    return NULL;
}

static const char *name_register(void *data, G_GNUC_UNUSED const Function *function,
                                 uint64_t number) {
    const ElfReader *reader = data;
    for (const DwarfRegisters *row = reader->machine->registers; row->name; row++) {
        if (number >= row->number && number - row->number < MAX(row->count, 1))
            return row->count == 0 ? row->name
                                   : program_printf(reader->program, "%s%u", row->name,
                                                    row->first + (uint32_t)number - row->number);
    }
    return NULL;
}

const char *elf_name_address(void *data, uint64_t address) {
    const ElfReader *reader = data;
    g_autoptr(GString) name = g_string_new(NULL);
    if (!object_section_at(reader->object, address))
        return NULL;
    elf_append_location(reader, address, "", name);
    return program_string(reader->program, name->str);
}

// A linker leaves the ranges of the code that it dropped. A unit's then start below all code, or at
// -1 or -2, and those within it at any offset from there.
static bool holds_range(void *data, uint64_t start, uint64_t end, bool of_unit) {
    const ElfReader *reader = data;
    const Section *section = object_section_at(reader->object, start);
    if (start == end)
        return true;
    if (section_is_code(section))
        return end <= section_end(section);
    return reader->object->is_linked &&
           (!of_unit || start >= UINT64_MAX - 1 || reader->sites->len == 0 ||
            start < g_array_index(reader->sites, DwarfSite, 0).address);
}

static bool is_inside_function(void *data, uint64_t address) {
    const ElfSymbol *symbol = object_symbol_at(((const ElfReader *)data)->object, address);
    return symbol && address > symbol->location;
}

void elf_read_debug_info(ElfReader *reader, const Artifact *artifact) {
    Program *program = reader->program;
    program->has_inline_chains = program->marks_statements = true;
    program->debug_data = program_string(program, first_debug_section(reader->object));
    if (program->debug_data)
        dwarf_read(&(DwarfInput){
            .program = program,
            .sites = reader->sites,
            .object = artifact->bytes,
            .path = artifact->path,
            .section_stride = object_location(reader->object, 1, 0),
            .verify = !artifact->skip_validation,
            .holds_range = holds_range,
            .is_inside_function = is_inside_function,
            .skip_variables = artifact->skip_variables,
            .name_register = name_register,
            .name_address = elf_name_address,
            .data = reader,
        });
    // Nothing marks a spill, but it is the only stack access that a compiler leaves with no line.
    for (guint i = 0; i < reader->frame_users->len; i++) {
        Instruction *instruction =
            site_instruction(&g_array_index(reader->frame_users, DwarfSite, i));
        if (!instruction_has_line(instruction))
            instruction->ops |= OP_HOUSEKEEPING;
    }
}
