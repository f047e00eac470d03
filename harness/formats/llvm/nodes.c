#include "formats/llvm/nodes.h"

#include "formats/symbols.h"

enum { LONGEST_IN_PLACE = 200 };

typedef struct Node {
    const char *text; // "distinct !{!4, i32 1}"
    bool is_judged;
    bool is_debug;
    bool stands_in_place;
    char *name;
    const char *stem;
} Node;

struct Nodes {
    GArray *all;        // of Node, by number
    GPtrArray *named;   // of Node
    GHashTable *counts; // by stem
};

static const char *const debug_flags[] = {"Dwarf Version", "Debug Info Version", "DWARF64",
                                          "CodeView", "debug-info-assignment-tracking"};

Nodes *nodes_new(const GPtrArray *lines) {
    Nodes *nodes = g_new(Nodes, 1);
    *nodes = (Nodes){g_array_new(FALSE, FALSE, sizeof(Node)), g_ptr_array_new(),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    // LLVM prints them in the order of their numbers.
    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        const char *text = line[0] == '!' && g_ascii_isdigit(line[1]) ? strstr(line, " = ") : NULL;
        if (text)
            g_array_append_vals(nodes->all, &(Node){.text = text + strlen(" = ")}, 1);
    }
    return nodes;
}

static void forget_names(Nodes *nodes) {
    for (guint i = 0; i < nodes->named->len; i++)
        g_clear_pointer(&((Node *)nodes->named->pdata[i])->name, g_free);
    g_ptr_array_set_size(nodes->named, 0);
    g_hash_table_remove_all(nodes->counts);
}

void nodes_free(Nodes *nodes) {
    forget_names(nodes);
    g_array_unref(nodes->all);
    g_ptr_array_unref(nodes->named);
    g_hash_table_unref(nodes->counts);
    g_free(nodes);
}

static Node *node_numbered(const Nodes *nodes, const char *digits) {
    const uint64_t number = g_ascii_strtoull(digits, NULL, 10);
    return number < nodes->all->len ? &g_array_index(nodes->all, Node, number) : NULL;
}

// The next "!7" or "@name" that is not in a string, or the text's end.
static const char *next_reference(const char *at) {
    for (; *(at += strcspn(at, "!@\"")); at++) {
        if (*at == '"' && strchr(at + 1, '"'))
            at = strchr(at + 1, '"');
        else if (*at == '@' || (*at == '!' && g_ascii_isdigit(at[1])))
            break;
    }
    return at;
}

static bool is_debug_entry(const Node *node) {
    return !node ||
           !(g_str_has_prefix(node->text, "!{") || g_str_has_prefix(node->text, "distinct !{"));
}

// With debug info every loop has a node, if only for its first and last line.
static bool has_only_places(const Nodes *nodes, const Node *node) {
    const char *at = strchr(node->text, '{') + 1;
    if (*at != '!' || !g_ascii_isdigit(at[1]) || node_numbered(nodes, at + 1) != node)
        return false;
    bool has_places = false;
    while (*(at += strspn(at, "!0123456789")) == ',') {
        at += strlen(", ");
        if (*at != '!' || !g_ascii_isdigit(at[1]) || !is_debug_entry(node_numbered(nodes, at + 1)))
            return false;
        has_places = true;
    }
    return has_places;
}

static bool is_debug_flag(const char *text) {
    const char *key = g_str_has_prefix(text, "!{i32 ") ? strchr(text, '"') : NULL;
    for (size_t i = 0; key && i < G_N_ELEMENTS(debug_flags); i++)
        if (g_str_has_prefix(key + 1, debug_flags[i]) && key[1 + strlen(debug_flags[i])] == '"')
            return true;
    return false;
}

// NULL for debug info.
static Node *shown_node(const Nodes *nodes, const char *digits) {
    Node *node = node_numbered(nodes, digits);
    if (node && !node->is_judged) {
        node->is_judged = true;
        node->is_debug =
            is_debug_entry(node) || is_debug_flag(node->text) || has_only_places(nodes, node);
        node->stands_in_place = node->text[0] == '!' && strlen(node->text) <= LONGEST_IN_PLACE &&
                                !*next_reference(node->text);
    }
    return node && !node->is_debug ? node : NULL;
}

static void name_node(Nodes *nodes, Node *node, const char *kind, size_t length) {
    const char *dot = memrchr(kind, '.', length);
    const size_t skipped = dot ? (size_t)(dot + 1 - kind) : 0;
    const bool needs_mark = length == skipped || g_ascii_isdigit(kind[length - 1]);
    g_autofree char *stem =
        g_strdup_printf("%.*s%s", (int)(length - skipped), kind + skipped, needs_mark ? "_" : "");
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(nodes->counts, stem)) + 1;
    g_hash_table_insert(nodes->counts, g_strdup(stem), GUINT_TO_POINTER(count));
    g_hash_table_lookup_extended(nodes->counts, stem, (void **)&node->stem, NULL);
    node->name = g_strdup_printf("!%s%u", stem, count);
    g_ptr_array_add(nodes->named, node);
}

bool nodes_append(Nodes *nodes, GString *out, const char *number, const char *kind, size_t length) {
    Node *node = shown_node(nodes, number);
    if (!node)
        return false;
    if (!node->stands_in_place && !node->name)
        name_node(nodes, node, kind, length);
    g_string_append(out, node->stands_in_place ? node->text : node->name);
    return true;
}

void nodes_append_list(Nodes *nodes, GString *out, const char *list, const char *kind) {
    for (const char *at; *(at = next_reference(list));) {
        g_string_append_len(out, list, at - list);
        list = at + 1 + (at[1] == '"' ? 0 : strcspn(at + 1, ",}) "));
        if (*at == '@')
            symbol_append(g_string_append_c(out, '@'), at + 1, (size_t)(list - at - 1));
        else if (nodes_append(nodes, out, at + 1, kind, strlen(kind)))
            continue;
        else if (*list == ',')
            list += strlen(", ");
        else if (out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - strlen(", "));
    }
    g_string_append(out, list);
}

void nodes_append_named(Nodes *nodes, GString *out, const char *separator) {
    for (guint i = 0; i < nodes->named->len; i++) {
        const Node *node = nodes->named->pdata[i];
        g_string_append_printf(out, "%s%s = ", separator, node->name);
        nodes_append_list(nodes, out, node->text, node->stem);
    }
    forget_names(nodes);
}
