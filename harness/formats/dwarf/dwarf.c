#include "base/files.h"
#include "formats/dwarf/reader.h"

#include "base/inputs.h"
#include "formats/symbols.h"

enum { MAX_FAULT_BYTES = 2000 };

uint64_t dwarf_address(const DwarfReader *reader, uint64_t section, uint64_t offset) {
    return section * reader->input->section_stride + offset;
}

bool dwarf_is_dropped(const DwarfReader *reader, uint64_t address) {
    const guint count = reader->input->sites->len;
    return count == 0 || address < dwarf_site(reader, 0)->address ||
           address > dwarf_site(reader, count - 1)->address;
}

guint dwarf_first_site(const DwarfReader *reader, uint64_t address) {
    guint low = 0;
    for (guint high = reader->input->sites->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (dwarf_site(reader, middle)->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// In an object LLVM's verifier checks these numbers. 0 is no file.
static const ProgramFile *given_file(const DwarfReader *reader, uint64_t number) {
    const ProgramFile *file = g_hash_table_lookup(reader->input->files, GSIZE_TO_POINTER(number));
    if (!file && number != 0)
        dwarf_fault(reader, "an entry names a file that no .file declares");
    return file;
}

static const ProgramFile *file_named(const DwarfReader *reader, DwarfValue index) {
    if (!index.is_number)
        return NULL;
    if (reader->input->files)
        return given_file(reader, index.number);
    const GPtrArray *files = g_hash_table_lookup(reader->unit_files, index.owner.unit);
    return files && index.number < files->len ? files->pdata[index.number] : NULL;
}

Position dwarf_declared_at(const DwarfReader *reader, Die die) {
    return (Position){file_named(reader, die_inherited(die, DW_AT_decl_file)),
                      (uint32_t)die_inherited(die, DW_AT_decl_line).number,
                      (uint32_t)die_inherited(die, DW_AT_decl_column).number};
}

Position dwarf_called_at(const DwarfReader *reader, Die die) {
    return (Position){file_named(reader, bridge_die_value(die, DW_AT_call_file)),
                      (uint32_t)die_number(die, DW_AT_call_line, 0),
                      (uint32_t)die_number(die, DW_AT_call_column, 0)};
}

void dwarf_fault(const DwarfReader *reader, const char *message) {
    // Only the unwind table has this relocation, which LLVM's reader does not know.
    if (reader->program->invalid || strstr(message, "failed to compute relocation: R_AMDGPU_REL32"))
        return;
    const char *first_error = strstr(message, "error: ");
    if (first_error)
        message = first_error + strlen("error: ");
    g_autofree char *text = g_strndup(message, strnlen(message, MAX_FAULT_BYTES));
    char *progress = strstr(text, "\nVerifying ");
    if (progress)
        *progress = '\0';
    reader->program->invalid = program_printf(reader->program, "DWARF: %s", g_strchomp(text));
}

static void on_fault(void *data, const char *message) {
    dwarf_fault(data, message);
}

static Dwarf *open_dwarf(DwarfReader *reader) {
    const DwarfInput *input = reader->input;
    if (!input->object)
        return bridge_dwarf_open_sections(input->sections, input->section_count, on_fault, reader);
    g_autofree char *package = input->path ? g_strconcat(input->path, ".dwp", NULL) : g_strdup("");
    return bridge_dwarf_open(g_bytes_get_data(input->object, NULL), g_bytes_get_size(input->object),
                             package, on_fault, reader);
}

// With split DWARF the object has only a skeleton of the unit, which names the file with the rest.
static Die whole_unit(const DwarfReader *reader, Die unit) {
    const char *name = bridge_die_value(unit, DW_AT_dwo_name).text;
    if (!name && !(name = bridge_die_value(unit, DW_AT_GNU_dwo_name).text))
        return unit;
    g_autofree char *folder = g_path_get_dirname(reader->input->path ? reader->input->path : "");
    const char *base = path_name(name);
    g_autofree char *beside = g_build_filename(folder, base, NULL);
    inputs_spoil(); // LLVM looks for that file in places of its own
    const Die split = bridge_dwarf_split_unit(reader->dwarf, unit, beside);
    if (split.entry)
        return split;
    reader->program->has_inline_chains = false;
    reader->program->unvalidated = program_printf(
        reader->program,
        "its inline chains and variables are in %s, which is missing or from another build; put "
        "it beside the artifact, or compile with -gsplit-dwarf=single",
        base);
    return unit;
}

// Units may differ. The first speaks for the program, and the others are listed where they do.
static void state_fact(DwarfReader *reader, const char **fact, const char *text) {
    text = program_string(reader->program, text);
    if (!*fact)
        *fact = text;
    else if (text && text != *fact && g_hash_table_add(reader->others, (char *)text))
        g_ptr_array_add(reader->program->debug.others,
                        (char *)program_printf(reader->program, "another unit: %s", text));
}

static void read_unit(DwarfReader *reader, Die skeleton, Die unit) {
    DebugFacts *debug = &reader->program->debug;
    const int64_t language = die_number(unit, DW_AT_language, UNKNOWN);
    const uint32_t tag = bridge_die_tag(unit);
    if (tag != DW_TAG_compile_unit && tag != DW_TAG_partial_unit && tag != DW_TAG_skeleton_unit)
        dwarf_fault(reader, "a unit's first entry is no unit");
    if (reader->input->files && g_hash_table_size(reader->input->files) > 0 &&
        !die_has(unit, DW_AT_stmt_list))
        dwarf_fault(reader, "a unit has no DW_AT_stmt_list, by which a debugger finds its lines");
    if (reader->input->verify && bridge_die_start_is_lost(skeleton))
        dwarf_fault(reader, "a unit's address is missing");
    state_fact(reader, &debug->format,
               program_printf(reader->program, "DWARF %u", bridge_die_version(unit)));
    state_fact(reader, &debug->kind,
               dwarf_read_declarations(reader, unit) ? "full" : "line tables");
    if (language != UNKNOWN)
        state_fact(reader, &debug->language, dwarf_name(DWARF_LANGUAGES, (uint64_t)language));
    if (!debug->directory)
        debug->directory =
            program_string(reader->program, bridge_die_value(skeleton, DW_AT_comp_dir).text);
    dwarf_read_scopes(reader, unit);
}

// An entry can stand for one in a later unit, so every unit's files are read first.
static void read_units(DwarfReader *reader) {
    g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(Die));
    for (Die skeleton; (skeleton = bridge_dwarf_unit(reader->dwarf, units->len)).entry;) {
        const Die unit = whole_unit(reader, skeleton);
        g_array_append_val(units, unit);
        if (reader->input->object && bridge_die_tag(unit) != DW_TAG_type_unit)
            g_hash_table_insert(reader->unit_files, unit.unit, dwarf_read_lines(reader, skeleton));
    }
    for (guint i = 0; i < units->len; i++)
        if (bridge_die_tag(g_array_index(units, Die, i)) != DW_TAG_type_unit)
            read_unit(reader, bridge_dwarf_unit(reader->dwarf, i), g_array_index(units, Die, i));
    // Assembly with only `.loc` has a line table and no unit.
    if (units->len == 0 && reader->input->object)
        g_ptr_array_unref(dwarf_read_lines(reader, (Die){0}));
    declarations_drop_repeats(reader->program);
}

static void set_frame(const DwarfReader *reader, const DwarfSite *site, const SiteFacts *facts) {
    Instruction *instruction = site_instruction(site);
    Frame frame = {.file = facts->place.file, facts->place.line, facts->place.column};
    if (instruction->frame)
        frame = *instruction->frame;
    frame.function = facts->call ? facts->call->function : site->function->name;
    frame.caller = facts->call ? facts->call->caller : NULL;
    if (frame.file || (frame.caller && reader->input->object))
        instruction->frame = program_frame(reader->program, frame);
    if (facts->in_prologue)
        instruction->ops |= OP_HOUSEKEEPING;
}

bool dwarf_read(const DwarfInput *input) {
    g_autofree SiteFacts *facts = g_new0(SiteFacts, input->sites->len);
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) unit_files =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) types = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) others = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) with_lines = g_hash_table_new(NULL, NULL);
    DwarfReader reader = {input,      input->program, .facts = facts, calls,
                          unit_files, with_lines,     types,          others};
    if (!(reader.dwarf = open_dwarf(&reader)))
        return false;
    read_units(&reader);
    if (input->verify)
        bridge_dwarf_verify(reader.dwarf);
    bridge_dwarf_close(reader.dwarf);
    for (guint i = 0; !input->keep_frames && i < input->sites->len; i++)
        set_frame(&reader, dwarf_site(&reader, i), &facts[i]);
    return reader.has_inlined_call;
}
