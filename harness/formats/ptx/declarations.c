// The syntax of PTX's declarations.
#include "formats/ptx/reader.h"

static const char *const spaces[] = {".reg",   ".sreg",  ".const",  ".global",
                                     ".local", ".param", ".shared", ".tex"};

static const struct {
    const char *name;
    int64_t bits;
} types[] = {
    {".b32", 32},   {".b64", 64},    {".f32", 32},       {".pred", 1},  {".b8", 8},
    {".b16", 16},   {".b128", 128},  {".u8", 8},         {".u16", 16},  {".u32", 32},
    {".u64", 64},   {".s8", 8},      {".s16", 16},       {".s32", 32},  {".s64", 64},
    {".f16", 16},   {".f16x2", 32},  {".f64", 64},       {".bf16", 16}, {".bf16x2", 32},
    {".texref", 0}, {".surfref", 0}, {".samplerref", 0},
};

static bool is_word(const char *at, const char *word) {
    const size_t length = strlen(word);
    return strncmp(at, word, length) == 0 && ptx_word_length(at + length) == 0;
}

static int64_t number_at(const char *text) {
    const uint64_t number = g_ascii_strtoull(text, NULL, 0);
    return (int64_t)MIN(number, INT64_MAX);
}

static bool read_space(PtxDeclaration *declaration, const char *at) {
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        if (is_word(at, spaces[i])) {
            *(declaration->pointee ? &declaration->pointee : &declaration->space) = spaces[i];
            return true;
        }
    }
    return false;
}

static void read_type(PtxDeclaration *declaration, const char *at) {
    if (declaration->type && !declaration->is_known)
        return;
    declaration->is_known = false;
    for (size_t i = 0; !declaration->type && i < G_N_ELEMENTS(types); i++) {
        if (is_word(at, types[i].name)) {
            declaration->is_known = true;
            declaration->bits = types[i].bits;
        }
    }
    declaration->type = at;
}

// Takes one dotted word. Returns what follows it and its operand.
static const char *read_word(PtxDeclaration *declaration, const char *at) {
    const char *end = at + 1 + ptx_word_length(at + 1);
    end += strspn(end, " ");
    if (is_word(at, ".align")) {
        // After `.ptr` it is about what is pointed to.
        if (!declaration->pointee)
            declaration->alignment = MIN(number_at(end), INT32_MAX);
        return end + ptx_word_length(end);
    }
    if (is_word(at, ".attribute")) {
        for (int depth = 0; *end;) {
            depth += (*end == '(') - (*end == ')');
            end++;
            if (depth <= 0)
                break;
        }
    } else if (is_word(at, ".extern")) {
        declaration->is_extern = true;
    } else if (is_word(at, ".visible") || is_word(at, ".weak") || is_word(at, ".common")) {
        declaration->is_visible = true;
    } else if (is_word(at, ".ptr")) {
        declaration->pointee = "";
    } else if (is_word(at, ".v2") || is_word(at, ".v4") || is_word(at, ".v8")) {
        declaration->lanes = at[2] - '0';
    } else if (declaration->pointee &&
               (is_word(at, ".texref") || is_word(at, ".surfref") || is_word(at, ".samplerref"))) {
        declaration->pointee = ".tex";
    } else if (!read_space(declaration, at)) {
        read_type(declaration, at);
    }
    return end;
}

bool ptx_declaration_begin(PtxDeclaration *declaration, const char *text) {
    *declaration = (PtxDeclaration){.lanes = 1};
    const char *at = text + strspn(text, " ");
    while (*at == '.') {
        at = read_word(declaration, at);
        at += strspn(at, " ");
    }
    declaration->rest = at;
    declaration->bits *= declaration->lanes;
    declaration->elements = 1;
    declaration->alignment = MAX(declaration->alignment, ptx_declaration_bytes(declaration));
    return declaration->space;
}

// To the comma or the parenthesis that ends a variable.
static const char *skip_value(const char *at) {
    for (int depth = 0; *at && (depth > 0 || !strchr(",)", *at)); at++)
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
    return at;
}

bool ptx_declaration_next(PtxDeclaration *declaration) {
    const char *at = declaration->rest + strspn(declaration->rest, ", ");
    declaration->name = at;
    declaration->name_length = ptx_word_length(at);
    if (declaration->name_length == 0)
        return false;
    at += declaration->name_length;
    at += *at == ' ';
    declaration->family = *at == '<' ? number_at(at + 1) : UNKNOWN;
    for (declaration->elements = 1; *at == '['; at += strspn(at, "] ")) {
        declaration->elements = figure_times(declaration->elements, (uint64_t)number_at(at + 1));
        at += strcspn(at, "]");
    }
    declaration->rest = skip_value(at);
    return true;
}

int64_t ptx_declaration_bytes(const PtxDeclaration *declaration) {
    enum { HANDLE_BYTES = 8 };
    const uint64_t bytes = (uint64_t)(declaration->bits + CHAR_BIT - 1) / CHAR_BIT;
    return figure_times(declaration->elements, bytes > 0 ? bytes : HANDLE_BYTES);
}

const char *ptx_function_name(const char *directive) {
    const char *at = directive;
    while (*at == '.' && !is_word(at, ".entry") && !is_word(at, ".func")) {
        at += 1 + ptx_word_length(at + 1);
        at += strspn(at, " ");
    }
    if (*at != '.')
        return NULL;
    // An attribute and the result come first.
    for (int depth = 0; *at && (depth > 0 || ptx_word_length(at) == 0); at++) {
        depth += (*at == '(') - (*at == ')');
        at += *at == '.' ? ptx_word_length(at + 1) : 0;
    }
    return *at ? at : NULL;
}
