// Builds a Program from PTX.
#include "formats/ptx/reader.h"

#include "base/text.h"
#include "formats/dwarf/dwarf.h"
#include "formats/ptx/names.h"

// A statement outside every function, with the block that follows it, if one does.
typedef struct Item {
    const Statement *statement;
    Block block;
    Symbol *function; // the one that it defines, or NULL
} Item;

static GArray *find_items(const GArray *statements, GError **error) {
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
    const Statement *all = (const Statement *)statements->data;
    for (guint i = 0; i < statements->len; i++) {
        Item item = {.statement = &all[i]};
        if (all[i].kind != STATEMENT_DIRECTIVE) {
            error_set(error, ERROR_INPUT, "line %u of the PTX is outside every function: %.60s",
                      all[i].line, all[i].text);
            return NULL;
        }
        if (i + 1 < statements->len && all[i + 1].kind == STATEMENT_OPEN) {
            item.block.first = &all[++i] + 1;
            for (guint depth = 1; depth > 0; depth -= all[i].kind == STATEMENT_CLOSE)
                depth += all[++i].kind == STATEMENT_OPEN;
            item.block.end = &all[i];
        }
        g_array_append_val(items, item);
    }
    if (items->len == 0 || !ptx_directive(all, ".version")) {
        error_set(error, ERROR_INPUT, "it is not PTX, which starts with .version");
        return NULL;
    }
    return g_steal_pointer(&items);
}

static void add_to_preamble(Program *program, const char *indent, const Statement *statement) {
    static const char *const marks[] = {[STATEMENT_DIRECTIVE] = "",
                                        [STATEMENT_INSTRUCTION] = "",
                                        [STATEMENT_LABEL] = ":",
                                        [STATEMENT_OPEN] = "{",
                                        [STATEMENT_CLOSE] = "}"};
    ptx_append_directive(g_string_append(program->preamble, indent), statement->text);
    g_string_append_printf(program->preamble, "%s\n", marks[statement->kind]);
}

static void declare_function(PtxReader *reader, Item *item, const char *name) {
    Symbol *symbol = names_declare_function(reader->names, name, ptx_word_length(name));
    if (item->block.first && symbol->function) {
        ptx_invalid(reader, item->statement->line, "'%s' is defined twice", symbol->name);
    } else if (item->block.first) {
        symbol->function = program_add_function(reader->program,
                                                symbol_source_name(reader->program, symbol->name));
        symbol->is_kernel = ptx_after(item->statement->text, ".entry");
        symbol->is_visible =
            ptx_directive(item->statement, ".visible") || ptx_directive(item->statement, ".weak");
        item->function = symbol;
    } else {
        add_to_preamble(reader->program, "", item->statement);
    }
    symbol->is_import = !symbol->function;
    ptx_define(reader, symbol->name, strlen(symbol->name), 0);
}

static void read_target(Program *program, const char *operands) {
    g_autofree char *plain = text_replace(operands, ", debug", "");
    g_string_append_printf(program->preamble, ".target %s\n", plain);
    const char *arch = strstr(operands, "sm_");
    program->cpu = arch ? program_printf(program, "%.*s", (int)ptx_word_length(arch), arch) : NULL;
}

static void read_version(PtxReader *reader, const Statement *statement, const char *operands) {
    if (!g_regex_match_simple("^[0-9]{1,2}\\.[0-9]$", operands, G_REGEX_RAW, 0))
        ptx_invalid(reader, statement->line, "'%.40s' is no version", operands);
    else
        reader->version = (uint32_t)g_ascii_strtoull(operands, NULL, 10) * 10 +
                          (uint32_t)(strchr(operands, '.')[1] - '0');
}

// The name of the debug section that an item is, or NULL.
static const char *debug_section(const Item *item) {
    const char *name = ptx_directive(item->statement, ".section");
    return name && g_str_has_prefix(name, ".debug_") ? name : NULL;
}

static bool leaves_string_open(const char *text) {
    bool open = false;
    for (const char *at = text; *at; at += *at == '\\' && at[1] ? 2 : 1)
        open ^= *at == '"';
    return open;
}

static void read_directive(PtxReader *reader, Item *item) {
    Program *program = reader->program;
    const Statement *statement = item->statement;
    const char *operands = NULL;
    if ((operands = debug_section(item))) {
        if (item->block.first != item->block.end && !program->debug_data)
            program->debug_data = program_string(program, operands);
        if (!item->block.first || operands[1 + ptx_word_length(operands + 1)])
            ptx_invalid(reader, statement->line, "a section needs a name and braces");
        ptx_lay_out_section(reader, operands, item->block);
        return;
    }
    if ((operands = ptx_directive(statement, ".file"))) {
        if (leaves_string_open(operands))
            ptx_invalid(reader, statement->line, "a .file has no closing quote");
        else if (!g_ascii_isdigit(*operands) || !strchr(operands, '"'))
            ptx_invalid(reader, statement->line, "a .file needs a number and a name");
        ptx_read_file(reader, operands);
        program->debug_data = ".file";
    } else if ((operands = ptx_directive(statement, ".version"))) {
        read_version(reader, statement, operands);
    } else if ((operands = ptx_directive(statement, ".target"))) {
        read_target(program, operands);
    } else if ((operands = ptx_function_name(statement->text))) {
        declare_function(reader, item, operands);
    } else {
        if (g_strcmp0(ptx_directive(statement, ".address_size"), "32") == 0)
            program->triple = "nvptx-nvidia-cuda";
        names_declare(reader->names, statement, statement->text, NULL);
        add_to_preamble(program, "", statement);
    }
    for (const Statement *at = item->block.first; !item->function && at < item->block.end; at++)
        add_to_preamble(program, "    ", at);
}

static void read_sections(PtxReader *reader, const GArray *items, bool strings) {
    for (guint i = 0; i < items->len; i++) {
        const Item *item = &g_array_index(items, Item, i);
        const char *name = debug_section(item);
        if (name && g_str_equal(name, ".debug_str") == strings)
            ptx_read_section(reader, name, item->block);
    }
}

// Files, strings and functions may be used before they are declared, so this takes several rounds.
static bool read_items(PtxReader *reader, const GArray *items, GError **error) {
    Item *const first = (Item *)items->data;
    for (Item *item = first; item < first + items->len; item++)
        read_directive(reader, item);
    read_sections(reader, items, true);
    for (const Item *item = first; item < first + items->len; item++)
        if (item->function &&
            !ptx_read_function(reader, item->function, item->statement, item->block, error))
            return false;
    read_sections(reader, items, false);
    for (const Item *item = first; item < first + items->len; item++)
        if (item->function && item->function->is_kernel)
            ptx_read_kernel(reader, item->function, item->statement->text, item->block);
    return true;
}

static void section_free(void *bytes) {
    g_string_free(bytes, TRUE);
}

static bool read_program(Program *program, GStringChunk *strings, const GArray *items,
                         bool skip_variables, GError **error) {
    g_autoptr(GHashTable) symbols = symbols_new();
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) sections =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, section_free);
    g_autoptr(GHashTable) section_sizes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(DwarfSite));
    g_autoptr(GHashTable) registers =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    PtxReader reader = {program,
                        strings,
                        symbols,
                        .files = files,
                        sections,
                        section_sizes,
                        values,
                        variables,
                        sites,
                        FIRST_CODE_ADDRESS,
                        skip_variables ? NULL : registers};
    g_autoptr(Names) names = reader.names = names_new(&reader);
    if (!read_items(&reader, items, error))
        return false;
    ptx_read_dwarf(&reader, skip_variables);
    symbols_hide_wrappers(symbols, program);
    program_number_instructions(program);
    return true;
}

static Program *ptx_read(const Artifact *artifact, GError **error) {
    size_t size = 0;
    const char *data = g_bytes_get_data(artifact->bytes, &size);
    // NVRTC counts the NUL at its end.
    size -= size > 0 && data[size - 1] == '\0' && memchr(data, '\0', size) == data + size - 1;
    g_autofree char *text = text_decode(data, size, "the PTX", error);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(size + 1);
    g_autoptr(GArray) statements = text ? ptx_split(text, strings, error) : NULL;
    g_autoptr(GArray) items = statements ? find_items(statements, error) : NULL;
    if (!items)
        return NULL;
    g_autoptr(Program) program = program_new("PTX");
    program->triple = "nvptx64-nvidia-cuda";
    if (!read_program(program, strings, items, artifact->skip_variables, error))
        return NULL;
    if (artifact->skip_validation)
        program->invalid = NULL;
    else if (artifact->uses_installed_tools && !program->invalid)
        ptx_judge_with_ptxas(program, text);
    return g_steal_pointer(&program);
}

const Format ptx_format = {
    .name = "ptx",
    .description = "PTX",
    .extension = "ptx",
    .telling_line = "^[ \t]*\\.version[ \t]+[0-9]+\\.[0-9]",
    .read = ptx_read,
};
