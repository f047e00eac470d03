// PTX's debug info: `.file` and `.loc`, and DWARF spelled out as sections of numbers.
#include "formats/dwarf/declarations.h"
#include "formats/ptx/reader.h"

static uint32_t next_number(const char **at) {
    char *end = NULL;
    const uint64_t number = g_ascii_strtoull(*at, &end, 10);
    *at = end;
    return (uint32_t)MIN(number, UINT32_MAX);
}

static char *next_string(const char **at) {
    const char *start = strchr(*at, '"');
    if (!start)
        return NULL;
    const char *end = ++start;
    while (*end && *end != '"' && !(*end == '\\' && !end[1]))
        end += *end == '\\' ? 2 : 1;
    *at = end + (*end == '"');
    g_autofree char *escaped = g_strndup(start, (size_t)(end - start));
    return g_strcompress(escaped);
}

// `.file 1 "name"`, or with a folder before the name.
void ptx_read_file(PtxReader *reader, const char *operands) {
    const uint32_t number = next_number(&operands);
    g_autofree char *first = next_string(&operands);
    g_autofree char *second = g_str_has_prefix(operands, " \"") ? next_string(&operands) : NULL;
    if (!first)
        return;
    g_autofree char *path = second && g_path_is_absolute(second)
                                ? g_strdup(second)
                                : g_build_filename(first, second, NULL);
    g_hash_table_insert(reader->files, GUINT_TO_POINTER(number),
                        program_file(reader->program, path));
}

// A number, or a label's offset in its section with perhaps "+N". Any other symbol is 0.
static uint64_t value_of(const PtxReader *reader, const char *text) {
    if (g_ascii_isdigit(*text) || *text == '-')
        return g_ascii_strtoull(text, NULL, 0);
    g_autofree char *label = g_strndup(text, ptx_word_length(text));
    const char *sign = text + strcspn(text, "+,");
    return GPOINTER_TO_SIZE(g_hash_table_lookup(reader->offsets, label)) +
           (*sign == '+' ? g_ascii_strtoull(sign + 1, NULL, 0) : 0);
}

static void append_data(const PtxReader *reader, GString *bytes, const char *directive) {
    const char *at = directive + strlen(".b");
    const uint32_t size = next_number(&at) / 8;
    for (; *at && size <= sizeof(uint64_t); at += strcspn(at, ",")) {
        at += strspn(at, ", ");
        const uint64_t value = GUINT64_TO_LE(value_of(reader, at));
        g_string_append_len(bytes, (const char *)&value, size);
    }
}

void ptx_read_section(PtxReader *reader, const char *name, Block block) {
    GString *bytes = g_hash_table_lookup(reader->sections, name);
    if (!bytes)
        g_hash_table_insert(reader->sections, (char *)name, bytes = g_string_new(NULL));
    for (const Statement *at = block.first; at < block.end; at++) {
        if (at->kind == STATEMENT_LABEL)
            g_hash_table_insert(reader->offsets, (char *)at->text, GSIZE_TO_POINTER(bytes->len));
        else if (g_str_has_prefix(at->text, ".b"))
            append_data(reader, bytes, at->text);
    }
}

static const char *inlined_name(const PtxReader *reader, const char *label) {
    const GString *strings = g_hash_table_lookup(reader->sections, ".debug_str");
    const uint64_t offset = value_of(reader, label);
    return strings && offset < strings->len
               ? symbol_source_name(reader->program, strings->str + offset)
               : "";
}

// Reads "FILE LINE COLUMN". Returns the key under which it is seen, or NULL.
static char *read_place(const PtxReader *reader, const char *at, Frame *frame) {
    const uint32_t number = next_number(&at);
    const char *line = at;
    frame->file = g_hash_table_lookup(reader->files, GUINT_TO_POINTER(number));
    frame->line = next_number(&at);
    frame->column = next_number(&at);
    if (!frame->file || at == line)
        return NULL;
    return g_strdup_printf("%u %u %u", number, frame->line, frame->column);
}

// `inlined_at` names only the place of the call. The last `.loc` of that place has its own callers.
const Frame *ptx_read_location(PtxReader *reader, const char *operands, const Function *function,
                               GHashTable *seen) {
    Frame frame = {.function = function->name};
    const char *name = ptx_after(operands, "function_name");
    const char *call = ptx_after(operands, "inlined_at");
    if (name && call) {
        Frame caller = {.function = function->name};
        g_autofree char *key = read_place(reader, call, &caller);
        if (!key)
            return NULL;
        const Frame *known = g_hash_table_lookup(seen, key);
        frame.caller = known ? known : program_frame(reader->program, caller);
        frame.function = inlined_name(reader, name);
        reader->program->has_inline_chains = true;
    }
    char *key = read_place(reader, operands, &frame);
    if (!key)
        return NULL;
    const Frame *shared = program_frame(reader->program, frame);
    g_hash_table_insert(seen, key, (Frame *)shared);
    return shared;
}

typedef struct Declarer {
    PtxReader *reader;
    DwarfDeclarations unit;
} Declarer;

static void on_unit(void *data, G_GNUC_UNUSED bool is_split) {
    dwarf_end_unit(&((Declarer *)data)->unit);
}

static void on_entry(void *data, const DwarfEntry *entry) {
    Declarer *declarer = data;
    dwarf_declare(&declarer->unit, entry,
                  g_hash_table_lookup(declarer->reader->files,
                                      GUINT_TO_POINTER((guint)entry->declared.file)));
}

// Only ptxas can lay this DWARF out in full, so it is not judged.
static void on_fault(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *message) {
}

void ptx_read_declarations(PtxReader *reader) {
    static const char *const names[] = {".debug_info", ".debug_abbrev", ".debug_str"};
    DwarfSection sections[G_N_ELEMENTS(names)];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const GString *bytes = g_hash_table_lookup(reader->sections, names[i]);
        sections[i] = (DwarfSection){names[i] + 1, bytes ? bytes->str : "", bytes ? bytes->len : 0};
    }
    if (sections[0].size == 0)
        return;
    Declarer declarer = {reader, {.program = reader->program}};
    bridge_visit_dwarf_sections(
        sections, G_N_ELEMENTS(sections),
        &(DwarfVisitor){.unit = on_unit, .entry = on_entry, .fault = on_fault, .data = &declarer});
    dwarf_end_unit(&declarer.unit);
    declarations_drop_repeats(reader->program);
}
