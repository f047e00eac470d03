// A cubin's line table. It is DWARF 2 with an opcode of NVIDIA's, which LLVM skips: that names an
// inlined function, and the earlier row at which it was called.
#include <stddef.h>

#include "formats/sass/reader.h"

enum {
    EXTENDED,
    COPY,
    ADVANCE_ADDRESS,
    ADVANCE_LINE,
    SET_FILE,
    SET_COLUMN,
    NEGATE_STATEMENT,
    ADD_CONSTANT = 8,
    ADVANCE_FIXED,
    END_PROLOGUE,
};
enum { END_SEQUENCE = 1, SET_ADDRESS, INLINED_CALL = 0x90, SET_FUNCTION };

// Reading past the end gives zeros.
typedef struct Stream {
    const uint8_t *at;
    const uint8_t *end;
} Stream;

typedef struct Row {
    uint64_t address;
    uint64_t file;
    uint32_t line;
    uint32_t column;
    uint64_t call; // the number of a row of this sequence, from 1; 0 if it is not inlined
    uint64_t name; // the inlined function's, as an offset among the strings
    bool is_statement;
    bool ends_prologue;
} Row;

typedef struct LineTable {
    ElfReader *reader;
    const Section *strings;
    uint64_t first_string;
    uint8_t unit;
    bool starts_as_statement;
    int8_t line_base;
    uint8_t line_range;
    uint8_t opcode_base;
    const uint8_t *operand_counts;
    GPtrArray *files;
    Row row;
    GPtrArray *frames; // of the sequence's rows
    guint next_site;   // the first that the last row covers
} LineTable;

static Stream take(Stream *stream, uint64_t size) {
    const Stream part = {stream->at, stream->at + MIN(size, (uint64_t)(stream->end - stream->at))};
    stream->at = part.end;
    return part;
}

static uint64_t take_fixed(Stream *stream, size_t size) {
    const Stream part = take(stream, size);
    uint64_t number = 0;
    memcpy(&number, part.at, (size_t)(part.end - part.at));
    return number;
}

// Seven bits to a byte.
static uint64_t take_number(Stream *stream, bool is_signed) {
    uint64_t number = 0;
    uint64_t byte = 0x80;
    unsigned shift = 0;
    for (; (byte & 0x80) && shift < 64; shift += 7)
        number |= ((byte = take_fixed(stream, 1)) & 0x7f) << shift;
    return is_signed && (byte & 0x40) && shift < 64 ? number | UINT64_MAX << shift : number;
}

static char *take_string(Stream *stream) {
    const size_t length = strnlen((const char *)stream->at, (size_t)(stream->end - stream->at));
    return g_strndup((const char *)take(stream, length + 1).at, length);
}

static void read_files(LineTable *table, Stream *header) {
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    do
        g_ptr_array_add(folders, take_string(header));
    while (*(const char *)folders->pdata[folders->len - 1]);
    for (;;) {
        g_autofree char *name = take_string(header);
        if (!*name)
            return;
        const uint64_t folder = take_number(header, false) - 1;
        take_number(header, false); // its time
        take_number(header, false); // its size
        g_autofree char *path = g_build_filename(
            folder < folders->len && name[0] != '/' ? folders->pdata[folder] : "", name, NULL);
        g_ptr_array_add(table->files, program_file(table->reader->program, path));
    }
}

static const Frame *frame_of(const LineTable *table, const DwarfSite *site) {
    Program *program = table->reader->program;
    const Row *row = &table->row;
    const bool is_inlined = row->call - 1 < table->frames->len;
    const char *name =
        is_inlined ? section_string(table->strings, table->first_string + row->name) : NULL;
    const char *outer = site && !is_inlined ? site->function->name : "";
    return program_frame(
        program, (Frame){name ? symbol_source_name(program, name) : outer,
                         row->file - 1 < table->files->len ? table->files->pdata[row->file - 1]
                                                           : program_file(program, ""),
                         row->line, row->column,
                         .caller = is_inlined ? table->frames->pdata[row->call - 1] : NULL});
}

// A row ends with its function: the routines that ptxas adds after that have none.
static void end_last_row(LineTable *table, guint end) {
    const GArray *sites = table->reader->sites;
    for (guint i = table->next_site; table->frames->len > 0 && i < end; i++) {
        const DwarfSite *site = &g_array_index(sites, DwarfSite, i);
        if ((i > table->next_site && site->index == 0) || site_instruction(site)->frame)
            break;
        site_instruction(site)->frame = table->frames->pdata[table->frames->len - 1];
    }
    table->next_site = end;
}

static guint first_site(const LineTable *table) {
    return locations_search(table->reader->sites, offsetof(DwarfSite, address), table->row.address);
}

static void add_row(LineTable *table) {
    const GArray *sites = table->reader->sites;
    const guint index = first_site(table);
    const DwarfSite *site = index < sites->len ? &g_array_index(sites, DwarfSite, index) : NULL;
    end_last_row(table, index);
    g_ptr_array_add(table->frames, (Frame *)frame_of(table, site));
    if (site && site->address == table->row.address) {
        site_instruction(site)->is_statement |= table->row.is_statement;
        site_instruction(site)->ends_prologue |= table->row.ends_prologue;
    }
    table->row.ends_prologue = false;
}

static void start_sequence(LineTable *table) {
    table->row = (Row){.file = 1, .line = 1, .is_statement = table->starts_as_statement};
    g_ptr_array_set_size(table->frames, 0);
}

static void run_extended(LineTable *table, Stream operands) {
    const uint64_t opcode = take_fixed(&operands, 1);
    if (opcode == END_SEQUENCE) {
        end_last_row(table, first_site(table));
        start_sequence(table);
    } else if (opcode == SET_ADDRESS) {
        table->row.address = take_fixed(&operands, sizeof(uint64_t));
    } else if (opcode == INLINED_CALL || opcode == SET_FUNCTION) {
        table->row.call = opcode == INLINED_CALL ? take_number(&operands, false) : table->row.call;
        table->row.name = take_number(&operands, false);
    }
}

static void run_standard(LineTable *table, uint8_t opcode, Stream *program) {
    Row *row = &table->row;
    uint64_t operand = opcode == ADVANCE_FIXED ? take_fixed(program, sizeof(uint16_t)) : 0;
    for (uint8_t i = 0; opcode != ADVANCE_FIXED && i < table->operand_counts[opcode - 1]; i++)
        operand = take_number(program, opcode == ADVANCE_LINE);
    if (opcode == COPY)
        add_row(table);
    else if (opcode == ADVANCE_ADDRESS || opcode == ADVANCE_FIXED)
        row->address += operand * (opcode == ADVANCE_FIXED ? 1 : table->unit);
    else if (opcode == ADD_CONSTANT)
        row->address +=
            (uint64_t)((UINT8_MAX - table->opcode_base) / table->line_range) * table->unit;
    else if (opcode == ADVANCE_LINE)
        row->line += (uint32_t)operand;
    else if (opcode == SET_FILE)
        row->file = operand;
    else if (opcode == SET_COLUMN)
        row->column = (uint32_t)operand;
    row->is_statement ^= opcode == NEGATE_STATEMENT;
    row->ends_prologue |= opcode == END_PROLOGUE;
}

static void run(LineTable *table, Stream program) {
    start_sequence(table);
    while (program.at < program.end) {
        const uint8_t opcode = (uint8_t)take_fixed(&program, 1);
        const int step = opcode - table->opcode_base;
        if (opcode == EXTENDED) {
            const uint64_t size = take_number(&program, false);
            run_extended(table, take(&program, size));
        } else if (step < 0) {
            run_standard(table, opcode, &program);
        } else {
            table->row.address += (uint64_t)(step / table->line_range) * table->unit;
            table->row.line += (uint32_t)(table->line_base + step % table->line_range);
            add_row(table);
        }
    }
}

static bool read_table(LineTable *table, Stream unit) {
    const uint64_t version = take_fixed(&unit, sizeof(uint16_t));
    const uint64_t header_size = take_fixed(&unit, sizeof(uint32_t));
    Stream header = take(&unit, header_size);
    table->unit = (uint8_t)take_fixed(&header, 1);
    take(&header, version == 4);
    table->starts_as_statement = take_fixed(&header, 1);
    table->line_base = (int8_t)take_fixed(&header, 1);
    table->line_range = (uint8_t)take_fixed(&header, 1);
    table->opcode_base = (uint8_t)take_fixed(&header, 1);
    table->operand_counts = take(&header, table->opcode_base - 1U).at;
    if (version < 2 || version > 4 || table->line_range == 0 || header.at == header.end)
        return false;
    g_ptr_array_set_size(table->files, 0);
    read_files(table, &header);
    table->first_string = take_fixed(&header, sizeof(uint32_t));
    run(table, unit);
    return true;
}

void sass_read_lines(ElfReader *reader, GBytes *bytes, GHashTable *files) {
    g_autoptr(GPtrArray) own_files = g_ptr_array_new();
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    LineTable table = {reader, object_section_named(reader->object, ".debug_str"),
                       .files = own_files, .frames = frames};
    const uint8_t *data = g_bytes_get_data(bytes, NULL);
    guint count = 0;
    for (Stream all = {data, data + g_bytes_get_size(bytes)}; all.at < all.end; count++) {
        const uint64_t size = take_fixed(&all, sizeof(uint32_t));
        if (size > (uint64_t)(all.end - all.at) || !read_table(&table, take(&all, size))) {
            reader->program->invalid = "DWARF: its line table is corrupt";
            return;
        }
    }
    for (guint i = 0; count == 1 && i < own_files->len; i++)
        g_hash_table_insert(files, GUINT_TO_POINTER(i + 1), own_files->pdata[i]);
}
