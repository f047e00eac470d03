// Functions and instructions from nvdisasm's listing. A section's lines are kept until its end,
// when the labels that are used can be numbered.
#include "formats/sass/reader.h"

static const char name_characters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$";

typedef struct Line {
    uint64_t offset;
    const char *text;
    const char *label; // the number that it gets, such as "BB1", or NULL
    bool is_target;
} Line;

typedef struct CodeReader {
    ElfReader *elf;
    GHashTable *sections; // the code sections, by name
    GHashTable *names;    // the ElfSymbols, by name
    const Section *section;
    GArray *lines;      // of Line
    GHashTable *labels; // from nvdisasm's name to the index of its Line
} CodeReader;

static Line *line_named(const CodeReader *reader, const char *name) {
    void *index = NULL;
    return g_hash_table_lookup_extended(reader->labels, name, NULL, &index) &&
                   GPOINTER_TO_UINT(index) < reader->lines->len
               ? &g_array_index(reader->lines, Line, GPOINTER_TO_UINT(index))
               : NULL;
}

static const ElfSymbol *function_at(const CodeReader *reader, const Line *line) {
    const Location location = reader->section->start + line->offset;
    const ElfSymbol *symbol = object_symbol_at(reader->elf->object, location);
    return symbol && symbol->location == location && symbol->type == STT_FUNC ? symbol : NULL;
}

// A section ends in a branch to itself, which is never reached, and NOPs up to its alignment.
static void drop_padding(const CodeReader *reader) {
    GArray *lines = reader->lines;
    while (lines->len > 0 && g_str_equal(g_array_index(lines, Line, lines->len - 1).text, "NOP"))
        g_array_set_size(lines, lines->len - 1);
    const Line *last = lines->len > 1 ? &g_array_index(lines, Line, lines->len - 1) : NULL;
    if (!last || !g_str_has_prefix(last->text, "BRA `("))
        return;
    const char *name = last->text + strlen("BRA `(");
    g_autofree char *label = g_strndup(name, strspn(name, name_characters));
    if (line_named(reader, label) == last)
        g_array_set_size(lines, lines->len - 1);
}

static void number_labels(const CodeReader *reader) {
    Line *lines = (Line *)reader->lines->data;
    for (guint i = 0; i < reader->lines->len; i++) {
        for (const char *at = lines[i].text; (at = strstr(at, ".L")); at++) {
            g_autofree char *name = g_strndup(at, strspn(at, name_characters));
            Line *target = line_named(reader, name);
            if (target)
                target->is_target = true;
        }
    }
    for (guint i = 0, count = 0; i < reader->lines->len; i++) {
        count = function_at(reader, &lines[i]) ? 0 : count;
        if (lines[i].is_target)
            lines[i].label = program_printf(reader->elf->program, "BB%u", ++count);
    }
}

// ptxas gives each kernel its own copy of a function, as "$KERNEL$FUNCTION".
static const char *without_owner(const char *name) {
    return name[0] == '$' ? strrchr(name, '$') + 1 : name;
}

static bool calls_by_pointer(const char *text) {
    const char *call = strstr(text, "CALL.REL");
    const char *operand = call ? strchr(call, ' ') : NULL;
    return operand && operand[1] == 'R';
}

// A return, and a call by pointer, name the function that their offset counts from. So does the
// instruction that makes a return address.
static bool is_only_a_base(const Symbol *owner, const Symbol *named, const char *text) {
    return strstr(text, "RET.") || calls_by_pointer(text) ||
           (named == owner && !strstr(text, "CAL"));
}

// Returns the last symbol that the instruction uses, or NULL.
static Symbol *append_text(const CodeReader *reader, Symbol *owner, const char *whole,
                           GString *out) {
    Symbol *used = NULL;
    const char *text = whole;
    for (size_t length = 0; *text; text += MAX(length, 1)) {
        if ((length = strspn(text, name_characters)) == 0) {
            g_string_append_len(out, text, *text != '`');
            continue;
        }
        g_autofree char *word = g_strndup(text, length);
        const Line *target = line_named(reader, word);
        const ElfSymbol *symbol = out->len > 0 ? g_hash_table_lookup(reader->names, word) : NULL;
        Symbol *named = symbol ? symbols_get(reader->elf->symbols, word) : NULL;
        if (named && !is_only_a_base(owner, named, whole)) {
            symbol_use(owner, used = named);
            used->is_import = symbol->is_undefined && symbol->type == STT_FUNC;
        }
        if (named)
            elf_append_name(out, without_owner(word));
        else
            g_string_append(out, target && target->label ? target->label : word);
    }
    return used;
}

// R1 is the stack pointer. A frame of a fixed size moves it by constants, and a function that has
// aligned it restores it with a move.
static bool sizes_stack_at_run_time(const char *instruction, bool is_kernel) {
    const char *operands = instruction + strcspn(instruction, " ");
    return g_str_has_prefix(operands, " R1, ") && (is_kernel || !strstr(instruction, "MOV")) &&
           g_regex_match_simple("[ -](UR\\d|R(?!1\\b)\\d)", operands, G_REGEX_RAW, 0);
}

// ptxas's own figure counts a kernel's calls by pointer, but not a circle through one.
static void note_stack(const CodeReader *reader, Symbol *owner, const char *instruction) {
    const ElfSymbol *symbol = g_hash_table_lookup(reader->names, owner->name);
    const bool is_kernel = symbol && (symbol->raw.st_other & SASS_ENTRY_FLAG);
    if (sizes_stack_at_run_time(instruction, is_kernel) ||
        (!is_kernel && calls_by_pointer(instruction)))
        owner->local_bytes = UNLIMITED;
}

static void add_instruction(const CodeReader *reader, Symbol *owner, const Line *line) {
    Program *program = reader->elf->program;
    g_autoptr(GString) text = g_string_new(NULL);
    const Symbol *used = append_text(reader, owner, line->text, text);
    const char *start = text->str;
    if (*start == '@' && strchr(start, ' '))
        start = strchr(start, ' ') + 1;
    g_autofree char *mnemonic = g_strndup(start, strcspn(start, " "));
    const bool is_call = g_str_has_prefix(mnemonic, "CALL") || g_str_has_prefix(mnemonic, "JCAL");
    const Instruction instruction = {
        .text = g_string_chunk_insert(program->strings, text->str),
        .mnemonic = program_string(program, mnemonic),
        .label = line->label ? program_printf(program, "%s:", line->label) : NULL,
        .callee = is_call && used ? symbol_source_name(program, without_owner(used->name)) : NULL,
        .address = line->offset,
    };
    GArray *instructions = owner->function->instructions;
    const DwarfSite site = {reader->section->start + line->offset, owner->function,
                            instructions->len};
    owner->instructions++;
    note_stack(reader, owner, start);
    g_array_append_val(reader->elf->sites, site);
    g_array_append_val(instructions, instruction);
}

static void end_section(const CodeReader *reader) {
    if (!reader->section)
        return;
    drop_padding(reader);
    number_labels(reader);
    Symbol *first = NULL;
    Symbol *owner = NULL;
    for (guint i = 0; i < reader->lines->len; i++) {
        const Line *line = &g_array_index(reader->lines, Line, i);
        const ElfSymbol *symbol = function_at(reader, line);
        if (symbol || !owner) {
            const char *name = symbol ? symbol->name : reader->section->name;
            owner = elf_add_function(reader->elf, name, without_owner(name));
            // A kernel's section has all that it can call, also by pointer.
            if (first)
                symbol_use(first, owner);
            first = first ? first : owner;
        }
        add_instruction(reader, owner, line);
    }
    g_array_set_size(reader->lines, 0);
    g_hash_table_remove_all(reader->labels);
}

// The line reads "/*01f0*/  @P0 CALL.REL `(f) ;", with any spaces.
static bool read_instruction(const CodeReader *reader, const char *text) {
    char *end = NULL;
    Line line = {.offset = g_ascii_strtoull(text + strlen("/*"), &end, 16)};
    const GArray *lines = reader->lines;
    if (!reader->section || !g_str_has_prefix(end, "*/") ||
        line.offset >= reader->section->header.sh_size ||
        (lines->len > 0 && line.offset <= g_array_index(lines, Line, lines->len - 1).offset))
        return false;
    g_autoptr(GString) squeezed = g_string_new(NULL);
    elf_append_squeezed(squeezed, end + strlen("*/"));
    g_string_truncate(squeezed, squeezed->len - g_str_has_suffix(squeezed->str, ";"));
    line.text = program_string(reader->elf->program, g_strchomp(squeezed->str));
    g_array_append_val(reader->lines, line);
    return true;
}

static bool read_line(CodeReader *reader, char *text) {
    if (g_str_has_prefix(text, "/*"))
        return read_instruction(reader, text);
    char *operand = text + strcspn(text, " \t");
    operand += strspn(operand, " \t");
    if (g_str_has_prefix(text, ".section\t") || g_str_has_prefix(text, ".section ")) {
        end_section(reader);
        g_autofree char *name = g_strndup(operand, strcspn(operand, ","));
        reader->section = g_hash_table_lookup(reader->sections, name);
        g_hash_table_remove(reader->sections, name);
    } else if (g_str_has_prefix(text, ".target") && g_str_has_prefix(operand, "sm_")) {
        reader->elf->program->cpu = program_string(reader->elf->program, operand);
    } else if (g_str_has_prefix(text, ".L") && g_str_has_suffix(text, ":")) {
        g_hash_table_insert(reader->labels, g_strndup(text, strlen(text) - 1),
                            GUINT_TO_POINTER(reader->lines->len));
    }
    return true;
}

static bool read_listing(CodeReader *reader, const char *listing, GError **error) {
    for (const char *at = listing; *at; at += *at == '\n') {
        g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
        at += strlen(line);
        if (!read_line(reader, g_strstrip(line)))
            return error_set(error, ERROR_INPUT, "nvdisasm printed a line out of place: %s", line);
    }
    end_section(reader);
    GHashTableIter left;
    g_hash_table_iter_init(&left, reader->sections);
    void *name = NULL;
    return !g_hash_table_iter_next(&left, &name, NULL) ||
           error_set(error, ERROR_INPUT, "nvdisasm did not print %s", (const char *)name);
}

static int compare_sites(const void *left, const void *right) {
    const uint64_t one = ((const DwarfSite *)left)->address;
    const uint64_t other = ((const DwarfSite *)right)->address;
    return (one > other) - (one < other);
}

bool sass_read_code(ElfReader *elf, const char *listing, GError **error) {
    enum { FIRST_ABI_WITH_ARCH_IN_SECOND_BYTE = 8 };
    const Object *object = elf->object;
    g_autoptr(GHashTable) sections = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
    for (guint i = 0; i < object->loaded->len; i++) {
        Section *section = object->loaded->pdata[i];
        if (section_is_code(section))
            g_hash_table_insert(sections, (char *)section->name, section);
    }
    for (guint i = 0; i < object->all_symbols->len; i++) {
        ElfSymbol *symbol = &g_array_index(object->all_symbols, ElfSymbol, i);
        g_hash_table_insert(names, (char *)symbol->name, symbol);
    }
    const bool is_new = object->header.e_ident[EI_ABIVERSION] >= FIRST_ABI_WITH_ARCH_IN_SECOND_BYTE;
    elf->program->cpu =
        program_printf(elf->program, "sm_%u", object->header.e_flags >> (is_new ? 8 : 0) & 0xff);
    if (!read_listing(&(CodeReader){elf, sections, names, NULL, lines, labels}, listing, error))
        return false;
    g_array_sort(elf->sites, compare_sites);
    for (guint i = 0; i < elf->program->functions->len; i++)
        sass_classify(elf->program->functions->pdata[i]);
    return true;
}
