// The body of a PTX function. A register is named after the instruction that first sets it, and a
// label by its order, so that a small edit renames few. One walk finds what each name stands for,
// and a second writes the text.
#include "formats/dwarf/dwarf.h"
#include "formats/ptx/names.h"

typedef struct BodyReader {
    PtxReader *ptx;
    Symbol *symbol;
    GHashTable *labels; // by statement: a label's Binding
    GPtrArray *found;   // the Binding or NULL for each name that `rewrite` will meet, in order
    guint next_found;
    GHashTable *counts; // for value_name_next
    GString *word;
    GString *text;
    GString *label; // what stands before the next instruction
    const Frame *frame;
} BodyReader;

// An instruction's text is its predicate, its mnemonic and its operands.
typedef struct Parts {
    const char *mnemonic;
    const char *operands;
} Parts;

static const char local_depot[] = "__local_depot";

static const char *word_at(BodyReader *reader, const char *start, size_t length) {
    return g_string_append_len(g_string_truncate(reader->word, 0), start, (gssize)length)->str;
}

// The number after a function's stack depends on the functions before it.
static void append_name(GString *out, const char *name, size_t length) {
    symbol_append(out, name, g_str_has_prefix(name, local_depot) ? strlen(local_depot) : length);
}

// The 7 of "%r<7>" changes with each edit, and one that is too small is found by the names' uses.
void ptx_append_directive(GString *out, const char *text) {
    const bool has_registers = g_str_has_prefix(text, ".reg");
    const char *rest = text;
    size_t length = 0;
    for (const char *name; (name = ptx_next_name(&rest, &length)); text = rest) {
        g_string_append_len(out, text, name - text);
        if (!has_registers || name[-1] != '<')
            append_name(out, name, length);
    }
    g_string_append(out, text);
}

static Parts parts_of(BodyReader *reader, const char *instruction) {
    const char *space = *instruction == '@' ? strchr(instruction, ' ') : NULL;
    const char *start = space ? space + 1 : instruction;
    const size_t length = strcspn(start, " ");
    return (Parts){program_string(reader->ptx->program, word_at(reader, start, length)),
                   start + length};
}

static bool names_labels(const Statement *statement) {
    return ptx_directive(statement, ".branchtargets") || ptx_directive(statement, ".calltargets");
}

static void find_names(BodyReader *reader, uint32_t line, const char *rest, const char *end) {
    size_t length = 0;
    for (const char *name; (name = ptx_next_name(&rest, &length)) && (!end || name < end);) {
        if (g_ascii_isdigit(*name))
            continue;
        Binding *binding = names_find(reader->ptx->names, name, length);
        if (binding)
            names_use(binding, reader->symbol);
        else
            ptx_check_predefined(reader->ptx, line, word_at(reader, name, length));
        g_ptr_array_add(reader->found, binding);
    }
}

// A register's type is shown where its width is not the one that its instruction implies.
static void name_register(BodyReader *reader, Binding *binding, const char *stem, int64_t bits) {
    if (!binding || binding->kind != BINDING_REGISTER || !binding->is_numbered ||
        binding->name[0] != '%' || binding->shown)
        return;
    binding->shown =
        value_name_next(reader->ptx->program, reader->counts, stem, strcspn(stem, "."));
    binding->shows_type = binding->bits != bits;
}

static void find_in_instruction(BodyReader *reader, const Statement *statement) {
    const Parts parts = parts_of(reader, statement->text);
    const char *results = parts.operands + (*parts.operands == ' ');
    const char *sources = results + strcspn(results, *results == '{' ? "}" : ",[");
    ptx_check_types(reader->ptx, statement->line, parts.mnemonic);
    find_names(reader, statement->line, statement->text, parts.operands - strlen(parts.mnemonic));
    const guint first = reader->found->len;
    find_names(reader, statement->line, results, sources);
    const guint count = reader->found->len - first;
    const bool ends_in_predicate = memchr(results, '|', (size_t)(sources - results));
    for (guint i = 0; i < count; i++)
        name_register(reader, reader->found->pdata[first + i], parts.mnemonic,
                      ends_in_predicate && i > 0 ? 1 : ptx_result_bits(parts.mnemonic, count));
    find_names(reader, statement->line, sources, NULL);
    if (g_str_has_prefix(parts.mnemonic, "alloca."))
        reader->symbol->local_bytes = UNLIMITED;
}

// A label can be named anywhere in its scope. Gives, for the first statement of each scope, a list
// of that scope's labels.
static GHashTable *labels_by_scope(Block body) {
    GHashTable *scopes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_ptr_array_add(open, (Statement *)body.first);
    for (const Statement *at = body.first; at < body.end; at++) {
        void *scope = open->pdata[open->len - 1];
        void *labels = NULL;
        if (at->kind == STATEMENT_OPEN) {
            g_ptr_array_add(open, (Statement *)at + 1);
        } else if (at->kind == STATEMENT_CLOSE) {
            g_ptr_array_set_size(open, (gint)open->len - 1);
        } else if (at->kind == STATEMENT_LABEL) {
            g_hash_table_steal_extended(scopes, scope, NULL, &labels);
            g_hash_table_insert(scopes, scope, g_slist_prepend(labels, (Statement *)at));
        }
    }
    return scopes;
}

static void open_scope(BodyReader *reader, const GSList *labels) {
    names_open_scope(reader->ptx->names);
    const Binding *first = NULL;
    for (; labels; labels = labels->next) {
        const Statement *statement = labels->data;
        Binding *label = names_declare_label(reader->ptx->names, statement->text);
        first = first ? first : label;
        if (label->hidden && label->hidden->order >= first->order)
            ptx_invalid(reader->ptx, statement->line, "the label '%.60s' is defined twice",
                        statement->text);
        g_hash_table_insert(reader->labels, labels->data, label);
    }
}

// The result and the parameters.
static void declare_heading(BodyReader *reader, const Statement *heading) {
    for (const char *at = heading->text; (at = strpbrk(at, "(,"));) {
        const char *rest = names_declare(reader->ptx->names, heading, ++at, reader->symbol);
        at = rest ? rest : at;
    }
}

static void find_in_body(BodyReader *reader, const Statement *heading, Block body) {
    g_autoptr(GHashTable) scopes = labels_by_scope(body);
    open_scope(reader, g_hash_table_lookup(scopes, body.first));
    declare_heading(reader, heading);
    for (const Statement *at = body.first; at < body.end; at++) {
        if (at->kind == STATEMENT_INSTRUCTION)
            find_in_instruction(reader, at);
        else if (at->kind == STATEMENT_OPEN)
            open_scope(reader, g_hash_table_lookup(scopes, at + 1));
        else if (at->kind == STATEMENT_CLOSE)
            names_close_scope(reader->ptx->names);
        else if (names_labels(at))
            find_names(reader, at->line, at->text, NULL);
        else if (at->kind == STATEMENT_DIRECTIVE && !ptx_directive(at, ".loc"))
            names_declare(reader->ptx->names, at, at->text, reader->symbol);
    }
    names_close_scope(reader->ptx->names);
}

// Labels that only debug info uses get no name, and are left out.
static void name_the_rest(BodyReader *reader, Block body) {
    for (guint i = 0; i < reader->found->len; i++)
        name_register(reader, reader->found->pdata[i], "undefined", 0);
    guint count = 0;
    for (const Statement *at = body.first; at < body.end; at++) {
        Binding *label =
            at->kind == STATEMENT_LABEL ? g_hash_table_lookup(reader->labels, at) : NULL;
        if (label && label->is_used)
            label->shown = program_printf(reader->ptx->program, "BB%u", ++count);
    }
}

static void append_binding(BodyReader *reader, Binding *binding, GString *out) {
    if (binding->shows_type)
        g_string_append_printf(reader->label, "\n    .reg %s %s", binding->type, binding->shown);
    binding->shows_type = false;
    g_string_append(out, binding->shown);
}

// Appends the text with its new names. Returns the last function that it names, or NULL.
static const Symbol *rewrite(BodyReader *reader, const char *text, GString *out) {
    const Symbol *function = NULL;
    const char *rest = text;
    size_t length = 0;
    for (const char *name; (name = ptx_next_name(&rest, &length)); text = rest) {
        g_string_append_len(out, text, name - text);
        Binding *binding = g_ascii_isdigit(*name) || reader->next_found == reader->found->len
                               ? NULL
                               : reader->found->pdata[reader->next_found++];
        if (binding && binding->symbol && (binding->symbol->function || binding->symbol->is_import))
            function = binding->symbol;
        if (binding && binding->shown)
            append_binding(reader, binding, out);
        else
            append_name(out, name, length);
    }
    g_string_append(out, text);
    return function;
}

static void add_instruction(BodyReader *reader, const char *text) {
    Program *program = reader->ptx->program;
    Function *function = reader->symbol->function;
    const Parts parts = parts_of(reader, text);
    g_autofree char *predicate =
        g_strndup(text, (size_t)(parts.operands - text) - strlen(parts.mnemonic));
    rewrite(reader, predicate, g_string_truncate(reader->text, 0));
    const Symbol *callee =
        rewrite(reader, parts.operands, g_string_append(reader->text, parts.mnemonic));
    Instruction instruction = {
        .text = g_string_chunk_insert(program->strings, reader->text->str),
        .mnemonic = parts.mnemonic,
        .label = reader->label->len > 0 ? program_string(program, reader->label->str + 1) : NULL,
        .frame = reader->frame,
        .ops = ptx_ops(parts.mnemonic, parts.operands + (*parts.operands == ' '), *predicate),
    };
    if (instruction.ops & OP_CALL) {
        instruction.callee = callee ? symbol_source_name(program, callee->name) : NULL;
        reader->symbol->calls_unknown |= !callee;
    }
    g_string_truncate(reader->label, 0);
    reader->symbol->instructions++;
    const DwarfSite site = {reader->ptx->address++, function, function->instructions->len};
    g_array_append_val(reader->ptx->sites, site);
    g_array_append_val(function->instructions, instruction);
}

static void add_other(BodyReader *reader, const Statement *statement) {
    GString *text = g_string_assign(reader->text, "\n    ");
    if (statement->kind == STATEMENT_LABEL) {
        const Binding *label = g_hash_table_lookup(reader->labels, statement);
        ptx_define(reader->ptx, statement->text, strlen(statement->text), reader->ptx->address);
        if (!label->shown)
            return;
        g_string_printf(text, "\n%s:", label->shown);
    } else if (statement->kind != STATEMENT_DIRECTIVE) {
        g_string_append_c(text, statement->kind == STATEMENT_OPEN ? '{' : '}');
    } else if (names_labels(statement)) {
        rewrite(reader, statement->text, text);
    } else {
        ptx_append_directive(text, statement->text);
    }
    g_string_append(reader->label, text->str);
}

// ptxas puts its prologue on the first `.loc`, even where another follows before any instruction.
static bool read_location(BodyReader *reader, const Statement *statement, GHashTable *seen) {
    Function *function = reader->symbol->function;
    reader->frame = ptx_read_location(reader->ptx, statement, function, seen);
    if (!function->opening && function->instructions->len == 0)
        function->opening = reader->frame;
    return reader->frame != NULL;
}

static bool write_body(BodyReader *reader, Block body, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Statement *at = body.first; at < body.end; at++) {
        if (at->kind == STATEMENT_INSTRUCTION)
            add_instruction(reader, at->text);
        else if (!ptx_directive(at, ".loc"))
            add_other(reader, at);
        else if (!read_location(reader, at, seen))
            return error_set(error, ERROR_INPUT,
                             "the PTX is cut or corrupt: the .loc on its line %u has no line, or a "
                             "file that no .file declares",
                             at->line);
    }
    return true;
}

// One parameter a line, so that a new one is one line of a diff. What follows the last instruction
// has no other place.
static const char *heading_of(BodyReader *reader, const char *directive) {
    GString *text = g_string_truncate(reader->text, 0);
    g_autoptr(GString) plain = g_string_new(NULL);
    ptx_append_directive(plain, directive);
    for (const char *at = plain->str; *at; at++) {
        if (at > plain->str && at[-1] == ',' && g_str_has_prefix(at, " .param"))
            g_string_append(text, "\n       ");
        g_string_append_c(text, *at);
    }
    if (reader->label->len > 0)
        g_string_append_printf(
            text, "\n    // after the last instruction:%s\n    // the body:", reader->label->str);
    return program_string(reader->ptx->program, text->str);
}

static void keep_register_names(BodyReader *reader) {
    Program *program = reader->ptx->program;
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < reader->found->len; i++) {
        const Binding *binding = reader->found->pdata[i];
        if (binding && binding->kind == BINDING_REGISTER &&
            !g_hash_table_contains(names, binding->name))
            g_hash_table_insert(
                names, g_strdup(binding->name),
                (char *)(binding->shown ? binding->shown : program_string(program, binding->name)));
    }
    g_hash_table_insert(reader->ptx->registers, reader->symbol->function, names);
}

bool ptx_read_function(PtxReader *reader, Symbol *symbol, const Statement *heading, Block body,
                       GError **error) {
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) word = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) label = g_string_new(NULL);
    BodyReader state = {reader, symbol, labels, found, 0, counts, word, text, label, NULL};
    // A label at the end of one function must not be the start of the next.
    ptx_define(reader, symbol->name, strlen(symbol->name), ++reader->address);
    find_in_body(&state, heading, body);
    name_the_rest(&state, body);
    if (!write_body(&state, body, error))
        return false;
    symbol->function->heading = heading_of(&state, heading->text);
    if (reader->registers && g_hash_table_contains(reader->sections, ".debug_info"))
        keep_register_names(&state);
    names_forget_closed(reader->names);
    return true;
}
