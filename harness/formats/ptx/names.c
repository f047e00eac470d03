#include "formats/ptx/names.h"

enum { DYNAMIC_SHARED_ALIGNMENT = 16, MOST_DIGITS = 10 };

// ptxas lays shared variables out by these ranks, and within one in the order of the text.
typedef enum SharedRank {
    RANK_VISIBLE,
    RANK_IN_VISIBLE_FUNCTION,
    RANK_PRIVATE,
    RANK_IN_PRIVATE_FUNCTION,
    RANK_UNUSED_IN_KERNEL,
    RANK_UNUSED_IN_FUNCTION,
} SharedRank;

struct Names {
    PtxReader *reader;
    GHashTable *single;   // of Binding, by name
    GHashTable *families; // of Binding, by stem
    GPtrArray *open;      // the Bindings of the open scopes, with NULL where each starts
    GPtrArray *closed;
    GString *word;
    guint count;
};

static void binding_free(void *data) {
    Binding *binding = data;
    if (binding && binding->members)
        g_hash_table_unref(binding->members);
    g_free(binding);
}

Names *names_new(PtxReader *reader) {
    Names *names = g_new(Names, 1);
    *names = (Names){
        .reader = reader,
        .single = g_hash_table_new(g_str_hash, g_str_equal),
        .families = g_hash_table_new(g_str_hash, g_str_equal),
        .open = g_ptr_array_new_with_free_func(binding_free),
        .closed = g_ptr_array_new_with_free_func(binding_free),
        .word = g_string_new(NULL),
    };
    return names;
}

void names_free(Names *names) {
    g_hash_table_unref(names->single);
    g_hash_table_unref(names->families);
    g_ptr_array_unref(names->open);
    g_ptr_array_unref(names->closed);
    g_string_free(names->word, TRUE);
    g_free(names);
}

static GHashTable *table_of(const Names *names, const Binding *binding) {
    return binding->family == UNKNOWN ? names->single : names->families;
}

void names_open_scope(Names *names) {
    g_ptr_array_add(names->open, NULL);
}

void names_close_scope(Names *names) {
    for (Binding *last; (last = g_ptr_array_steal_index(names->open, names->open->len - 1));) {
        if (last->hidden)
            g_hash_table_insert(table_of(names, last), (char *)last->name, last->hidden);
        else
            g_hash_table_remove(table_of(names, last), last->name);
        g_ptr_array_add(names->closed, last);
    }
}

void names_forget_closed(Names *names) {
    g_ptr_array_set_size(names->closed, 0);
}

static Binding *bind(Names *names, BindingKind kind, const char *name, size_t length,
                     int64_t family) {
    Binding *binding = g_new(Binding, 1);
    *binding =
        (Binding){kind, g_string_chunk_insert_len(names->reader->strings, name, (gssize)length),
                  .family = family, .order = ++names->count};
    binding->hidden = g_hash_table_lookup(table_of(names, binding), binding->name);
    g_hash_table_insert(table_of(names, binding), (char *)binding->name, binding);
    g_ptr_array_add(names->open, binding);
    return binding;
}

Symbol *names_declare_function(Names *names, const char *name, size_t length) {
    Binding *binding = bind(names, BINDING_OTHER, name, length, UNKNOWN);
    return binding->symbol = symbols_get(names->reader->symbols, binding->name);
}

Binding *names_declare_label(Names *names, const char *name) {
    return bind(names, BINDING_LABEL, name, strlen(name), UNKNOWN);
}

static int64_t bytes_of(const PtxDeclaration *declaration) {
    const int64_t one = ptx_declaration_bytes(declaration);
    if (declaration->family <= 1)
        return one;
    return figure_plus(one, figure_times(figure_round_up(one, declaration->alignment),
                                         (uint64_t)declaration->family - 1));
}

static int64_t shared_order(SharedRank rank, const Binding *binding) {
    return (int64_t)rank * UINT32_MAX + binding->order;
}

// A function's own shared variables take their room even if no instruction names them.
static void declare_shared(Names *names, Binding *binding, const PtxDeclaration *declaration,
                           Symbol *owner) {
    PtxReader *reader = names->reader;
    if (declaration->is_extern && declaration->elements == 0) {
        reader->dynamic_alignment =
            MAX(reader->dynamic_alignment, MAX(declaration->alignment, DYNAMIC_SHARED_ALIGNMENT));
        return;
    }
    if (owner) {
        g_autofree char *unique = g_strdup_printf("%u", binding->order);
        symbol_use(owner, binding->symbol = symbols_get(reader->symbols, unique));
    }
    Symbol *symbol = binding->symbol;
    symbol->shared_bytes = bytes_of(declaration);
    symbol->shared_alignment = declaration->alignment;
    if (owner)
        symbol->shared_order = shared_order(
            owner->is_kernel ? RANK_UNUSED_IN_KERNEL : RANK_UNUSED_IN_FUNCTION, binding);
    else
        symbol->shared_order = shared_order(
            declaration->is_visible || declaration->is_extern ? RANK_VISIBLE : RANK_PRIVATE,
            binding);
}

// A table of functions brings them into each kernel that uses it.
static void use_initial_values(Names *names, Symbol *user, const PtxDeclaration *declaration) {
    const char *rest = declaration->name + declaration->name_length;
    size_t length = 0;
    for (const char *name; (name = ptx_next_name(&rest, &length)) && name < declaration->rest;) {
        const Binding *used = g_ascii_isdigit(*name) ? NULL : names_find(names, name, length);
        if (used && used->symbol)
            symbol_use(user, used->symbol);
    }
}

static void declare_variable(Names *names, const PtxDeclaration *declaration, Symbol *owner) {
    PtxReader *reader = names->reader;
    const bool is_register = g_str_equal(declaration->space, ".reg");
    Binding *binding = bind(names, is_register ? BINDING_REGISTER : BINDING_OTHER,
                            declaration->name, declaration->name_length, declaration->family);
    if (is_register) {
        const char *type = declaration->type ? declaration->type : ".";
        binding->bits = declaration->bits;
        binding->type = program_printf(reader->program, "%s%.*s",
                                       declaration->lanes == 1   ? ""
                                       : declaration->lanes == 2 ? ".v2 "
                                                                 : ".v4 ",
                                       1 + (int)ptx_word_length(type + 1), type);
        return;
    }
    ptx_define(reader, binding->name, declaration->name_length,
               FIRST_VARIABLE_ADDRESS + reader->variables->len);
    g_ptr_array_add(reader->variables, (char *)binding->name);
    if (!owner) {
        binding->symbol = symbols_get(reader->symbols, binding->name);
        use_initial_values(names, binding->symbol, declaration);
    }
    if (g_str_equal(declaration->space, ".shared"))
        declare_shared(names, binding, declaration, owner);
    else if (owner && g_str_equal(declaration->space, ".local"))
        owner->local_bytes = figure_plus(
            figure_round_up(owner->local_bytes, declaration->alignment), bytes_of(declaration));
}

const char *names_declare(Names *names, const Statement *statement, const char *text,
                          Symbol *owner) {
    PtxDeclaration declaration;
    if (!ptx_declaration_begin(&declaration, text))
        return NULL;
    if (!declaration.type)
        ptx_invalid(names->reader, statement->line, "a declaration has no type: %.60s", text);
    else if (!declaration.is_known)
        ptx_invalid(names->reader, statement->line, "unknown type %.*s",
                    1 + (int)ptx_word_length(declaration.type + 1), declaration.type);
    while (ptx_declaration_next(&declaration))
        declare_variable(names, &declaration, owner);
    return declaration.rest;
}

static Binding *member_of(Binding *family, const char *name, size_t length) {
    if (!family->members)
        family->members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *key = g_strndup(name, length);
    Binding *member = g_hash_table_lookup(family->members, key);
    if (!member) {
        member = g_new(Binding, 1);
        *member = (Binding){family->kind,          key,          family->symbol,
                            family->type,          family->bits, .is_numbered = true,
                            .order = family->order};
        g_hash_table_insert(family->members, g_steal_pointer(&key), member);
    }
    return member;
}

Binding *names_find(Names *names, const char *name, size_t length) {
    GString *word = g_string_append_len(g_string_truncate(names->word, 0), name, (gssize)length);
    Binding *found = g_hash_table_lookup(names->single, word->str);
    int64_t number = 0;
    for (int64_t unit = 1; word->len > 1 && length - word->len < MOST_DIGITS &&
                           g_ascii_isdigit(word->str[word->len - 1]);
         unit *= 10) {
        number += unit * (word->str[word->len - 1] - '0');
        Binding *family =
            g_hash_table_lookup(names->families, g_string_truncate(word, word->len - 1)->str);
        // Nested families of one stem are rare, and bad input must not make this slow.
        for (int depth = 0; family && number >= family->family; depth++)
            family = depth < MOST_DIGITS ? family->hidden : NULL;
        if (family && (!found || family->order > found->order))
            found = family;
    }
    return found && found->family != UNKNOWN ? member_of(found, name, length) : found;
}

void names_use(Binding *binding, Symbol *user) {
    Symbol *symbol = binding->symbol;
    if (symbol)
        symbol_use(user, symbol);
    if (symbol && symbol->shared_order >= shared_order(RANK_UNUSED_IN_KERNEL, &(Binding){0}))
        symbol->shared_order = shared_order(
            user->is_visible ? RANK_IN_VISIBLE_FUNCTION : RANK_IN_PRIVATE_FUNCTION, binding);
    user->registers += binding->kind == BINDING_REGISTER && !binding->is_used;
    binding->is_used = true;
}
