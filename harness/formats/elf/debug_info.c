// Lays DWARF's line table and its inlined calls over the instructions.
#include <stddef.h>

#include "bridge/dwarf.h"
#include "formats/dwarf/declarations.h"
#include "formats/elf/reader.h"

enum {

    MAX_FAULT_BYTES = 2000,
};

// A function, or one inlined copy of it.
typedef struct InlineRange {
    const char *function;
    const Frame *caller;
    uint64_t origin;
    bool may_be_wrapper;
} InlineRange;

typedef struct DebugReader {
    ElfReader *elf;
    GPtrArray *scopes;    // owns every InlineRange
    GPtrArray *enclosing; // by depth, the InlineRange that an entry's children are in, or NULL
    InlineRange *current; // of the last entry, if it has one of its own
    GPtrArray *files;     // the unit's ProgramFiles, by index
    DwarfDeclarations declarations;

    DwarfRow row; // the one before
    bool in_sequence;
    bool is_discarded; // the sequence is of code that the linker dropped
} DebugReader;

static Slot *slot_at(const DebugReader *reader, guint index) {
    return &g_array_index(reader->elf->slots, Slot, index);
}

static guint first_slot(const DebugReader *reader, uint64_t section, uint64_t address) {
    return locations_search(reader->elf->slots, offsetof(Slot, location),
                            object_location(reader->elf->object, section, address));
}

static bool is_code(const DebugReader *reader, uint64_t section, uint64_t address) {
    const Object *object = reader->elf->object;
    return section_is_code(object_section_at(object, object_location(object, section, address)));
}

static const ProgramFile *file_at(const DebugReader *reader, uint64_t index) {
    return index < reader->files->len ? reader->files->pdata[index] : NULL;
}

static void end_unit(DebugReader *reader) {
    dwarf_end_unit(&reader->declarations);
    reader->in_sequence = false;
    g_ptr_array_set_size(reader->files, 0);
}

static void on_unit(void *data, bool is_split) {
    DebugReader *reader = data;
    end_unit(reader);
    if (is_split)
        reader->elf->program->has_inline_chains = false;
}

static void on_file(void *data, uint64_t index, const char *path, const char *md5,
                    const char *text) {
    DebugReader *reader = data;
    Program *program = reader->elf->program;
    ProgramFile *file = program_file(program, path);
    if (md5)
        file->md5 = program_string(program, md5);
    if (text && *text)
        file->text = program_string(program, text);
    g_ptr_array_set_size(reader->files, (gint)index);
    g_ptr_array_add(reader->files, file);
}

static void mark_prologue(const DebugReader *reader, guint end) {
    if (end == reader->elf->slots->len)
        return;
    // A second mark in one function must not walk it again.
    for (guint i = 1; i <= slot_at(reader, end)->index; i++) {
        Slot *slot = slot_at(reader, end - i);
        if (slot->in_prologue)
            break;
        slot->in_prologue = true;
    }
}

static void on_row(void *data, const DwarfRow *row) {
    DebugReader *reader = data;
    const DwarfRow *last = &reader->row;
    if (!reader->in_sequence) {
        reader->is_discarded = !is_code(reader, row->section, row->address);
    } else if (!reader->is_discarded) {
        const guint end = first_slot(reader, last->section, row->address);
        const ProgramFile *file = file_at(reader, last->file);
        for (guint i = first_slot(reader, last->section, last->address); i < end; i++) {
            slot_at(reader, i)->place = (Frame){
                .file = file ? file : program_file(reader->elf->program, ""),
                .line = last->line,
                .column = last->column,
            };
            if (last->begins_epilogue && !(slot_instruction(slot_at(reader, i))->ops & OP_CALL))
                slot_instruction(slot_at(reader, i))->ops |= OP_HOUSEKEEPING;
        }
    }
    if (row->ends_prologue && !reader->is_discarded)
        mark_prologue(reader, first_slot(reader, row->section, row->address));
    reader->row = *row;
    reader->in_sequence = !row->ends_sequence;
}

static InlineRange *new_scope(DebugReader *reader, const DwarfEntry *entry,
                              const InlineRange *outer) {
    Program *program = reader->elf->program;
    const char *name = entry->name ? entry->name : entry->linkage_name;
    InlineRange *scope = g_new0(InlineRange, 1);
    g_ptr_array_add(reader->scopes, scope);
    scope->function = symbol_source_name(program, name ? name : "");
    scope->origin = entry->origin;
    if (entry->tag == TAG_SUBPROGRAM || !outer) {
        scope->may_be_wrapper =
            !entry->linkage_name || !g_str_has_prefix(entry->linkage_name, "_Z");
        return scope;
    }
    // With line tables alone, a kernel's body has only its name: that of another, unmangled
    // function, which only clang's wrapper can be.
    if (outer->may_be_wrapper && outer->function == scope->function &&
        outer->origin != scope->origin)
        return scope;
    scope->caller = program_frame(
        program, (Frame){outer->function,
                         entry->called.has_file ? file_at(reader, entry->called.file) : NULL,
                         entry->called.line, entry->called.column, .caller = outer->caller});
    return scope;
}

static void on_entry(void *data, const DwarfEntry *entry) {
    DebugReader *reader = data;
    dwarf_declare(&reader->declarations, entry, file_at(reader, entry->declared.file));
    g_ptr_array_set_size(reader->enclosing, (gint)entry->depth);
    InlineRange *outer = entry->depth > 0 ? reader->enclosing->pdata[entry->depth - 1] : NULL;
    const bool is_function = entry->tag == TAG_SUBPROGRAM || entry->tag == TAG_INLINED_SUBROUTINE;
    reader->current = is_function ? new_scope(reader, entry, outer) : NULL;
    g_ptr_array_add(reader->enclosing, is_function ? reader->current : outer);
}

// An inlined call's ranges come after its caller's, and so cover them.
static void on_range(void *data, uint64_t section, uint64_t start, uint64_t end) {
    const DebugReader *reader = data;
    if (!is_code(reader, section, start))
        return;
    const guint last = first_slot(reader, section, end);
    for (guint i = first_slot(reader, section, start); i < last; i++)
        slot_at(reader, i)->scope = reader->current;
}

static void on_fault(void *data, const char *message) {
    Program *program = ((DebugReader *)data)->elf->program;
    // Only the unwind table has this relocation, which LLVM's reader does not know.
    if (strstr(message, "failed to compute relocation: R_AMDGPU_REL32"))
        return;
    const char *first_error = strstr(message, "error: ");
    if (first_error)
        message = first_error + strlen("error: ");
    g_autofree char *text = g_strndup(message, strnlen(message, MAX_FAULT_BYTES));
    char *progress = strstr(text, "\nVerifying ");
    if (progress)
        *progress = '\0';
    if (!program->invalid)
        program->invalid = program_printf(program, "DWARF: %s", g_strchomp(text));
}

static void set_frame(Program *program, const Slot *slot) {
    Instruction *instruction = slot_instruction(slot);
    const InlineRange *scope = slot->scope;
    Frame frame = slot->place;
    frame.function = scope ? scope->function : slot->owner->function->name;
    frame.caller = scope ? scope->caller : NULL;
    if (frame.file || frame.caller)
        instruction->frame = program_frame(program, frame);
    // Nothing marks a spill, but it is the only stack access that a compiler leaves with no line.
    if (slot->in_prologue || (slot->uses_frame && frame.line == 0))
        instruction->ops |= OP_HOUSEKEEPING;
}

static const char *first_debug_section(const Object *object) {
    for (guint i = 0; i < object->sections->len; i++) {
        const Section *section = &g_array_index(object->sections, Section, i);
        // AMDGPU's unwind table says nothing of the source.
        if ((g_str_has_prefix(section->name, ".debug_") ||
             g_str_has_prefix(section->name, ".zdebug_")) &&
            section->header.sh_size > 0 && !g_str_has_suffix(section->name, "debug_frame"))
            return section->name;
    }
    return NULL;
}

void elf_read_debug_info(ElfReader *elf, bool verify) {
    g_autoptr(GPtrArray) scopes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) enclosing = g_ptr_array_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    DebugReader reader = {.elf = elf,
                          .scopes = scopes,
                          .enclosing = enclosing,
                          .files = files,
                          .declarations = {.program = elf->program}};
    const DwarfVisitor visitor = {on_unit, on_file, on_row, on_entry, on_range, on_fault, &reader};
    elf->program->debug_data = program_string(elf->program, first_debug_section(elf->object));
    if (elf->program->debug_data)
        bridge_visit_dwarf(elf->object->data, elf->object->size, verify, &visitor);
    end_unit(&reader);
    declarations_drop_repeats(elf->program);
    for (guint i = 0; i < elf->slots->len; i++)
        set_frame(elf->program, slot_at(&reader, i));
}
