// The functions of a printed module, with nothing in their text that debug info or a distant edit
// would change.
#include <stdlib.h>

#include "formats/llvm/reader.h"

typedef struct CodeReader {
    Program *program;
    GHashTable *symbols;
    GHashTable *attributes; // from "#0" to its text
    GHashTable *names;      // in this function, from a printed name to its new one
    GHashTable *counts;     // for value_name_next
    GString *text;
    GString *word;
} CodeReader;

// Attachments that come and go with debug info, or say nothing without their nodes.
static const char *const dropped_attachments[] = {
    "dbg",         "DIAssignID", "llvm.loop",  "heapallocsite",     "srcloc", "tbaa", "tbaa.struct",
    "alias.scope", "noalias",    "annotation", "llvm.access.group", NULL};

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
static const char *rewrite_metadata(CodeReader *reader, const char *at, bool is_instruction) {
    const size_t length = name_length(at + 1);
    const char *end = at + 1 + length;
    if (g_ascii_isdigit(at[1])) {
        g_string_append_c(reader->text, '!');
        return end;
    }
    if (end[0] != ' ' || end[1] != '!' || !g_ascii_isdigit(end[2])) {
        g_string_append_len(reader->text, at, end - at);
        return end;
    }
    const char *kind = word_at(reader, at + 1, length);
    const char *rest = end + 2 + name_length(end + 2);
    if (is_instruction && !g_strv_contains(dropped_attachments, kind)) {
        g_string_append_len(reader->text, at, end - at);
    } else {
        drop_suffix(reader->text, ' ');
        drop_suffix(reader->text, ',');
    }
    return rest;
}

// Appends a line to `text`. Attribute groups are spelled out in a definition, and else left out.
static void rewrite(CodeReader *reader, const char *line, bool is_instruction) {
    const bool is_definition = !is_instruction && g_str_has_prefix(line, "define ");
    for (const char *at = line; *at;) {
        const size_t plain = strcspn(at, "%@!#\"");
        g_string_append_len(reader->text, at, (gssize)plain);
        at += plain;
        if (*at == '\0')
            break;
        if (*at == '!') {
            at = rewrite_metadata(reader, at, is_instruction);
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
            g_string_append(reader->text, known && is_definition ? known : "");
        } else if (*at == '%' && (known = g_hash_table_lookup(
                                      reader->names, word_at(reader, at + 1, length - 1)))) {
            g_string_append(reader->text, known);
        } else {
            g_string_append_len(reader->text, at, (gssize)length);
        }
        at += length;
    }
}

// Takes "attributes #0 = { … }", without the long lists that each LLVM release changes.
static void read_attributes(CodeReader *reader, const char *line) {
    const char *group = line + strlen("attributes ");
    GString *kept = g_string_new(NULL);
    for (const char *at = strchr(group, '{'); at && (at = strchr(at, ' ')) && at[1] != '}';) {
        const char *end = at + 1;
        while (*end && *end != ' ')
            end += *end == '"' ? name_length(end) : 1;
        if (!g_str_has_prefix(at, " \"target-features\"") && !g_str_has_prefix(at, " \"amdgpu-no-"))
            g_string_append_len(kept, at, end - at);
        at = end;
    }
    g_hash_table_insert(reader->attributes, g_strndup(group, strcspn(group, " ")),
                        g_string_free(kept, FALSE));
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
    Symbol *symbol = symbols_get(reader->symbols, name ? name : "");
    symbol->function =
        program_add_function(reader->program, symbol_source_name(reader->program, symbol->name));
    symbol->function->symbol = program_string(reader->program, symbol->name);
    rewrite(reader, line, false);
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
        rewrite(reader, lines[i] + 2, true);
        // A switch, an invoke and a landing pad go on over several lines.
        while (i + 1 < count && lines[i + 1][0] == ' ' && !starts_instruction(lines[i + 1]) &&
               !g_str_has_prefix(lines[i + 1], "    #dbg_")) {
            i++;
            rewrite(reader, lines[i] + strspn(lines[i], " ") - 1, true);
        }
        add_instruction(reader, symbol, g_steal_pointer(&label));
    }
    g_hash_table_remove_all(reader->names);
    g_hash_table_remove_all(reader->counts);
}

static bool belongs_in_preamble(const char *line) {
    if (g_str_has_prefix(line, "declare "))
        return !strstr(line, " @llvm.dbg.");
    return strchr("%@$", line[0]) || g_str_has_prefix(line, "target triple") ||
           g_str_has_prefix(line, "module asm");
}

void llvm_read_code(Program *program, const GPtrArray *lines, GHashTable *symbols) {
    g_autoptr(GHashTable) attributes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) word = g_string_new(NULL);
    CodeReader reader = {program, symbols, attributes, names, counts, text, word};
    char *const *all = (char *const *)lines->pdata;
    for (guint i = 0; i < lines->len; i++)
        if (all[i][0] == 'a' && g_str_has_prefix(all[i], "attributes #"))
            read_attributes(&reader, all[i]);
    for (guint i = 0; i < lines->len; i++) {
        g_string_truncate(text, 0);
        if (g_str_has_prefix(all[i], "define ")) {
            const guint first = i;
            while (i < lines->len && all[i][0] != '}')
                i++;
            read_function(&reader, all + first, i - first);
        } else if (belongs_in_preamble(all[i])) {
            rewrite(&reader, all[i], false);
            g_string_append_printf(program->preamble, "%s\n", text->str);
        }
    }
}
