// The `.nv.info` sections: records of what the driver must know of each function. One section is
// the file's, and its records start with a symbol. Each other is one function's.
#include <stddef.h>

#include "formats/sass/reader.h"

enum { FORMAT_SIZED = 4, HEADER_BYTES = 4, WORD = 4, PLANE_SIZE = 32 };

enum {
    MAX_THREADS = 0x05,
    PARAMETER_BANK = 0x0a,
    EXTERNS = 0x0f,
    REQUIRED_THREADS = 0x10,
    FRAME_SIZE = 0x11,
    STACK_SIZE = 0x12,
    PARAMETER = 0x17,
    PARAMETER_BYTES = 0x19,
    MAX_REGISTERS = 0x1b,
    EXITS = 0x1c,
    CALL_STACK_SIZE = 0x1e,
    MAX_STACK_SIZE = 0x23,
    REGISTERS = 0x2f,
    TOOLKIT = 0x37,
    LARGE_PARAMETER = 0x45,
    BARRIERS = 0x4c,
    ANNOTATIONS = 0x55,
};

static const struct {
    const char *name;
    bool starts_with_symbol;
} attributes[] = {
    [MAX_THREADS] = {"max_threads", false},
    [PARAMETER_BANK] = {"parameter_bank", true},
    [EXTERNS] = {"externs", true},
    [REQUIRED_THREADS] = {"required_threads", false},
    [FRAME_SIZE] = {"frame_size", true},
    [STACK_SIZE] = {"stack_size", true},
    [PARAMETER] = {"parameter", false},
    [PARAMETER_BYTES] = {"parameter_bytes", false},
    [MAX_REGISTERS] = {"max_registers", false},
    [EXITS] = {"exits", false},
    [CALL_STACK_SIZE] = {"call_stack_size", false},
    [MAX_STACK_SIZE] = {"max_stack_size", true},
    [REGISTERS] = {"registers", true},
    [LARGE_PARAMETER] = {"parameter", false},
    [BARRIERS] = {"barriers", false},
    [ANNOTATIONS] = {"annotations", false},
};

typedef struct Record {
    uint8_t format;
    uint8_t attribute;
    uint16_t value; // with FORMAT_SIZED, the size of `data`
    const uint8_t *data;
    const Section *code;     // of the function that it is about, or NULL
    const ElfSymbol *symbol; // that it starts with, or NULL
} Record;

typedef struct AttributeReader {
    ElfReader *elf;
    GHashTable *kernels; // from a code Section to its Kernel
    GHashTable *spills;  // from a code Section to the bytes of its spill stores
} AttributeReader;

bool sass_is_attribute_table(const Section *section) {
    return section->data &&
           (g_str_equal(section->name, ".nv.info") || g_str_has_prefix(section->name, ".nv.info."));
}

static uint32_t word_of(const Record *record, size_t index) {
    uint32_t word = 0;
    if (record->format == FORMAT_SIZED && index < record->value / WORD)
        memcpy(&word, record->data + index * WORD, WORD);
    return word;
}

static void print_record(const Record *record, GString *out) {
    const char *name =
        record->attribute < G_N_ELEMENTS(attributes) ? attributes[record->attribute].name : NULL;
    if (name)
        g_string_append_printf(out, "    %s", name);
    else
        g_string_append_printf(out, "    attribute %#x", record->attribute);
    if (record->symbol)
        elf_append_name(g_string_append_c(out, ' '), record->symbol->name);
    const size_t skipped = record->symbol ? WORD : 0;
    if (record->format == FORMAT_SIZED)
        elf_append_words(out, record->data + skipped, record->value - skipped);
    else
        g_string_append_printf(out, " %u (format %u)", record->value, record->format);
    g_string_append_c(out, '\n');
}

// The records run from the last parameter to the first. Nothing tells a pointer from a number.
static void read_parameter(const Record *record, Kernel *kernel) {
    enum { SIZE_SHIFT = 18, POINTER_BYTES = 8 };
    const uint32_t position = word_of(record, 1) & UINT16_MAX;
    while (kernel->arguments->len <= position)
        kernel_add_argument(kernel, NULL, ARGUMENT_UNKNOWN);
    Argument *argument = kernel->arguments->pdata[position];
    argument->offset = word_of(record, 1) >> 16;
    argument->bytes = record->attribute == PARAMETER ? word_of(record, 2) >> SIZE_SHIFT
                                                     : word_of(record, 2) & UINT16_MAX;
    argument->kind = argument->bytes == POINTER_BYTES ? ARGUMENT_UNKNOWN : ARGUMENT_SCALAR;
}

static void describe_kernel(const Record *record, Kernel *kernel) {
    const uint32_t first = word_of(record, 0);
    const uint32_t second = word_of(record, 1);
    if (record->attribute == PARAMETER || record->attribute == LARGE_PARAMETER) {
        read_parameter(record, kernel);
    } else if (record->attribute == PARAMETER_BYTES) {
        kernel->figures[FIGURE_PARAM_BYTES] = record->value;
    } else if (record->attribute == REGISTERS) {
        kernel->figures[FIGURE_REGISTERS] = second;
    } else if (record->attribute == STACK_SIZE && kernel->figures[FIGURE_STACK] != UNLIMITED) {
        kernel->figures[FIGURE_STACK] = second == UINT32_MAX ? UNLIMITED : (int64_t)second;
    } else if (record->attribute == MAX_THREADS) {
        kernel->max_units = figure_times(figure_times(first, second), word_of(record, 2));
        kernel->bound_name = ".maxntid";
    } else if (record->attribute == REQUIRED_THREADS) {
        for (size_t axis = 0; axis < G_N_ELEMENTS(kernel->cube_dim); axis++)
            kernel->cube_dim[axis] = word_of(record, axis);
    }
}

static int64_t stored_bytes(const char *mnemonic) {
    static const OpPattern widths[] = {
        {"*.128*", 16}, {"*.64*", 8}, {"*16*", 2}, {"*8*", 1}, {"*", 4}};
    return g_str_has_prefix(mnemonic, "STL") ? ops_matching(widths, mnemonic) : 0;
}

// Each pair is a kind, which is 1 for a spill or a reload, and an instruction's offset.
static void read_spills(const AttributeReader *reader, const Record *record) {
    const GArray *sites = reader->elf->sites;
    size_t bytes = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->spills, record->code));
    for (size_t i = 0; word_of(record, i) == 1; i += 2) {
        const Location location = record->code->start + word_of(record, i + 1);
        const guint index = locations_search(sites, offsetof(DwarfSite, address), location);
        if (index == sites->len || g_array_index(sites, DwarfSite, index).address != location)
            continue;
        Instruction *instruction = site_instruction(&g_array_index(sites, DwarfSite, index));
        instruction->ops |= OP_HOUSEKEEPING;
        bytes += (size_t)stored_bytes(instruction->mnemonic);
    }
    g_hash_table_insert(reader->spills, (void *)record->code, GSIZE_TO_POINTER(bytes));
}

static void read_record(const AttributeReader *reader, Record record) {
    const GArray *symbols = reader->elf->object->all_symbols;
    if (record.attribute < G_N_ELEMENTS(attributes) &&
        attributes[record.attribute].starts_with_symbol && word_of(&record, 0) != 0 &&
        word_of(&record, 0) < symbols->len)
        record.symbol = &g_array_index(symbols, ElfSymbol, word_of(&record, 0));
    if (!record.code && record.symbol && (record.symbol->raw.st_other & SASS_ENTRY_FLAG))
        record.code = record.symbol->section;
    Kernel *kernel = g_hash_table_lookup(reader->kernels, record.code);
    if (kernel)
        describe_kernel(&record, kernel);
    if (record.attribute == ANNOTATIONS && record.code)
        read_spills(reader, &record);
    if (record.attribute != TOOLKIT)
        print_record(&record, reader->elf->program->layout);
}

static bool read_table(const AttributeReader *reader, const Section *table) {
    const Section *code = object_section(reader->elf->object, table->header.sh_info);
    elf_append_name(reader->elf->program->layout, table->name);
    g_string_append(reader->elf->program->layout, ":\n");
    for (uint64_t at = 0; at < table->header.sh_size;) {
        Record record = {.code = section_is_code(code) ? code : NULL};
        if (table->header.sh_size - at < HEADER_BYTES)
            return false;
        memcpy(&record, table->data + at, HEADER_BYTES);
        record.data = table->data + at + HEADER_BYTES;
        at += HEADER_BYTES + (record.format == FORMAT_SIZED ? record.value : 0);
        if (at > table->header.sh_size)
            return false;
        read_record(reader, record);
    }
    return true;
}

static Kernel *add_kernel(ElfReader *elf, Symbol *symbol) {
    Kernel *kernel = kernels_add_symbol(elf->program->kernels, symbol->name);
    // ptxas's figure leaves out what it cannot bound.
    if (symbol_reach(symbol, kernel).local_bytes == UNLIMITED)
        kernel->figures[FIGURE_STACK] = UNLIMITED;
    kernel->api = API_CUDA;
    kernel->plane = PLANE_SIZE;
    kernel->has_real_registers = true;
    kernel->figures[FIGURE_SHARED_BYTES] = kernel->figures[FIGURE_PARAM_BYTES] = 0;
    return kernel;
}

// From sm_90 on, a kernel's section starts with a kibibyte that the system keeps for itself.
static void read_shared(const AttributeReader *reader, const Section *section) {
    enum { FIRST_WITH_RESERVE = 90, RESERVED_BYTES = 1024 };
    const ElfReader *elf = reader->elf;
    Kernel *kernel =
        g_hash_table_lookup(reader->kernels, object_section(elf->object, section->header.sh_info));
    const uint64_t size = MIN(section->header.sh_size, UINT32_MAX);
    const bool has_reserve =
        elf->object->header.e_type != ET_REL && size >= RESERVED_BYTES &&
        g_ascii_strtoull(elf->program->cpu + strlen("sm_"), NULL, 10) >= FIRST_WITH_RESERVE;
    if (kernel)
        kernel->figures[FIGURE_SHARED_BYTES] = (int64_t)size - (has_reserve ? RESERVED_BYTES : 0);
}

// An older ptxas does not mark spills, so there only a kernel with no stack is known to have none.
static void finish_kernel(void *section, void *value, void *data) {
    enum { FIRST_ABI_WITH_MARKS = 8 };
    const AttributeReader *reader = data;
    Kernel *kernel = value;
    const size_t bytes = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->spills, section));
    if (bytes > 0 || kernel->figures[FIGURE_STACK] == 0 ||
        reader->elf->object->header.e_ident[EI_ABIVERSION] >= FIRST_ABI_WITH_MARKS)
        kernel->figures[FIGURE_SPILLS] = (int64_t)bytes;
}

bool sass_read_attributes(ElfReader *elf, GError **error) {
    const Object *object = elf->object;
    g_autoptr(GHashTable) kernels = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) spills = g_hash_table_new(NULL, NULL);
    AttributeReader reader = {elf, kernels, spills};
    for (guint i = 0; i < object->symbols->len; i++) {
        const ElfSymbol *named = &g_array_index(object->symbols, ElfSymbol, i);
        Symbol *symbol = g_hash_table_lookup(elf->symbols, named->name);
        if (symbol && symbol->function && (named->raw.st_other & SASS_ENTRY_FLAG))
            g_hash_table_insert(kernels, (void *)named->section, add_kernel(elf, symbol));
    }
    for (guint i = 0; i < object->sections->len; i++) {
        const Section *section = object_section(object, i);
        if (g_str_has_prefix(section->name, ".nv.shared."))
            read_shared(&reader, section);
        if (sass_is_attribute_table(section) && !read_table(&reader, section))
            return error_set(error, ERROR_INPUT, "the cubin is corrupt: %s ends within a record",
                             section->name);
    }
    g_hash_table_foreach(kernels, finish_kernel, &reader);
    return true;
}
