// Lays a line table over the instructions.
#include "formats/dwarf/reader.h"

typedef struct LineReader {
    DwarfReader *reader;
    GPtrArray *files;
    DwarfRow row; // the one before
    guint first;  // its first site
    bool in_sequence;
    bool is_dropped; // the sequence is of code that the linker dropped
    bool has_instruction;
} LineReader;

static void on_file(void *data, uint64_t index, const char *path, const char *md5,
                    const char *text) {
    const LineReader *lines = data;
    Program *program = lines->reader->program;
    ProgramFile *file = program_file(program, path);
    if (md5)
        file->md5 = program_string(program, md5);
    if (text && *text)
        file->text = program_string(program, text);
    g_ptr_array_set_size(lines->files, (gint)index);
    g_ptr_array_add(lines->files, file);
}

static void mark_prologue(const DwarfReader *reader, guint end) {
    site_instruction(dwarf_site(reader, end))->ends_prologue = true;
    // A second mark in one function must not walk it again.
    for (guint i = 1; i <= dwarf_site(reader, end)->index && !reader->facts[end - i].in_prologue;
         i++)
        reader->facts[end - i].in_prologue = true;
}

// Applies the last row, to the sites up to `end`.
static void apply_row(const LineReader *lines, guint end) {
    const DwarfReader *reader = lines->reader;
    const DwarfRow *row = &lines->row;
    const ProgramFile *file = row->file < lines->files->len ? lines->files->pdata[row->file] : NULL;
    for (guint i = lines->first; i < end; i++) {
        Instruction *instruction = site_instruction(dwarf_site(reader, i));
        reader->facts[i].place =
            (Position){file ? file : program_file(reader->program, ""), row->line, row->column};
        if (row->begins_epilogue && !(instruction->ops & OP_CALL))
            instruction->ops |= OP_HOUSEKEEPING;
    }
}

static void on_row(void *data, const DwarfRow *row) {
    LineReader *lines = data;
    const DwarfReader *reader = lines->reader;
    const uint64_t address = dwarf_address(reader, row->section, row->address);
    const guint site = dwarf_first_site(reader, address);
    if (!lines->in_sequence)
        lines->is_dropped = dwarf_is_dropped(reader, address);
    else if (!lines->is_dropped)
        apply_row(lines, site);
    // A mark that is not at the start of an instruction is none that a debugger can stop at.
    if (!lines->is_dropped && !row->ends_sequence && site < reader->input->sites->len &&
        dwarf_site(reader, site)->address == address) {
        lines->has_instruction = true;
        site_instruction(dwarf_site(reader, site))->is_statement |= row->is_statement;
        if (row->ends_prologue)
            mark_prologue(reader, site);
    }
    lines->row = *row;
    lines->first = site;
    lines->in_sequence = !row->ends_sequence;
}

GPtrArray *dwarf_read_lines(DwarfReader *reader, Die unit) {
    LineReader lines = {reader, .files = g_ptr_array_new()};
    bridge_dwarf_lines(reader->dwarf, unit, &(DwarfLineVisitor){on_file, on_row, &lines});
    if (lines.has_instruction)
        g_hash_table_add(reader->with_lines, unit.unit);
    return lines.files;
}
