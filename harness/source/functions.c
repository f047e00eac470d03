#include "source/functions.h"

enum { NO_TOKEN = UINT32_MAX };

static bool is_attribute(const Token *token) {
    static const char *const words[] = {"layout",   "noexcept", "decltype", "requires", "throw",
                                        "register", "alignas",  "sizeof",   NULL};
    return token_is_any_word(token, words) ||
           (token->length > 4 && strncmp(token->text, "__", 2) == 0 &&
            strncmp(token->text + token->length - 2, "__", 2) == 0);
}

// The name before the "(" at `index`, or before the template arguments that are.
static uint32_t name_before(const GArray *code, uint32_t index, uint32_t last_template) {
    const Token *before = token_at(code, index - 1LL);
    if (token_is_sign(before, ">"))
        return last_template;
    return token_is_name(before) && !is_attribute(before) ? index - 1 : NO_TOKEN;
}

// The last name with parameters before the brace, or before a constructor's initialisers.
static uint32_t c_function_name(const GArray *code, uint32_t brace) {
    uint32_t name = NO_TOKEN;
    uint32_t last_template = NO_TOKEN;
    for (uint32_t i = token_at(code, brace)->statement; i < brace; i++) {
        const Token *token = token_at(code, i);
        const Token *next = token_at(code, token->closing + 1LL);
        if (token_is_name(token) && token_is_sign(next, "<"))
            last_template = i;
        if (token_is_sign(token, "(") && name_before(code, i, last_template) != NO_TOKEN)
            name = name_before(code, i, last_template);
        if (name != NO_TOKEN && token_is_sign(token, "(") && token_is_sign(next, ":"))
            break;
        i = token->closing;
    }
    return name;
}

static uint32_t name_after_word(const GArray *code, uint32_t end, const char *word) {
    for (uint32_t i = token_at(code, end)->statement; i < end; i++)
        if (token_is_word(token_at(code, i), word) && token_is_name(token_at(code, i + 1)))
            return i + 1;
    return NO_TOKEN;
}

static size_t indent_of(const Source *source, const Token *token) {
    return strspn(source_line_text(source, token->line), " \t");
}

static uint32_t end_of_indented(const Source *source, const GArray *code, uint32_t colon) {
    const size_t indent = indent_of(source, token_at(code, token_at(code, colon)->statement));
    uint32_t next = colon + 1;
    while (next < code->len && (token_at(code, next)->statement != next ||
                                indent_of(source, token_at(code, next)) > indent))
        next++;
    return next - 1;
}

// Of a statement's colons, only the first after a `def` need be tried.
static bool opens_block(const Syntax *syntax, const GArray *code, uint32_t index, uint32_t tried) {
    const Token *token = token_at(code, index);
    return token_is_sign(token, syntax->is_indented ? ":" : "{") && !token->in_brackets &&
           token->statement != tried && !token_is_sign(token_at(code, index - 1LL), "=");
}

GArray *definitions_find(const Source *source, const GArray *code) {
    const Syntax *syntax = source_language(source)->syntax;
    GArray *definitions = g_array_new(FALSE, FALSE, sizeof(Definition));
    uint32_t tried = NO_TOKEN;
    for (uint32_t i = 0; syntax->has_functions && i < code->len; i++) {
        if (!opens_block(syntax, code, i, tried))
            continue;
        tried = token_at(code, i)->statement;
        Definition definition = {.first = tried,
                                 .name = syntax->function_word
                                             ? name_after_word(code, i, syntax->function_word)
                                             : c_function_name(code, i)};
        if (definition.name == NO_TOKEN)
            continue;
        i = syntax->is_indented ? end_of_indented(source, code, i) : token_at(code, i)->closing;
        definition.last = i;
        g_array_append_val(definitions, definition);
    }
    return definitions;
}

// `float x =`, `let x:` and `(float *x,` all have a name or a star before the variable.
static bool declares_variable(const GArray *code, uint32_t index) {
    static const char *const others[] = {"return", "else",   "case",  "do",     "goto",  "break",
                                         "struct", "using",  "new",   "delete", "throw", "in",
                                         "as",     "sizeof", "const", NULL};
    const Token *before = token_at(code, index - 1LL);
    const bool pointer =
        token_is_sign(before, "*") && token_at(code, index)->statement == index - 2;
    before = pointer ? token_at(code, index - 2LL) : before;
    return token_is_name(token_at(code, index)) && token_is_name(before) &&
           !token_is_any_word(before, others) &&
           token_is_sign(token_at(code, index + 1LL), "=;,:[");
}

// A parameter's name is the last of at least two tokens, or stands before its type.
static bool has_parameters(const Syntax *syntax, const GArray *code, Definition definition) {
    uint32_t open = definition.name;
    while (open < definition.last && !token_is_sign(token_at(code, open), "("))
        open++;
    const uint32_t close = token_at(code, open)->closing;
    if (syntax->function_word)
        return close > open + 1;
    for (uint32_t i = open + 2; i < close; i++)
        if (token_is_name(token_at(code, i)) && token_is_sign(token_at(code, i + 1), ",):[=") &&
            !token_is_sign(token_at(code, i - 1), ","))
            return true;
    return false;
}

bool definition_has_variables(const Source *source, const GArray *code, Definition definition) {
    const Syntax *syntax = source_language(source)->syntax;
    for (uint32_t i = definition.name + 1; i < definition.last; i++)
        if (syntax->is_indented
                ? token_at(code, i)->statement == i && token_is_sign(token_at(code, i + 1), "=")
                : declares_variable(code, i))
            return true;
    return has_parameters(syntax, code, definition);
}

char *name_as_spelt(const char *name) {
    const size_t end = strcspn(name, "<");
    if (name[end] && !g_str_has_suffix(name, ">"))
        return NULL;
    size_t start = end;
    while (start > 0 && name[start - 1] != ':')
        start--;
    return g_strndup(name + start, end - start);
}
