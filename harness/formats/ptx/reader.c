// Builds a Program from PTX.
#include "formats/ptx/reader.h"

#include "base/text.h"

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

static void declare_function(PtxReader *reader, Item *item, const char *name) {
    Symbol *symbol = symbols_get(reader->symbols, name);
    if (item->block.first && !symbol->function) {
        symbol->function =
            program_add_function(reader->program, symbol_source_name(reader->program, name));
        symbol->is_kernel = ptx_after(item->statement->text, ".entry");
        item->function = symbol;
    }
    symbol->is_import = !symbol->function;
}

static void read_target(Program *program, const char *operands, bool from_nvcc) {
    g_autofree char *plain = text_replace(operands, ", debug", "");
    g_string_append_printf(program->preamble, ".target %s\n", plain);
    const char *arch = strstr(operands, "sm_");
    program->cpu = arch ? program_printf(program, "%.*s", (int)ptx_word_length(arch), arch) : NULL;
    // With -G, nvcc keeps its chains in DWARF alone.
    program->has_inline_chains = from_nvcc && g_str_equal(plain, operands);
}

static void read_directive(PtxReader *reader, Item *item, bool from_nvcc) {
    Program *program = reader->program;
    const Statement *statement = item->statement;
    const char *file = ptx_directive(statement, ".file");
    const char *section = ptx_directive(statement, ".section");
    const char *target = ptx_directive(statement, ".target");
    g_autofree char *function = file ? NULL : ptx_function_name(statement->text);
    if (file) {
        ptx_read_file(reader, file);
        program->debug_data = ".file";
    } else if (section) {
        if (item->block.first != item->block.end && !program->debug_data &&
            g_str_has_prefix(section, ".debug_"))
            program->debug_data = program_string(program, section);
        if (g_str_equal(section, ".debug_str"))
            ptx_read_section(reader, section, item->block);
    } else if (target) {
        read_target(program, target, from_nvcc);
    } else if (function) {
        declare_function(reader, item, function);
    } else if (!ptx_directive(statement, ".version") && statement->text[0] == '.') {
        if (g_strcmp0(ptx_directive(statement, ".address_size"), "32") == 0)
            program->triple = "nvptx-nvidia-cuda";
        ptx_declare_variable(reader, statement->text, NULL);
        ptx_append_directive(program->preamble, statement->text);
        g_string_append_c(program->preamble, '\n');
    }
}

// Files, strings and functions may be used before they are declared, so this takes three rounds.
static bool read_items(PtxReader *reader, Item *items, guint count, bool from_nvcc,
                       GError **error) {
    for (Item *item = items; item < items + count; item++)
        read_directive(reader, item, from_nvcc);
    for (const Item *item = items; item < items + count; item++) {
        const char *section = ptx_directive(item->statement, ".section");
        if (section && !g_str_equal(section, ".debug_str"))
            ptx_read_section(reader, section, item->block);
        if (item->function &&
            !ptx_read_function(reader, item->function, item->statement->text, item->block, error))
            return false;
    }
    for (const Item *item = items; item < items + count; item++)
        if (item->function && item->function->is_kernel)
            ptx_read_kernel(reader, item->statement->text, item->block);
    return true;
}

static void section_free(void *bytes) {
    g_string_free(bytes, TRUE);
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
    g_autoptr(GHashTable) symbols = symbols_new();
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) sections =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, section_free);
    g_autoptr(GHashTable) offsets = g_hash_table_new(g_str_hash, g_str_equal);
    PtxReader reader = {program, symbols, files, sections, offsets};
    const bool from_nvcc = strstr(text, "Generated by NVIDIA NVVM Compiler");
    if (!read_items(&reader, (Item *)items->data, items->len, from_nvcc, error))
        return NULL;
    ptx_read_declarations(&reader);
    symbols_hide_wrappers(symbols, program);
    program_number_instructions(program);
    return g_steal_pointer(&program);
}

const Format ptx_format = {
    .name = "ptx",
    .description = "PTX",
    .extension = "ptx",
    .telling_line = "^[ \t]*\\.version[ \t]+[0-9]+\\.[0-9]",
    .read = ptx_read,
};
