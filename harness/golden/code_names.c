#include "golden/code_names.h"

// As value_name_next cuts it.
enum { LONGEST_STEM = 32 };

typedef struct Scan {
    CodeNames *found;
    GHashTable *in_function; // of CodeName, by its text
    guint function;
    bool has_instructions;
    GString *word;
} Scan;

guint64 hash_text(guint64 hash, const char *start, const char *end) {
    for (const char *at = start; at < end; at++)
        hash = hash_mix(hash, (guchar)*at);
    return hash;
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_')
        length++;
    return length;
}

static const char *after(const char *at, const char *prefix) {
    return g_str_has_prefix(at, prefix) ? at + strlen(prefix) : at;
}

// The operation of a line: after "%name =" in SPIR-V and LLVM IR, after any predicate in PTX.
static const char *operation_of(const char *first, const char *mention, size_t length) {
    if (mention == first)
        return g_str_has_prefix(first + length, " = ")
                   ? after(after(after(after(first + length + strlen(" = "), "Op"), "tail "),
                                 "musttail "),
                           "notail ")
                   : "";
    return *first == '@' ? after(first + strcspn(first, " \n"), " ") : first;
}

static bool defines(const char *line, const char *mention, const CodeName *name) {
    const char *first = line + strspn(line, " ");
    const size_t length = strlen(name->text);
    if (*name->text == 'B')
        return mention == line && mention[length] == ':';
    if (*name->text == '!')
        return mention == first && g_str_has_prefix(mention + length, " = ");
    const char *operation = operation_of(first, mention, length);
    if (g_str_has_prefix(operation, "getelementptr "))
        operation = "gep";
    const char *stem = name->text + 1;
    size_t stem_length = name->stem_length - 1;
    stem_length -= stem_length > 1 && stem[stem_length - 1] == '_';
    return stem_length > 0 && MIN(word_length(operation), LONGEST_STEM) == stem_length &&
           memcmp(operation, stem, stem_length) == 0;
}

static void add_mention(Scan *scan, const char *line, const char *start, size_t length) {
    size_t stem_length = length;
    while (g_ascii_isdigit(start[stem_length - 1]))
        stem_length--;
    const char *word =
        g_string_append_len(g_string_truncate(scan->word, 0), start, (gssize)length)->str;
    if (stem_length == length || (*start == 'B' && stem_length != strlen("BB")))
        return;
    const guint number = scan->found->lines->len;
    CodeName *name = g_hash_table_lookup(scan->in_function, word);
    if (!name) {
        name = g_new(CodeName, 1);
        *name = (CodeName){g_string_chunk_insert_const(scan->found->strings, word), stem_length,
                           scan->function, .first_use = G_MAXUINT};
        g_ptr_array_add(scan->found->names, name);
        g_hash_table_insert(scan->in_function, (char *)name->text, name);
    }
    if (!name->is_given && !g_hash_table_contains(scan->found->shared, word) &&
        defines(line, start, name)) {
        name->is_given = true;
        name->definition = number;
    } else {
        name->first_use = MIN(name->first_use, number);
    }
    g_array_append_vals(scan->found->mentions, &(Mention){start, name}, 1);
}

// Returns the line's end. What stands in a string is no name.
static const char *scan_line(Scan *scan, const char *line) {
    const char *at = line;
    while (*at && *at != '\n') {
        const bool has_sign = *at == '%' || *at == '!';
        size_t length = has_sign + word_length(at + has_sign);
        if (*at == '"') {
            for (length = 1; at[length] && !strchr("\"\n", at[length]);)
                length += at[length] == '\\' && at[length + 1] == '"' ? 2 : 1;
            length += at[length] == '"';
        } else if (g_str_has_prefix(at, "%BB")) {
            length = 1;
        } else if (has_sign ||
                   (g_str_has_prefix(at, "BB") && (at == line || !strchr("@.$", at[-1])))) {
            add_mention(scan, line, at, length);
        }
        at += MAX(length, 1);
    }
    return at + (*at == '\n');
}

// A blank line parts the functions. What the text has before them, they all can name.
static void end_function(Scan *scan) {
    const GPtrArray *names = scan->found->names;
    for (guint i = 0; scan->function == 0 && !scan->has_instructions && i < names->len; i++) {
        CodeName *name = names->pdata[i];
        if (*name->text == '%') {
            name->is_given = false;
            g_hash_table_add(scan->found->shared, (char *)name->text);
        }
    }
    g_hash_table_remove_all(scan->in_function);
    scan->function++;
}

// Keeps the mentions of given names, and gives each line its shape.
static void shape_lines(CodeNames *found) {
    Mention *mentions = (Mention *)found->mentions->data;
    guint kept = 0;
    for (guint i = 0; i < found->lines->len; i++) {
        CodeLine *line = &g_array_index(found->lines, CodeLine, i);
        const guint first = kept;
        const char *at = line->start;
        for (guint j = line->first_mention; j < line->end_mention; j++) {
            CodeName *name = mentions[j].name;
            if (!name->is_given)
                continue;
            if (name->first_use == G_MAXUINT)
                name->first_use = name->definition;
            line->shape =
                hash_mix(hash_text(line->shape, at, mentions[j].start + name->stem_length), 0);
            at = mentions[j].start + strlen(name->text);
            mentions[kept++] = mentions[j];
        }
        *line =
            (CodeLine){line->start, line->end, first, kept, hash_text(line->shape, at, line->end)};
    }
    g_array_set_size(found->mentions, kept);
}

CodeNames *code_names_new(const char *text) {
    enum { CHUNK_BYTES = 8192 };
    CodeNames *found = g_new(CodeNames, 1);
    *found = (CodeNames){
        g_array_new(FALSE, FALSE, sizeof(CodeLine)), g_array_new(FALSE, FALSE, sizeof(Mention)),
        g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal),
        g_string_chunk_new(CHUNK_BYTES)};
    g_autoptr(GHashTable) in_function = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) word = g_string_new(NULL);
    Scan scan = {found, in_function, .word = word};
    for (const char *at = text; *at;) {
        if (*at == '\n')
            end_function(&scan);
        scan.has_instructions |= *at == ' ';
        CodeLine line = {at, .first_mention = found->mentions->len, .shape = 1};
        at = line.end = scan_line(&scan, at);
        line.end_mention = found->mentions->len;
        g_array_append_val(found->lines, line);
    }
    shape_lines(found);
    return found;
}

void code_names_free(CodeNames *names) {
    g_array_unref(names->lines);
    g_array_unref(names->mentions);
    g_ptr_array_unref(names->names);
    g_hash_table_unref(names->shared);
    g_string_chunk_free(names->strings);
    g_free(names);
}
