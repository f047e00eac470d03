#include "source/names.h"

#include "source/functions.h"

struct SourceName {
    uint32_t id;
    bool function;    // declared as one
    bool bare;        // also written with no arguments: a pointer to it, or a class of its name
    bool macro;       // defined as one
    bool hides_names; // as a macro, it has a name in it
};

typedef enum Fact {
    DECLARED_ON_LINE,
    DECLARED_IN_STATEMENT,
    CALLED_ON_LINE,
} Fact;

typedef struct LineFacts {
    uint32_t statements[2]; // its first and its last, each plus one; 0 if it has no token
    bool macro;
} LineFacts;

typedef struct FileFacts {
    const Language *language;
    Tokens tokens;
    GHashTable *facts; // of fact_key
    LineFacts *lines;  // indexed by line
} FileFacts;

struct SourceNames {
    GHashTable *by_name;
    GHashTable *files; // Source -> FileFacts
    GString *scratch;
};

static void *fact_key(Fact fact, const SourceName *symbol, uint32_t where) {
    G_STATIC_ASSERT(sizeof(void *) == sizeof(uint64_t));
    return (void *)((uint64_t)symbol->id << 34 | (uint64_t)fact << 32 | where);
}

static SourceName *intern(SourceNames *names, const char *text, size_t length) {
    g_string_append_len(g_string_truncate(names->scratch, 0), text, (gssize)length);
    SourceName *symbol = g_hash_table_lookup(names->by_name, names->scratch->str);
    if (!symbol) {
        symbol = g_new0(SourceName, 1);
        symbol->id = g_hash_table_size(names->by_name);
        g_hash_table_insert(names->by_name, g_strdup(names->scratch->str), symbol);
    }
    return symbol;
}

static void note_macros(SourceNames *names, const GArray *directives) {
    for (uint32_t i = 0; i < directives->len; i++) {
        const Token *token = token_at(directives, i);
        const uint32_t name = token->statement + 2;
        if (i < name || !token_is_word(token_at(directives, name - 1), "define"))
            continue;
        const Token *macro = token_at(directives, name);
        SourceName *symbol = intern(names, macro->text, macro->length);
        symbol->macro = true;
        symbol->hides_names |= i > name && token_is_name(token);
    }
}

static void note_define(SourceNames *names, const char *define) {
    const size_t length = strcspn(define, "=(");
    SourceName *symbol = intern(names, define, length);
    symbol->macro = true;
    symbol->hides_names |= strspn(define + length, "=-.0123456789") != strlen(define + length);
}

// A name in capitals that no source defines may be a macro of the command line or of the system.
static bool may_hide_names(const SourceName *symbol, const Token *token) {
    if (symbol->macro)
        return symbol->hides_names;
    for (uint32_t i = 0; i < token->length; i++)
        if (g_ascii_islower(token->text[i]))
            return false;
    return token->length > 1;
}

static bool is_type_word(const Token *token) {
    static const char *const others[] = {"return", "else", "case", "do", "goto", "sizeof", NULL};
    return token_is_name(token) && !token_is_any_word(token, others);
}

// A declarator follows a type, a pointer's star, an attribute or another declarator's comma.
static bool may_be_declarator(const GArray *code, int64_t index) {
    const Token *before = token_at(code, index - 1);
    if (token_is_sign(before, "}"))
        return token_is_sign(token_at(code, index + 1), ";,[=") || token_at(code, index)->top_level;
    if (token_is_sign(before, ">"))
        return !token_is_sign(token_at(code, index - 2), "-");
    return is_type_word(before) || token_is_sign(before, "*&^,)]:") ||
           token_at(code, index)->top_level;
}

static void note_call(FileFacts *file, SourceName *symbol, uint32_t index) {
    const GArray *code = file->tokens.code;
    const Token *name = token_at(code, index);
    const Token *open = token_at(code, index + 1);
    const uint32_t lines[] = {name->line, open->line, token_at(code, open->closing)->line,
                              token_at(code, name->statement)->line};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        g_hash_table_add(file->facts, fact_key(CALLED_ON_LINE, symbol, lines[i]));
    const char *word = file->language->syntax->function_word;
    const Token *before = token_at(code, index - 1LL);
    symbol->function |=
        word ? token_is_word(before, word) : name->top_level || is_type_word(before);
}

// Operators, loops and the end of a scope call these, with no name.
static bool is_called_unseen(const Syntax *syntax, const Token *name, bool in_trait) {
    static const char *const of_loops[] = {"begin", "end", NULL};
    return in_trait || token_is_any_word(name, of_loops) ||
           (syntax->is_indented && strncmp(name->text, "__", 2) == 0);
}

// The last token of the use of a macro that starts here, or -1.
static int64_t end_of_macro(const FileFacts *file, const SourceName *symbol, uint32_t index) {
    const GArray *code = file->tokens.code;
    const Syntax *syntax = file->language->syntax;
    const Token *next = token_at(code, index + 1);
    if (syntax->has_traits && token_is_sign(next, "!") &&
        token_is_sign(token_at(code, index + 2), "([{"))
        return token_at(code, index + 2)->closing;
    if (syntax->function_word || !may_hide_names(symbol, token_at(code, index)))
        return -1;
    return token_is_sign(next, "(") ? next->closing : index;
}

static void note_name(FileFacts *file, SourceName *symbol, uint32_t index, bool in_trait) {
    const GArray *code = file->tokens.code;
    const Token *token = token_at(code, index);
    const bool called = token_is_sign(token_at(code, index + 1), "(");
    if (called)
        note_call(file, symbol, index);
    symbol->bare |= !called || is_called_unseen(file->language->syntax, token, in_trait);
    if (!file->language->declares_as_c || may_be_declarator(code, index)) {
        g_hash_table_add(file->facts, fact_key(DECLARED_ON_LINE, symbol, token->line));
        g_hash_table_add(file->facts,
                         fact_key(DECLARED_IN_STATEMENT, symbol, token->statement + 1));
    }
    // `uniform Block { … } name;` is one declaration from its first line on.
    const Token *before = token_at(code, index - 1LL);
    if (token_is_sign(before, "}") && token_is_sign(token_at(code, index + 1), ";,[="))
        g_hash_table_add(file->facts, fact_key(DECLARED_IN_STATEMENT, symbol,
                                               token_at(code, before->opening)->statement + 1));
}

// Whether the token is the name in a function's definition within `impl … for`.
static bool follows_traits(const GArray *code, uint32_t index, int64_t *trait_end) {
    const Token *token = token_at(code, index);
    if (token_is_sign(token, "{") && !token->in_brackets &&
        token_is_word(token_at(code, token->statement), "impl"))
        for (uint32_t i = token->statement; i < index; i++)
            if (token_is_word(token_at(code, i), "for"))
                *trait_end = MAX(*trait_end, token->closing);
    return index <= *trait_end && token_is_word(token_at(code, index - 1LL), "fn");
}

static void note_names(SourceNames *names, FileFacts *file) {
    const GArray *code = file->tokens.code;
    int64_t macro_end = -1; // the last token of the macro uses so far
    int64_t trait_end = -1;
    for (uint32_t i = 0; i < code->len; i++) {
        const Token *token = token_at(code, i);
        LineFacts *line = &file->lines[token->line];
        line->statements[0] = line->statements[0] ? line->statements[0] : token->statement + 1;
        line->statements[1] = token->statement + 1;
        const bool in_trait =
            file->language->syntax->has_traits && follows_traits(code, i, &trait_end);
        if (token_is_name(token)) {
            SourceName *symbol = intern(names, token->text, token->length);
            note_name(file, symbol, i, in_trait);
            const int64_t end = end_of_macro(file, symbol, i);
            macro_end = MAX(macro_end, end);
            file->lines[token_at(code, token->statement)->line].macro |= end >= 0;
        }
        line->macro |= i <= macro_end;
    }
}

// Some compilers place a macro's work in its definition.
static void note_macro_lines(FileFacts *file) {
    for (uint32_t i = 0; i < file->tokens.directives->len; i++) {
        const Token *token = token_at(file->tokens.directives, i);
        if (token_is_word(token_at(file->tokens.directives, token->statement + 1), "define"))
            file->lines[token->line].macro = true;
    }
}

static void file_facts_free(void *data) {
    FileFacts *file = data;
    g_hash_table_unref(file->facts);
    g_free(file->lines);
    g_free(file);
}

SourceNames *source_names_new(const GPtrArray *sources, const GPtrArray *defines) {
    SourceNames *names = g_new(SourceNames, 1);
    *names =
        (SourceNames){.by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                      .files = g_hash_table_new_full(NULL, NULL, NULL, file_facts_free),
                      .scratch = g_string_new(NULL)};
    for (guint i = 0; defines && i < defines->len; i++)
        note_define(names, defines->pdata[i]);
    // Macros first: one file uses what another defines.
    for (guint i = 0; i < sources->len; i++) {
        FileFacts *file = g_new(FileFacts, 1);
        *file = (FileFacts){.language = source_language(sources->pdata[i]),
                            .tokens = tokens_scan(sources->pdata[i]),
                            .facts = g_hash_table_new(NULL, NULL),
                            .lines = g_new0(LineFacts, source_line_count(sources->pdata[i]) + 1)};
        g_hash_table_insert(names->files, sources->pdata[i], file);
        note_macros(names, file->tokens.directives);
    }
    for (guint i = 0; i < sources->len; i++) {
        FileFacts *file = g_hash_table_lookup(names->files, sources->pdata[i]);
        note_names(names, file);
        note_macro_lines(file);
        tokens_clear(&file->tokens);
    }
    return names;
}

void source_names_free(SourceNames *names) {
    g_hash_table_unref(names->by_name);
    g_hash_table_unref(names->files);
    g_string_free(names->scratch, TRUE);
    g_free(names);
}

const SourceName *source_names_find(const SourceNames *names, const char *name) {
    g_autofree char *spelt = name_as_spelt(name);
    return spelt ? g_hash_table_lookup(names->by_name, spelt) : NULL;
}

bool source_name_is_plain_function(const SourceName *symbol) {
    return symbol->function && !symbol->bare && !symbol->macro;
}

// NULL for a line that the index does not have.
static const FileFacts *file_with_line(const SourceNames *names, const Source *source,
                                       uint32_t line) {
    return line <= source_line_count(source) ? g_hash_table_lookup(names->files, source) : NULL;
}

bool source_names_declared_at(const SourceNames *names, const SourceName *symbol,
                              const Source *source, uint32_t line) {
    const FileFacts *file = file_with_line(names, source, line);
    if (!file)
        return false;
    const uint32_t *statements = file->lines[line].statements;
    return g_hash_table_contains(file->facts, fact_key(DECLARED_ON_LINE, symbol, line)) ||
           g_hash_table_contains(file->facts,
                                 fact_key(DECLARED_IN_STATEMENT, symbol, statements[0])) ||
           g_hash_table_contains(file->facts,
                                 fact_key(DECLARED_IN_STATEMENT, symbol, statements[1]));
}

bool source_names_called_at(const SourceNames *names, const SourceName *symbol,
                            const Source *source, uint32_t line) {
    const FileFacts *file = file_with_line(names, source, line);
    return file && g_hash_table_contains(file->facts, fact_key(CALLED_ON_LINE, symbol, line));
}

bool source_names_macro_at(const SourceNames *names, const Source *source, uint32_t line) {
    const FileFacts *file = file_with_line(names, source, line);
    return file && file->lines[line].macro;
}
