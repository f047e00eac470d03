// The body of a PTX function. A register is named after the instruction that first sets it, and a
// label by its order, so that a small edit renames few.
#include "formats/ptx/reader.h"

typedef struct BodyReader {
    PtxReader *ptx;
    Symbol *symbol;
    GHashTable *families; // the "%r" of ".reg .b32 %r<7>"
    GHashTable *names;    // from a register or a label that is used to its new name
    GHashTable *counts;   // for value_name_next
    GString *word;
    GString *text;
    GString *label; // what stands before the next instruction
    const Frame *frame;
} BodyReader;

static const char local_depot[] = "__local_depot";

static const char *word_at(BodyReader *reader, const char *start, size_t length) {
    return g_string_append_len(g_string_truncate(reader->word, 0), start, (gssize)length)->str;
}

// Finds the next name, passing over the dotted words of directives and types.
static const char *next_name(const char **rest, size_t *length) {
    const char *at = *rest;
    while (*at && (*length = ptx_word_length(at)) == 0)
        at += 1 + (*at == '.' ? ptx_word_length(at + 1) : 0);
    *rest = *at ? at + *length : at;
    return *at ? at : NULL;
}

// The number after a function's stack depends on the functions before it.
static void append_name(GString *out, const char *name, size_t length) {
    symbol_append(out, name, g_str_has_prefix(name, local_depot) ? strlen(local_depot) : length);
}

void ptx_append_directive(GString *out, const char *text) {
    const char *rest = text;
    size_t length = 0;
    for (const char *name; (name = next_name(&rest, &length)); text = rest)
        append_name(g_string_append_len(out, text, name - text), name, length);
    g_string_append(out, text);
}

static const char *mnemonic_of(const char *instruction) {
    const char *space = *instruction == '@' ? strchr(instruction, ' ') : NULL;
    return space ? space + 1 : instruction;
}

static bool is_numbered_register(BodyReader *reader, const char *name, size_t length) {
    size_t stem = length;
    while (stem > 0 && g_ascii_isdigit(name[stem - 1]))
        stem--;
    return stem < length && g_hash_table_contains(reader->families, word_at(reader, name, stem));
}

static void name_register(BodyReader *reader, const char *name, size_t length, const char *stem) {
    if (!is_numbered_register(reader, name, length) ||
        g_hash_table_contains(reader->names, word_at(reader, name, length)))
        return;
    reader->symbol->registers++;
    g_hash_table_insert(
        reader->names, g_strndup(name, length),
        (char *)value_name_next(reader->ptx->program, reader->counts, stem, strcspn(stem, ". ")));
}

static void name_results(BodyReader *reader, const char *instruction) {
    const char *mnemonic = mnemonic_of(instruction);
    const char *rest = mnemonic + strcspn(mnemonic, " ");
    rest += *rest == ' ';
    const char *end = rest + strcspn(rest, *rest == '{' ? "}" : ",[");
    size_t length = 0;
    for (const char *name; (name = next_name(&rest, &length)) && name < end;)
        name_register(reader, name, length, mnemonic);
}

// Labels that only debug info uses get no name, and are left out.
static void name_labels(BodyReader *reader, Block body) {
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Statement *at = body.first; at < body.end; at++) {
        const char *rest = at->kind == STATEMENT_INSTRUCTION || ptx_directive(at, ".branchtargets")
                               ? at->text
                               : "";
        size_t length = 0;
        for (const char *name; (name = next_name(&rest, &length));) {
            name_register(reader, name, length, "undefined");
            if (*name != '%' && !g_ascii_isdigit(*name))
                g_hash_table_add(used, g_strndup(name, length));
        }
    }
    guint count = 0;
    for (const Statement *at = body.first; at < body.end; at++)
        if (at->kind == STATEMENT_LABEL && g_hash_table_remove(used, at->text))
            g_hash_table_insert(reader->names, g_strdup(at->text),
                                (char *)program_printf(reader->ptx->program, "BB%u", ++count));
}

static void name_all(BodyReader *reader, Block body) {
    for (const Statement *at = body.first; at < body.end; at++) {
        const char *family = ptx_directive(at, ".reg") ? strchr(at->text, '%') : NULL;
        if (family && family[ptx_word_length(family)] == '<')
            g_hash_table_add(reader->families, g_strndup(family, ptx_word_length(family)));
        else if (at->kind == STATEMENT_DIRECTIVE)
            ptx_declare_variable(reader->ptx, at->text, reader->symbol);
        else if (at->kind == STATEMENT_INSTRUCTION)
            name_results(reader, at->text);
    }
    name_labels(reader, body);
}

// Appends the text with its new names. Returns the last function that it names, or NULL.
static const Symbol *rewrite(BodyReader *reader, const char *text, GString *out) {
    const Symbol *function = NULL;
    const char *rest = text;
    size_t length = 0;
    for (const char *name; (name = next_name(&rest, &length)); text = rest) {
        g_string_append_len(out, text, name - text);
        const char *word = word_at(reader, name, length);
        const char *renamed = g_hash_table_lookup(reader->names, word);
        Symbol *symbol = renamed ? NULL : g_hash_table_lookup(reader->ptx->symbols, word);
        if (symbol)
            symbol_use(reader->symbol, symbol);
        if (symbol && (symbol->function || symbol->is_import))
            function = symbol;
        if (renamed)
            g_string_append(out, renamed);
        else
            append_name(out, name, length);
    }
    g_string_append(out, text);
    return function;
}

static void add_instruction(BodyReader *reader, const char *text) {
    Program *program = reader->ptx->program;
    const char *mnemonic = mnemonic_of(text);
    const char *operands = mnemonic + strcspn(mnemonic, " ");
    g_autofree char *predicate = g_strndup(text, (size_t)(mnemonic - text));
    rewrite(reader, predicate, g_string_truncate(reader->text, 0));
    g_string_append_len(reader->text, mnemonic, operands - mnemonic);
    const Symbol *callee = rewrite(reader, operands, reader->text);
    Instruction instruction = {
        .text = g_string_chunk_insert(program->strings, reader->text->str),
        .mnemonic =
            program_string(program, word_at(reader, mnemonic, (size_t)(operands - mnemonic))),
        .label = reader->label->len > 0 ? program_string(program, reader->label->str + 1) : NULL,
        .frame = reader->frame,
    };
    instruction.ops = ptx_ops(instruction.mnemonic, operands + (*operands == ' '), *predicate);
    if (instruction.ops & OP_CALL) {
        instruction.callee = callee ? symbol_source_name(program, callee->name) : NULL;
        reader->symbol->calls_unknown |= !callee;
    }
    g_string_truncate(reader->label, 0);
    reader->symbol->instructions++;
    g_array_append_val(reader->symbol->function->instructions, instruction);
}

static bool read_statements(BodyReader *reader, Block body, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Statement *at = body.first; at < body.end; at++) {
        const char *location = ptx_directive(at, ".loc");
        if (location) {
            reader->frame =
                ptx_read_location(reader->ptx, location, reader->symbol->function, seen);
            if (!reader->frame)
                return error_set(error, ERROR_INPUT,
                                 "the PTX is cut or corrupt: the .loc on its line %u has no line, "
                                 "or a file that no .file declares",
                                 at->line);
        } else if (at->kind == STATEMENT_INSTRUCTION) {
            add_instruction(reader, at->text);
        } else if (at->kind == STATEMENT_LABEL && g_hash_table_contains(reader->names, at->text)) {
            g_string_append_printf(
                reader->label, "\n%s:", (const char *)g_hash_table_lookup(reader->names, at->text));
        } else if (at->kind == STATEMENT_DIRECTIVE && !ptx_directive(at, ".reg")) {
            rewrite(reader, at->text, g_string_append(reader->label, "\n    "));
        }
    }
    return true;
}

// One parameter a line, so that a new one is one line of a diff.
static const char *heading_of(Program *program, const char *directive) {
    g_autoptr(GString) text = g_string_new(NULL);
    ptx_append_directive(text, directive);
    g_string_replace(text, ", .param", ",\n        .param", 0);
    return program_string(program, text->str);
}

bool ptx_read_function(PtxReader *reader, Symbol *symbol, const char *heading, Block body,
                       GError **error) {
    g_autoptr(GHashTable) families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) word = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) label = g_string_new(NULL);
    BodyReader state = {reader, symbol, families, names, counts, word, text, label, NULL};
    symbol->function->heading = heading_of(reader->program, heading);
    name_all(&state, body);
    return read_statements(&state, body, error);
}
