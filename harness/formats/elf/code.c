// Splits the code sections into functions, and disassembles them.
#include <stddef.h>

#include "formats/elf/reader.h"

enum { MAX_TEXT = 512 };

typedef struct Jump {
    guint site;
    Location target;
} Jump;

void elf_append_squeezed(GString *out, const char *text) {
    bool is_spaced = false;
    for (; *text; text++) {
        if (g_ascii_isspace(*text)) {
            is_spaced = out->len > 0;
            continue;
        }
        if (is_spaced)
            g_string_append_c(out, ' ');
        g_string_append_c(out, *text);
        is_spaced = false;
    }
}

// An operand stands for one relocation, at the start of a word. Any other is told in a comment.
static void append_odd_relocations(Decoding *decoding, bool is_decoded) {
    const ElfReader *reader = decoding->reader;
    for (const Relocation *one = decoding->relocation; one;
         one = object_next_relocation(reader->object, one, decoding->end)) {
        const unsigned offset = (unsigned)(one->location - decoding->start);
        if (one == decoding->relocation && is_decoded && offset % reader->machine->unit == 0)
            continue;
        g_string_append_printf(decoding->text, " # byte %u: ", offset);
        elf_append_relocation(reader, one, 0, "", decoding->text);
    }
}

// Reads the instruction that follows the last. Bytes that are none become data, and give false.
static bool decode_next(Decoding *decoding, const Section *section) {
    ElfReader *reader = decoding->reader;
    const uint8_t *bytes = section->data + (decoding->end - section->start);
    const uint64_t left = decoding->function_end - decoding->end;
    char text[MAX_TEXT];
    size_t size = LLVMDisasmInstruction(reader->disassembler, (uint8_t *)bytes, left, decoding->end,
                                        text, sizeof text);
    const bool is_decoded = size > 0 && size <= left;
    g_string_truncate(decoding->text, 0);
    if (is_decoded) {
        elf_append_squeezed(decoding->text, text);
    } else {
        size = MIN(reader->machine->unit, left);
        for (size_t i = 0; i < size; i++)
            g_string_append_printf(decoding->text, "%s0x%02x", i == 0 ? ".byte " : ", ", bytes[i]);
    }
    decoding->start = decoding->end;
    decoding->end += size;
    decoding->relocation = object_relocation_in(reader->object, decoding->start, decoding->end);
    g_strlcpy(text, decoding->text->str, MIN(strcspn(decoding->text->str, " ") + 1, sizeof text));
    decoding->mnemonic = program_string(reader->program, text);
    decoding->ops = 0;
    decoding->uses_frame = false;
    decoding->referenced = NULL;
    decoding->jump = 0;
    if (is_decoded)
        reader->machine->decode(decoding);
    append_odd_relocations(decoding, is_decoded);
    return is_decoded;
}

static void add_instruction(Decoding *decoding, const Section *section) {
    ElfReader *reader = decoding->reader;
    Symbol *target = decoding->referenced;
    // A jump to another function is a call that does not come back.
    if ((decoding->ops & OP_BRANCH) && target)
        decoding->ops = OP_CALL | (decoding->ops & OP_CONDITIONAL ? decoding->ops : 0);
    const Instruction instruction = {
        .text = g_string_chunk_insert(reader->program->strings, decoding->text->str),
        .mnemonic = decoding->mnemonic,
        // A conditional one has the line of its condition, where the source has no call.
        .callee = (decoding->ops & (OP_CALL | OP_CONDITIONAL)) == OP_CALL && target
                      ? symbol_source_name(reader->program, target->name)
                      : NULL,
        .address = decoding->start - (reader->object->is_linked ? 0 : section->start),
        .ops = decoding->ops,
    };
    GArray *instructions = decoding->owner->function->instructions;
    const DwarfSite site = {decoding->start, decoding->owner->function, instructions->len};
    if (decoding->uses_frame)
        g_array_append_val(reader->frame_users, site);
    decoding->owner->calls_unknown |= (decoding->ops & OP_CALL) && !target;
    decoding->owner->instructions++;
    g_array_append_val(reader->sites, site);
    g_array_append_val(instructions, instruction);
}

// The site of the instruction that holds the location.
static const DwarfSite *site_holding(const ElfReader *reader, Location location) {
    const guint after = locations_search(reader->sites, offsetof(DwarfSite, address), location + 1);
    return &g_array_index(reader->sites, DwarfSite, after - 1);
}

static void name_labels(const ElfReader *reader, const Function *function, const GArray *jumps) {
    for (guint i = 0; i < jumps->len; i++)
        site_instruction(site_holding(reader, g_array_index(jumps, Jump, i).target))->label = "";
    guint count = 0;
    for (guint i = 0; jumps->len > 0 && i < function->instructions->len; i++) {
        Instruction *instruction = &g_array_index(function->instructions, Instruction, i);
        if (instruction->label)
            instruction->label = program_printf(reader->program, "BB%u:", ++count);
    }
    for (guint i = 0; i < jumps->len; i++) {
        const Jump *jump = &g_array_index(jumps, Jump, i);
        const DwarfSite *target = site_holding(reader, jump->target);
        const char *label = site_instruction(target)->label;
        Instruction *instruction =
            site_instruction(&g_array_index(reader->sites, DwarfSite, jump->site));
        const char *mark = strchr(instruction->text, LABEL_MARK);
        instruction->text =
            program_printf(reader->program, "%.*s%.*s%s%s", (int)(mark - instruction->text),
                           instruction->text, (int)strlen(label) - 1, label,
                           target->address == jump->target ? "" : "+inside", mark + 1);
    }
}

// Two private functions of a linked file can have one name.
Symbol *elf_add_function(const ElfReader *reader, const char *name, const char *shown) {
    Symbol *owner = symbols_get(reader->symbols, name);
    if (owner->function) {
        g_autofree char *key = g_strdup_printf("%s\n%u", name, g_hash_table_size(reader->symbols));
        owner = symbols_get(reader->symbols, key);
    }
    g_autoptr(GString) heading = g_string_new(NULL);
    elf_append_name(heading, shown);
    owner->function =
        program_add_function(reader->program, symbol_source_name(reader->program, shown));
    owner->function->heading = program_printf(reader->program, "%s:", heading->str);
    return owner;
}

static void read_function(ElfReader *reader, const Section *section, const char *name,
                          Location start, Location end) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    Decoding decoding = {.reader = reader,
                         .owner = elf_add_function(reader, name, name),
                         .function_start = start,
                         .function_end = end,
                         .end = start,
                         .text = text};
    while (decoding.end < end) {
        if (!decode_next(&decoding, section) && !reader->program->unvalidated)
            reader->program->unvalidated = program_printf(
                reader->program, "LLVM cannot disassemble some bytes of %s, shown as .byte", name);
        const Jump jump = {reader->sites->len, decoding.jump};
        if (jump.target != 0)
            g_array_append_val(jumps, jump);
        add_instruction(&decoding, section);
    }
    name_labels(reader, decoding.owner->function, jumps);
    if (reader->machine->finish)
        reader->machine->finish(decoding.owner->function);
}

static bool is_padding(const char *mnemonic) {
    static const char *const fillers[] = {"nop",   "nopl",       "nopw", "int3", "data16",
                                          "s_nop", "s_code_end", "udf",  NULL};
    return g_strv_contains(fillers, mnemonic);
}

// Where the padding that starts here ends.
static Location skip_padding(ElfReader *reader, const Section *section, Location start,
                             Location end) {
    const size_t unit = reader->machine->unit;
    g_autoptr(GString) text = g_string_new(NULL);
    Decoding decoding = {.reader = reader,
                         .owner = symbols_get(reader->symbols, section->name),
                         .function_end = end,
                         .end = start,
                         .text = text};
    while (decoding.end < end) {
        const uint8_t *bytes = section->data + (decoding.end - section->start);
        // Most padding repeats one word hundreds of times.
        if (end - decoding.end >= unit &&
            (memcmp(bytes, "\0\0\0\0", unit) == 0 ||
             (decoding.end - decoding.start == unit && decoding.end > start &&
              memcmp(bytes, bytes - unit, unit) == 0))) {
            decoding.start = decoding.end;
            decoding.end += unit;
        } else if (!decode_next(&decoding, section) || !is_padding(decoding.mnemonic)) {
            return decoding.start;
        }
    }
    return end;
}

// Code that no symbol covers, as in a stripped file, goes by its section's name.
static void read_gap(ElfReader *reader, const Section *section, Location start, Location end) {
    start = skip_padding(reader, section, start, end);
    if (start < end)
        read_function(reader, section, section->name, start, end);
}

static void read_section(ElfReader *reader, const Section *section) {
    const GArray *symbols = reader->object->symbols;
    const size_t offset = offsetof(ElfSymbol, location);
    const guint last = locations_search(symbols, offset, section_end(section));
    Location done = section->start;
    for (guint i = locations_search(symbols, offset, section->start); i < last; i++) {
        const ElfSymbol *symbol = &g_array_index(symbols, ElfSymbol, i);
        if (symbol->location < done)
            continue;
        const guint next = locations_search(symbols, offset, symbol->location + 1);
        const Location limit =
            next < last ? g_array_index(symbols, ElfSymbol, next).location : section_end(section);
        read_gap(reader, section, done, symbol->location);
        done = symbol->size == 0
                   ? limit
                   : symbol->location + MIN(symbol->size, section_end(section) - symbol->location);
        if (symbol->type != STT_OBJECT)
            read_function(reader, section, symbol->name, symbol->location, done);
        else
            elf_read_piece(reader, section, symbol->location, done);
    }
    read_gap(reader, section, done, section_end(section));
}

// Each stub of a linked file jumps through a table slot, whose relocation has the name.
static void read_stubs(ElfReader *reader, const Section *section) {
    const uint64_t stub_size = section->header.sh_entsize == 8 ? 8 : 16;
    g_autoptr(GString) text = g_string_new(NULL);
    Decoding decoding = {.reader = reader,
                         .owner = symbols_get(reader->symbols, section->name),
                         .function_start = section->start,
                         .function_end = section_end(section),
                         .end = section->start,
                         .text = text};
    while (decoding.end < decoding.function_end) {
        decode_next(&decoding, section);
        const Location stub = decoding.start - (decoding.start - section->start) % stub_size;
        if (decoding.referenced && strstr(text->str, "@GOT"))
            g_hash_table_insert(reader->stubs, GSIZE_TO_POINTER(stub), decoding.referenced->name);
    }
}

static bool holds_stubs(const Section *section) {
    return g_str_has_prefix(section->name, ".plt") || g_str_equal(section->name, ".iplt");
}

void elf_read_code(ElfReader *reader) {
    const GPtrArray *sections = reader->object->loaded;
    for (guint i = 0; i < sections->len; i++)
        if (section_is_code(sections->pdata[i]) && holds_stubs(sections->pdata[i]))
            read_stubs(reader, sections->pdata[i]);
    for (guint i = 0; i < sections->len; i++)
        if (section_is_code(sections->pdata[i]) && !holds_stubs(sections->pdata[i]))
            read_section(reader, sections->pdata[i]);
}
