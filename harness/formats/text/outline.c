#include "formats/text/outline.h"

struct Outline {
    GHashTable *functions; // the names so far
    const char *function;  // the one whose body is open, or NULL
    uint32_t function_depth;
    uint32_t depth;
    // The declaration that is open outside any function.
    bool declaring;
    bool initialised;  // it has an "="
    char *name;        // the word before its parameters
    uint32_t brackets; // open "(" and "["
};

// Words before a "(" that do not name the function being declared.
static const char *const qualifiers[] = {
    "__attribute__", "__launch_bounds__", "__cluster_dims__", "__align__", "__declspec",
    "alignas",       "decltype",          "layout",           "register",  NULL,
};

static const struct {
    const char *word;
    uint32_t ops;
} word_classes[] = {
    {"if", OP_BRANCH | OP_CONDITIONAL},
    {"for", OP_BRANCH | OP_CONDITIONAL},
    {"while", OP_BRANCH | OP_CONDITIONAL},
    {"switch", OP_BRANCH | OP_CONDITIONAL},
    {"goto", OP_BRANCH},
    {"break", OP_BRANCH},
    {"continue", OP_BRANCH},
    {"fma", OP_FMUL | OP_FADD},
    {"fmaf", OP_FMUL | OP_FADD},
};

// Parts of the names of built-in functions, in lower case.
static const struct {
    const char *part;
    uint32_t ops;
} call_classes[] = {
    {"barrier", OP_BARRIER},
    {"__sync", OP_BARRIER},
    {"atomic", OP_ATOMIC},
    {"interlocked", OP_ATOMIC},
};

Outline *outline_new(void) {
    Outline *outline = g_new0(Outline, 1);
    outline->functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return outline;
}

void outline_free(Outline *outline) {
    g_hash_table_unref(outline->functions);
    g_free(outline->name);
    g_free(outline);
}

// A word with any "@" before it, a string, or one character.
static size_t token_length(const char *at) {
    if (*at != '"' && *at != '\'')
        return MAX(1, (*at == '@') + strspn(at + (*at == '@'), WORD_CHARACTERS));
    size_t length = 1;
    while (at[length] && at[length] != *at)
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] != '\0');
}

static bool is_word(const char *token) {
    return g_ascii_isalpha(*token) || *token == '_';
}

static void end_declaration(Outline *outline) {
    g_clear_pointer(&outline->name, g_free);
    outline->declaring = outline->initialised = false;
    outline->brackets = 0;
}

static void read_declaration(Outline *outline, const char *token, const char *next) {
    outline->declaring = true;
    if (*token == '(' || *token == '[') {
        outline->brackets++;
    } else if (outline->brackets > 0) {
        outline->brackets -= *token == ')' || *token == ']';
    } else if (*token == '=') {
        outline->initialised = true;
    } else if (*token == '{' && outline->name && !outline->initialised) {
        if (!g_hash_table_contains(outline->functions, outline->name))
            g_hash_table_add(outline->functions, g_strdup(outline->name));
        outline->function = g_hash_table_lookup(outline->functions, outline->name);
        outline->function_depth = outline->depth;
        end_declaration(outline);
    } else if (strchr("{};", *token)) {
        end_declaration(outline);
    } else if (!outline->name && is_word(token) && *next == '(' &&
               !g_strv_contains(qualifiers, token)) {
        outline->name = g_strdup(token);
    }
}

static uint32_t word_ops(const Outline *outline, const char *word, const char *next) {
    if (*next == '(' && g_hash_table_contains(outline->functions, word))
        return OP_CALL;
    for (size_t i = 0; i < G_N_ELEMENTS(word_classes); i++)
        if (g_str_equal(word, word_classes[i].word))
            return word_classes[i].ops;
    for (size_t i = 0; *next == '(' && i < G_N_ELEMENTS(call_classes); i++)
        if (strcasestr(word, call_classes[i].part))
            return call_classes[i].ops;
    return 0;
}

static uint32_t token_ops(const Outline *outline, const char *token, const char *next,
                          bool after_value) {
    if (is_word(token))
        return word_ops(outline, token, next);
    if (*token == ']' && next[0] == '=' && next[1] != '=')
        return OP_STORE;
    if (*token == ']')
        return *next && strchr("+-*/%&|^", *next) && next[1] == '=' ? OP_LOAD | OP_STORE : OP_LOAD;
    if (!after_value)
        return 0;
    if (*token == '+' || (*token == '-' && *next != '>'))
        return OP_FADD;
    if (*token == '*' && *next != ')')
        return OP_FMUL;
    return *token == '/' ? OP_FDIV : 0;
}

OutlineLine outline_read(Outline *outline, const char *code) {
    OutlineLine line = {.function = outline->function, .depth = outline->depth};
    line.depth -= *code == '}' && line.depth > 0;
    g_autoptr(GString) token = g_string_new(NULL);
    bool after_value = false;
    for (const char *at = *code == '#' ? "" : code; *at;) {
        g_string_append_len(g_string_truncate(token, 0), at, (gssize)token_length(at));
        at += token->len;
        at += strspn(at, " ");
        const char first = token->str[0];
        if (outline->function)
            line.ops |= token_ops(outline, token->str, at, after_value);
        else
            read_declaration(outline, token->str, at);
        if (!line.function)
            line.function = outline->function;
        outline->depth += first == '{';
        outline->depth -= first == '}' && outline->depth > 0;
        if (outline->depth <= outline->function_depth)
            outline->function = NULL;
        after_value = strchr(WORD_CHARACTERS ")].", first) && !g_str_equal(token->str, "return");
    }
    line.undecided = !line.function && outline->declaring;
    if (!line.function)
        line.ops = OP_HOUSEKEEPING;
    return line;
}
