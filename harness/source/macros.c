#include "source/macros.h"

#include "source/lexer.h"

enum { DEEPEST_EXPANSION = 32, MOST_STEPS = 4096 };

typedef enum MacroState {
    MACRO_UNKNOWN,
    MACRO_UNDEFINED,
    MACRO_DEFINED,
} MacroState;

typedef struct Macro {
    MacroState state;
    char text[]; // what it stands for
} Macro;

struct Macros {
    GHashTable *by_name;
    bool complete;
};

static Lexer start_as_c(const char *text) {
    static const Language c = {.comment = "//", .syntax = &c_syntax};
    return lexer_start(&c, text);
}

static void set_macro(Macros *macros, const Lexer *name, MacroState state, const char *text) {
    Macro *macro = g_malloc(sizeof(Macro) + strlen(text) + 1);
    macro->state = state;
    memcpy(macro->text, text, strlen(text) + 1);
    g_hash_table_insert(macros->by_name, g_strndup(name->text, name->length), macro);
}

void macros_define(Macros *macros, const char *definition, bool certain) {
    Lexer name = start_as_c(definition);
    if (!lexer_next_token(&name))
        return;
    const char *rest = name.text + name.length;
    set_macro(macros, &name, certain ? MACRO_DEFINED : MACRO_UNKNOWN,
              certain && *rest != '(' ? rest : UNKNOWN_SIGN);
}

void macros_undefine(Macros *macros, const char *name, bool certain) {
    Lexer at = start_as_c(name);
    if (lexer_next_token(&at))
        set_macro(macros, &at, certain ? MACRO_UNDEFINED : MACRO_UNKNOWN,
                  certain ? "0" : UNKNOWN_SIGN);
}

Macros *macros_new(const GPtrArray *defines, bool complete) {
    Macros *macros = g_new(Macros, 1);
    *macros = (Macros){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), complete};
    for (guint i = 0; defines && i < defines->len; i++) {
        const char *define = defines->pdata[i];
        const int length = (int)strcspn(define, "=");
        g_autofree char *definition =
            g_strdup_printf("%.*s %s", length, define, define[length] ? define + length + 1 : "1");
        macros_define(macros, definition, true);
    }
    return macros;
}

void macros_free(Macros *macros) {
    g_hash_table_unref(macros->by_name);
    g_free(macros);
}

static const Macro *macro_at(const Macros *macros, const Lexer *at) {
    g_autofree char *name = g_strndup(at->text, at->length);
    return g_hash_table_lookup(macros->by_name, name);
}

static const char *read_defined(const Macros *macros, Lexer *at) {
    static const char *const values[] = {
        [MACRO_UNKNOWN] = UNKNOWN_SIGN, [MACRO_UNDEFINED] = "0", [MACRO_DEFINED] = "1"};
    const bool bracketed = lexer_next_token(at) && lexer_at_sign(at, "(") && lexer_next_token(at);
    const Macro *macro = macro_at(macros, at);
    if (bracketed)
        lexer_next_token(at);
    return values[macro ? macro->state : macros->complete ? MACRO_UNDEFINED : MACRO_UNKNOWN];
}

// False for macros that never end.
static bool expand(const Macros *macros, const char *text, GString *out, int depth, int *steps) {
    for (Lexer at = start_as_c(text); lexer_next(&at);) {
        if (depth > DEEPEST_EXPANSION || ++*steps > MOST_STEPS)
            return false;
        const Macro *macro = at.kind == LEXEME_NAME ? macro_at(macros, &at) : NULL;
        if (at.kind != LEXEME_NAME)
            g_string_append_len(out, at.text, at.length);
        else if (lexer_at_word(&at, "defined"))
            g_string_append(out, read_defined(macros, &at));
        else if (!macro)
            g_string_append(out, macros->complete ? "0" : UNKNOWN_SIGN);
        else if (!expand(macros, macro->text, out, depth + 1, steps))
            return false;
    }
    return true;
}

char *macros_expand(const Macros *macros, const char *text) {
    GString *out = g_string_new(NULL);
    int steps = 0;
    if (!expand(macros, text, out, 0, &steps))
        g_string_assign(out, UNKNOWN_SIGN);
    return g_string_free(out, FALSE);
}
