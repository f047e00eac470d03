// The functions of a printed module, with nothing in their text that debug info or a distant edit
// would change.
#include <stdlib.h>

#include "formats/llvm/nodes.h"
#include "formats/llvm/reader.h"

typedef struct CodeReader {
    Program *program;
    GHashTable *symbols;
    Nodes *nodes;
    GHashTable *attributes; // from "#0" to its text
    GHashTable *names;      // in this function, from a printed name to its new one
    GHashTable *counts;     // for value_name_next
    GString *text;
    GString *word;
} CodeReader;

// What starts each further line of a function's heading.
#define NEXT_LINE "\n        "

// These come and go with debug info.
static const char *const debug_attachments[] = {"dbg",       "DIAssignID", "heapallocsite",
                                                "llvm.loop", "srcloc",     NULL};

// These name the tool, its arguments or its debug info.
static const char *const ignored_lists[] = {"llvm.dbg.cu", "llvm.ident", "llvm.commandline",
                                            "nvvmir.version", NULL};

// The length of the name, perhaps quoted, that starts here.
static size_t name_length(const char *name) {
    size_t length = 0;
    if (*name == '"') {
        length = 1 + strcspn(name + 1, "\"");
        return length + (name[length] == '"');
    }
    while (g_ascii_isalnum(name[length]) || (name[length] && strchr("-$._", name[length])))
        length++;
    return length;
}

static const char *word_at(CodeReader *reader, const char *start, size_t length) {
    g_string_truncate(reader->word, 0);
    return g_string_append_len(reader->word, start, (gssize)length)->str;
}

static void drop_suffix(GString *text, char last) {
    if (text->len > 0 && text->str[text->len - 1] == last)
        g_string_truncate(text, text->len - 1);
}

// Handles "!kind !7", or a node as an operand. Returns what follows.
static const char *rewrite_metadata(CodeReader *reader, const char *at, bool is_heading) {
    GString *text = reader->text;
    const size_t length = name_length(at + 1);
    const char *end = at + 1 + length;
    if (g_ascii_isdigit(at[1])) {
        if (!nodes_append(reader->nodes, text, at + 1, "node", strlen("node")))
            g_string_append_c(text, '!');
        return end;
    }
    if (end[0] != ' ' || end[1] != '!' || !g_ascii_isdigit(end[2])) {
        g_string_append_len(text, at, end - at);
        return end;
    }
    drop_suffix(text, ' ');
    const size_t before = text->len;
    g_string_append_len(g_string_append(text, is_heading ? NEXT_LINE : " "), at, end + 1 - at);
    const char *kind = word_at(reader, at + 1, length);
    // `srcloc` is an offset in the source.
    const bool is_shown =
        !g_str_equal(kind, "srcloc") && nodes_append(reader->nodes, text, end + 2, at + 1, length);
    if (!is_shown && g_strv_contains(debug_attachments, kind))
        drop_suffix(g_string_truncate(text, before), ',');
    else if (!is_shown)
        g_string_append_c(text, '!');
    return end + 2 + name_length(end + 2);
}

// A definition has the long lists that each LLVM release changes on lines of their own.
static void append_attributes(GString *out, const char *group, bool is_heading) {
    if (!is_heading) {
        g_string_append_printf(out, " #{%s}", group);
        return;
    }
    bool in_list = false;
    for (const char *at = group, *end; *at; at = end + (*end == ' ')) {
        for (end = at; *end && *end != ' ';)
            end += *end == '"' ? name_length(end) : 1;
        const bool is_listed = g_str_has_prefix(at, "\"amdgpu-no-");
        const bool breaks = is_listed != in_list || g_str_has_prefix(at, "\"target-features\"");
        g_string_append_len(g_string_append(out, breaks ? NEXT_LINE : " "), at, end - at);
        in_list = is_listed;
    }
}

// Appends a line to `text`, with its attribute groups and its metadata spelled out.
static void rewrite(CodeReader *reader, const char *line) {
    const bool is_heading = g_str_has_prefix(line, "define ");
    // LLVM gives an intrinsic its own attributes, whatever the module says.
    const bool is_intrinsic = g_str_has_prefix(line, "declare ") && strstr(line, " @llvm.");
    for (const char *at = line; *at;) {
        const size_t plain = strcspn(at, "%@!#\"");
        g_string_append_len(reader->text, at, (gssize)plain);
        at += plain;
        if (*at == '\0')
            break;
        if (*at == '!') {
            at = rewrite_metadata(reader, at, is_heading);
            continue;
        }
        const size_t length = *at == '"' ? name_length(at) : 1 + name_length(at + 1);
        const char *known = NULL;
        if (*at == '@') {
            g_string_append_c(reader->text, '@');
            symbol_append(reader->text, at + 1, length - 1);
        } else if (*at == '#') {
            known = g_hash_table_lookup(reader->attributes, word_at(reader, at, length));
            drop_suffix(reader->text, ' ');
            if (known && !is_intrinsic)
                append_attributes(reader->text, known, is_heading);
        } else if (*at == '%' && (known = g_hash_table_lookup(
                                      reader->names, word_at(reader, at + 1, length - 1)))) {
            g_string_append(reader->text, known);
        } else {
            g_string_append_len(reader->text, at, (gssize)length);
        }
        at += length;
    }
}

// Takes "attributes #0 = { … }".
static void read_attributes(CodeReader *reader, const char *line) {
    const char *group = line + strlen("attributes ");
    const char *open = strchr(group, '{');
    const char *close = strrchr(group, '}');
    if (open && close > open)
        g_hash_table_insert(reader->attributes, g_strndup(group, strcspn(group, " ")),
                            g_strstrip(g_strndup(open + 1, (size_t)(close - open - 1))));
}

// Where the opcode of an instruction's line starts.
static const char *skip_to_opcode(const char *line) {
    static const char *const markers[] = {"tail ", "musttail ", "notail "};
    if (*line == '%')
        line += 1 + name_length(line + 1) + strlen(" = ");
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++)
        if (g_str_has_prefix(line, markers[i]))
            return line + strlen(markers[i]);
    return line;
}

static bool starts_instruction(const char *line) {
    return line[0] == ' ' && line[1] == ' ' && line[2] != ' ' && line[2] != ']';
}

static bool is_label(const char *line) {
    return line[0] != ' ' && line[0] != ';';
}

static void add_name(CodeReader *reader, const char *name, const char *replacement) {
    g_hash_table_insert(reader->names, g_strndup(name, name_length(name)), (char *)replacement);
}

// Parameters keep their names; unnamed ones are numbered from 0, and the entry block comes next.
static void name_values(CodeReader *reader, char *const *lines, guint count) {
    Program *program = reader->program;
    guint unnamed = 0;
    for (const char *at = lines[0]; (at = strchr(at, '%')); at++) {
        if (g_ascii_isdigit(at[1]) && strtoul(at + 1, NULL, 10) == unnamed)
            add_name(reader, at + 1, program_printf(program, "%%arg%u", unnamed++));
        else
            add_name(reader, at + 1,
                     program_printf(program, "%.*s", (int)name_length(at + 1) + 1, at));
    }
    g_hash_table_insert(reader->names, g_strdup_printf("%u", unnamed), (char *)"%entry");
    g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter names;
    g_hash_table_iter_init(&names, reader->names);
    for (void *name; g_hash_table_iter_next(&names, NULL, &name);)
        g_hash_table_add(parameters, name);

    for (guint i = 1; i < count; i++) {
        const bool is_value = starts_instruction(lines[i]) && lines[i][2] == '%';
        if (!is_value && !is_label(lines[i]))
            continue;
        const char *stem = is_value ? skip_to_opcode(lines[i] + 2) : "BB";
        if (g_str_has_prefix(stem, "getelementptr"))
            stem = "gep";
        const char *name = "%entry";
        while ((is_value || i > 1) && g_hash_table_contains(parameters, name))
            name = value_name_next(program, reader->counts, stem, strcspn(stem, " "));
        add_name(reader, is_value ? lines[i] + 3 : lines[i], name);
    }
}

// The symbol before the first parenthesis that follows one, without its quotes, or NULL.
static const char *called_symbol(CodeReader *reader, const char *text) {
    for (const char *at = text; (at = strpbrk(at, "@\""));) {
        const size_t length = *at == '"' ? name_length(at) : 1 + name_length(at + 1);
        if (*at == '@' && at[length] == '(')
            return at[1] == '"' ? word_at(reader, at + 2, length - 3)
                                : word_at(reader, at + 1, length - 1);
        at += length;
    }
    return NULL;
}

static void add_instruction(CodeReader *reader, const Symbol *owner, const char *label) {
    Program *program = reader->program;
    const char *opcode = skip_to_opcode(reader->text->str);
    Instruction instruction = {
        .text = g_string_chunk_insert(program->strings, reader->text->str),
        .mnemonic = program_string(program, word_at(reader, opcode, strcspn(opcode, " ,"))),
        .label = label,
    };
    const char *callee = called_symbol(reader, opcode);
    instruction.ops = llvm_ops(instruction.mnemonic, opcode, callee);
    if (callee && (instruction.ops & OP_CALL)) {
        if (g_str_has_suffix(callee, ".body"))
            g_string_truncate(reader->word, reader->word->len - strlen(".body"));
        instruction.callee = symbol_source_name(program, callee);
    }
    g_array_append_val(owner->function->instructions, instruction);
}

static const Symbol *begin_function(CodeReader *reader, const char *line) {
    const char *name = called_symbol(reader, line);
    g_string_truncate(reader->text, 0);
    Symbol *symbol = symbols_get(reader->symbols, name ? name : "");
    symbol->function =
        program_add_function(reader->program, symbol_source_name(reader->program, symbol->name));
    symbol->function->symbol = program_string(reader->program, symbol->name);
    rewrite(reader, line);
    drop_suffix(reader->text, '{');
    drop_suffix(reader->text, ' ');
    symbol->function->heading = program_string(reader->program, reader->text->str);
    return symbol;
}

// `lines` run from "define" to before "}".
static void read_function(CodeReader *reader, char *const *lines, guint count) {
    name_values(reader, lines, count);
    const Symbol *symbol = begin_function(reader, lines[0]);
    const char *label = NULL;
    for (guint i = 1; i < count; i++) {
        if (i > 1 && is_label(lines[i])) {
            const char *name = g_hash_table_lookup(
                reader->names, word_at(reader, lines[i], name_length(lines[i])));
            label = program_printf(reader->program, "%s:", name + 1);
        }
        if (!starts_instruction(lines[i]))
            continue;
        g_string_truncate(reader->text, 0);
        rewrite(reader, lines[i] + 2);
        // A switch, an invoke and a landing pad go on over several lines.
        while (i + 1 < count && lines[i + 1][0] == ' ' && !starts_instruction(lines[i + 1]) &&
               !g_str_has_prefix(lines[i + 1], "    #dbg_")) {
            i++;
            rewrite(reader, lines[i] + strspn(lines[i], " ") - 1);
        }
        add_instruction(reader, symbol, g_steal_pointer(&label));
    }
    g_string_assign(reader->text, symbol->function->heading);
    nodes_append_named(reader->nodes, reader->text, NEXT_LINE);
    symbol->function->heading = program_string(reader->program, reader->text->str);
    g_hash_table_remove_all(reader->names);
    g_hash_table_remove_all(reader->counts);
}

static bool belongs_in_preamble(CodeReader *reader, const char *line) {
    if (line[0] == '!')
        return !g_ascii_isdigit(line[1]) &&
               !g_strv_contains(ignored_lists, word_at(reader, line + 1, name_length(line + 1)));
    if (g_str_has_prefix(line, "declare "))
        return !strstr(line, " @llvm.dbg.");
    return line[0] != ';' && !g_str_has_prefix(line, "source_filename ") &&
           !g_str_has_prefix(line, "attributes #");
}

static void add_to_preamble(CodeReader *reader, const char *line) {
    GString *text = g_string_truncate(reader->text, 0);
    if (line[0] == '!')
        nodes_append_list(reader->nodes, text, line, "node");
    else
        rewrite(reader, line);
    // Only debug info was in it.
    if (line[0] != '!' || !g_str_has_suffix(text->str, " = !{}"))
        g_string_append_printf(reader->program->preamble, "%s\n", text->str);
}

// Passes over the functions unless `functions`, and else over the rest.
static void read_lines(CodeReader *reader, const GPtrArray *lines, bool functions) {
    char *const *all = (char *const *)lines->pdata;
    for (guint i = 0; i < lines->len; i++) {
        const guint first = i;
        if (g_str_has_prefix(all[i], "define ")) {
            while (i < lines->len && all[i][0] != '}')
                i++;
            if (functions)
                read_function(reader, all + first, i - first);
        } else if (!functions && belongs_in_preamble(reader, all[i])) {
            add_to_preamble(reader, all[i]);
        }
    }
}

void llvm_read_code(Program *program, const GPtrArray *lines, GHashTable *symbols) {
    g_autoptr(GHashTable) attributes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) word = g_string_new(NULL);
    g_autoptr(Nodes) nodes = nodes_new(lines);
    CodeReader reader = {program, symbols, nodes, attributes, names, counts, text, word};
    for (guint i = 0; i < lines->len; i++)
        if (g_str_has_prefix(lines->pdata[i], "attributes #"))
            read_attributes(&reader, lines->pdata[i]);
    read_lines(&reader, lines, false);
    nodes_append_named(nodes, g_string_truncate(text, 0), "\n");
    if (text->len > 0)
        g_string_append_printf(program->preamble, "%s\n", text->str + 1);
    read_lines(&reader, lines, true);
}
