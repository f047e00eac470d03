// PTX's debug info: `.file` and `.loc`, and DWARF spelled out as sections of numbers.
#include "formats/dwarf/dwarf.h"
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

void ptx_define(PtxReader *reader, const char *name, size_t length, uint64_t value) {
    g_hash_table_insert(reader->values,
                        g_string_chunk_insert_len(reader->strings, name, (gssize)length),
                        GSIZE_TO_POINTER(value));
}

// A number, a name, or the name of a section, which stands for its start.
static uint64_t next_term(PtxReader *reader, uint32_t line, const char **at) {
    const char *start = *at;
    *at += *start == '.';
    *at += ptx_word_length(*at);
    if (g_ascii_isdigit(*start))
        return g_ascii_strtoull(start, NULL, 0);
    g_autofree char *name = g_strndup(start, (size_t)(*at - start));
    void *value = NULL;
    // ptxas makes the line table and the frame table itself.
    if (!g_hash_table_lookup_extended(reader->values, name, NULL, &value) &&
        !g_str_equal(name, ".debug_line") && !g_str_equal(name, ".debug_frame"))
        ptx_invalid(reader, line, "the debug info names '%s', which is not defined", name);
    return GPOINTER_TO_SIZE(value);
}

// Terms with "+" or "-" between them.
static uint64_t value_at(PtxReader *reader, uint32_t line, const char *at) {
    uint64_t value = 0;
    do {
        const bool subtracts = *at == '-';
        at += strspn(at, "+- ");
        const uint64_t term = next_term(reader, line, &at);
        value += subtracts ? -term : term;
        at += *at == ' ';
    } while (*at == '+' || *at == '-');
    return value;
}

// The size of each value in a list such as ".b32 1, 2"; 0 for any other statement.
static size_t value_size(const Statement *statement) {
    static const char *const directives[] = {".b8", ".b16", ".b32", ".b64"};
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++)
        if (ptx_directive(statement, directives[i]))
            return (size_t)1 << i;
    return 0;
}

void ptx_lay_out_section(PtxReader *reader, const char *name, Block block) {
    if (!g_hash_table_contains(reader->sections, name))
        g_hash_table_insert(reader->sections, (char *)name, g_string_new(NULL));
    ptx_define(reader, name, strlen(name), 0);
    size_t end = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->section_sizes, name));
    for (const Statement *at = block.first; at < block.end; at++) {
        const size_t size = value_size(at);
        if (at->kind == STATEMENT_LABEL)
            ptx_define(reader, at->text, strlen(at->text), end);
        else if (size == 0)
            ptx_invalid(reader, at->line, "%s holds '%.40s', which is no data", name, at->text);
        for (const char *value = at->text; size > 0 && value; value = strchr(value + 1, ','))
            end += size;
    }
    g_hash_table_insert(reader->section_sizes, (char *)name, GSIZE_TO_POINTER(end));
}

void ptx_read_section(PtxReader *reader, const char *name, Block block) {
    GString *bytes = g_hash_table_lookup(reader->sections, name);
    for (const Statement *at = block.first; at < block.end; at++) {
        const size_t size = value_size(at);
        for (const char *text = size > 0 ? strchr(at->text, ' ') : NULL; text;
             text = strchr(text, ',')) {
            text += 1 + (text[1] == ' ');
            const uint64_t value = value_at(reader, at->line, text);
            // ptxas cuts a `.b32` to size, and refuses the narrower ones.
            if (g_ascii_isdigit(*text) && size < sizeof(uint32_t) && value >> size * CHAR_BIT != 0)
                ptx_invalid(reader, at->line, "a value is too large for '%.40s'", at->text);
            g_string_append_len(bytes, (const char *)&(uint64_t){GUINT64_TO_LE(value)},
                                (gssize)size);
        }
    }
}

static const char *inlined_name(PtxReader *reader, const Statement *statement, const char *label) {
    const GString *strings = g_hash_table_lookup(reader->sections, ".debug_str");
    const uint64_t offset = value_at(reader, statement->line, label);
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

static void check_location(PtxReader *reader, const Statement *statement, const char *at) {
    for (int i = 0; i < 3 && at; i++) {
        const size_t digits = strspn(at, G_CSET_DIGITS);
        at = digits > 0 ? at + digits + (at[digits] == ' ') : NULL;
    }
    if (!at || (*at && *at != ','))
        ptx_invalid(reader, statement->line, "a .loc needs a file, a line and a column");
}

// `inlined_at` names only the place of the call. The last `.loc` of that place has its own callers.
const Frame *ptx_read_location(PtxReader *reader, const Statement *statement,
                               const Function *function, GHashTable *seen) {
    const char *operands = ptx_directive(statement, ".loc");
    Frame frame = {.function = function->name};
    check_location(reader, statement, operands);
    const char *name = ptx_after(operands, "function_name");
    const char *call = ptx_after(operands, "inlined_at");
    if (name && call) {
        Frame caller = {.function = function->name};
        g_autofree char *key = read_place(reader, call, &caller);
        if (!key)
            return NULL;
        const Frame *known = g_hash_table_lookup(seen, key);
        frame.caller = known ? known : program_frame(reader->program, caller);
        frame.function = inlined_name(reader, statement, name);
        reader->has_inlined_at = true;
    }
    char *key = read_place(reader, operands, &frame);
    if (!key)
        return NULL;
    const Frame *shared = program_frame(reader->program, frame);
    g_hash_table_insert(seen, key, (Frame *)shared);
    return shared;
}

// A register's number in DWARF is its name, as the bytes of that number.
static const char *name_register(void *data, const Function *function, uint64_t number) {
    const PtxReader *reader = data;
    char bytes[sizeof number + 1] = {0};
    char *name = bytes + sizeof number;
    for (; number != 0; number >>= CHAR_BIT)
        *--name = (char)(number & UCHAR_MAX);
    GHashTable *names = g_hash_table_lookup(reader->registers, function);
    const char *shown = names ? g_hash_table_lookup(names, name) : NULL;
    return shown ? shown : "a register that no instruction has";
}

static const char *name_address(void *data, uint64_t address) {
    const PtxReader *reader = data;
    const uint64_t index = address - FIRST_VARIABLE_ADDRESS;
    if (index >= reader->variables->len)
        return NULL;
    g_autoptr(GString) name = g_string_new(NULL);
    ptx_append_directive(name, reader->variables->pdata[index]);
    return program_string(reader->program, name->str);
}

static GArray *filled_sections(const PtxReader *reader) {
    GArray *sections = g_array_new(FALSE, FALSE, sizeof(DwarfSection));
    GHashTableIter all;
    g_hash_table_iter_init(&all, reader->sections);
    for (void *name, *value; g_hash_table_iter_next(&all, &name, &value);) {
        const GString *bytes = value;
        const DwarfSection section = {(const char *)name + 1, bytes->str, bytes->len};
        if (bytes->len > 0)
            g_array_append_val(sections, section);
    }
    return sections;
}

void ptx_read_dwarf(PtxReader *reader, bool skip_variables) {
    Program *program = reader->program;
    const GString *entries = g_hash_table_lookup(reader->sections, ".debug_info");
    const bool has_entries = entries && entries->len > 0;
    g_autoptr(GArray) sections = filled_sections(reader);
    // A `.loc` with no `inlined_at` is in no inlined call, unless its compiler keeps those in
    // DWARF, as debug sections show, and has left the entries out.
    program->has_inline_chains =
        reader->has_inlined_at || has_entries || g_hash_table_size(reader->sections) == 0;
    if (has_entries)
        dwarf_read(&(DwarfInput){
            .program = program,
            .sites = reader->sites,
            .sections = (const DwarfSection *)sections->data,
            .section_count = sections->len,
            .files = reader->files,
            .keep_frames = reader->has_inlined_at,
            .skip_variables = skip_variables,
            .name_register = name_register,
            .name_address = name_address,
            .data = reader,
        });
    if (!program->debug.format && g_hash_table_size(reader->files) > 0) {
        program->debug.format = "PTX .loc directives";
        program->debug.kind = "line tables";
    }
}
