// Files, declarations and frames from a module's printed metadata. It may be invalid: any node can
// stand for any other, and chains can be circles.
#include <stdlib.h>

#include "formats/llvm/reader.h"

typedef struct Node {
    const char *text;        // from its kind on: "DIFile(filename: …)"
    struct Node *subprogram; // of a scope, once it is known
    const char *name;        // of a subprogram, once it is known
    ProgramFile *file;       // of a DIFile or a scope, once it is known
    const Frame *frame;      // of a location, once it is known
    bool is_visited;
} Node;

struct Metadata {
    Program *program;
    GArray *nodes; // by number
};

static bool is_a(const Node *node, const char *kind) {
    return node && node->text && strncmp(node->text, kind, strlen(kind)) == 0;
}

// The value after `key`, which ends in ": ", or NULL.
static const char *field(const Node *node, const char *key) {
    const size_t length = strlen(key);
    for (const char *at = node && node->text ? strchr(node->text, '(') : NULL; at && *at;) {
        at += *at == ',' ? 2 : 1;
        if (strncmp(at, key, length) == 0)
            return at + length;
        at += strcspn(at, ",\"");
        if (*at == '"' && (at = strchr(at + 1, '"')))
            at += strcspn(at, ",");
    }
    return NULL;
}

static uint32_t number_field(const Node *node, const char *key) {
    const char *value = field(node, key);
    return value ? (uint32_t)strtoul(value, NULL, 10) : 0;
}

static Node *node_at(const Metadata *metadata, unsigned long number) {
    return number < metadata->nodes->len ? &g_array_index(metadata->nodes, Node, number) : NULL;
}

static Node *node_field(const Metadata *metadata, const Node *node, const char *key) {
    const char *value = field(node, key);
    return value && value[0] == '!' && g_ascii_isdigit(value[1])
               ? node_at(metadata, strtoul(value + 1, NULL, 10))
               : NULL;
}

static bool has_flag(const Node *node, const char *key, const char *flag) {
    const char *value = field(node, key);
    return value && g_strstr_len(value, (gssize)strcspn(value, ",)"), flag);
}

static const char *string_field(const Metadata *metadata, const Node *node, const char *key) {
    const char *value = field(node, key);
    if (!value || *value != '"')
        return NULL;
    g_autofree char *text = g_strndup(value + 1, strcspn(value + 1, "\""));
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (in[0] == '\\' && g_ascii_isxdigit(in[1]) && g_ascii_isxdigit(in[2])) {
            *out++ = (char)(g_ascii_xdigit_value(in[1]) * 16 + g_ascii_xdigit_value(in[2]));
            in += 2;
        } else {
            *out++ = *in;
            in += in[0] == '\\' && in[1] == '\\';
        }
    }
    *out = '\0';
    return program_string(metadata->program, text);
}

static void read_file(const Metadata *metadata, Node *node) {
    const char *name = string_field(metadata, node, "filename: ");
    const char *folder = string_field(metadata, node, "directory: ");
    if (!name)
        return;
    g_autofree char *path =
        g_build_filename(folder && !g_path_is_absolute(name) ? folder : "", name, NULL);
    node->file = program_file(metadata->program, path);
    const char *text = string_field(metadata, node, "source: ");
    if (text && *text)
        node->file->text = text;
    if (has_flag(node, "checksumkind: ", "CSK_MD5"))
        node->file->md5 = string_field(metadata, node, "checksum: ");
}

static const ProgramFile *file_of(const Metadata *metadata, Node *node) {
    if (node && !node->file) {
        const Node *file = node_field(metadata, node, "file: ");
        node->file = is_a(file, "DIFile(") ? file->file : NULL;
    }
    return node ? node->file : NULL;
}

static const char *name_of(const Metadata *metadata, Node *node) {
    if (node && !node->name) {
        const char *name = string_field(metadata, node, "name: ");
        if (!name)
            name = string_field(metadata, node, "linkageName: ");
        node->name = symbol_source_name(metadata->program, name ? name : "");
    }
    return node ? node->name : "";
}

static void read_declaration(const Metadata *metadata, Node *node) {
    Declaration declaration = {0};
    if (is_a(node, "DISubprogram(") && has_flag(node, "spFlags: ", "DISPFlagDefinition"))
        declaration.kind = DECLARATION_FUNCTION;
    else if (is_a(node, "DILocalVariable(") || is_a(node, "DIGlobalVariable("))
        declaration.kind = DECLARATION_VARIABLE;
    else if (is_a(node, "DIDerivedType(tag: DW_TAG_member,"))
        declaration.kind = DECLARATION_MEMBER;
    else
        return;
    if (!field(node, "name: ") || has_flag(node, "flags: ", "DIFlagArtificial"))
        return;
    declaration.name = name_of(metadata, node);
    declaration.file = file_of(metadata, node);
    declaration.line = number_field(node, "line: ");
    g_array_append_val(metadata->program->declarations, declaration);
}

Metadata *metadata_read(Program *program, const GPtrArray *lines) {
    Metadata *metadata = g_new(Metadata, 1);
    *metadata = (Metadata){program, g_array_new(FALSE, TRUE, sizeof(Node))};
    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        if (line[0] != '!' || !g_ascii_isdigit(line[1]))
            continue;
        // LLVM numbers them in the order in which it prints them.
        const char *kind = strchr(line + 1, '!');
        Node node = {.text = kind ? kind + 1 : NULL};
        if (is_a(&node, "DIFile("))
            read_file(metadata, &node);
        if (!program->debug_data && is_a(&node, "DI"))
            program->debug_data =
                program_printf(program, "!%.*s", (int)strcspn(node.text, "("), node.text);
        g_array_append_val(metadata->nodes, node);
    }
    for (guint i = 0; i < metadata->nodes->len; i++)
        read_declaration(metadata, node_at(metadata, i));
    declarations_drop_repeats(program);
    return metadata;
}

void metadata_free(Metadata *metadata) {
    g_array_unref(metadata->nodes);
    g_free(metadata);
}

static Node *subprogram_of(const Metadata *metadata, Node *scope) {
    Node *at = scope;
    while (is_a(at, "DILexicalBlock") && !at->is_visited) {
        at->is_visited = true;
        at = node_field(metadata, at, "scope: ");
    }
    Node *subprogram = is_a(at, "DISubprogram(") ? at : at ? at->subprogram : NULL;
    for (; subprogram && scope != at; scope = node_field(metadata, scope, "scope: "))
        scope->subprogram = subprogram;
    return subprogram;
}

static void read_location(const Metadata *metadata, Node *location, bool in_kernel) {
    Node *scope = node_field(metadata, location, "scope: ");
    const Node *call = node_field(metadata, location, "inlinedAt: ");
    Frame frame = {
        .function = name_of(metadata, subprogram_of(metadata, scope)),
        .file = file_of(metadata, scope),
        .line = number_field(location, "line: "),
        .column = number_field(location, "column: "),
        .caller = call ? call->frame : NULL,
    };
    // A kernel cannot call itself, so this is its body, inlined in clang's wrapper.
    if (in_kernel && frame.caller && !field(call, "inlinedAt: ") &&
        frame.function == frame.caller->function)
        frame.caller = NULL;
    location->frame = program_frame(metadata->program, frame);
}

const Frame *metadata_frame(Metadata *metadata, uint32_t node, bool in_kernel) {
    Node *location = node_at(metadata, node);
    if (!is_a(location, "DILocation("))
        return NULL;
    if (location->frame)
        return location->frame;
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    for (Node *at = location; is_a(at, "DILocation(") && !at->is_visited;
         at = node_field(metadata, at, "inlinedAt: ")) {
        at->is_visited = true;
        g_ptr_array_add(chain, at);
    }
    for (guint i = chain->len; i > 0; i--)
        read_location(metadata, chain->pdata[i - 1], in_kernel);
    return location->frame;
}
