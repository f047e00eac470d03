// The fields of debug metadata that the model has no place for, read from the module's print so
// that a field which a later LLVM adds is shown too.
#include "formats/llvm/reader.h"

// The model has these, or they are versions, paths and numbers that any edit changes.
static const char *const known_fields[] = {
    "name",       "linkageName", "line",     "column",        "size",
    "offset",     "encoding",    "arg",      "count",         "value",
    "identifier", "producer",    "language", "emissionKind",  "splitDebugFilename",
    "dwoId",      "sysroot",     "sdk",      "discriminator", NULL};

static const char *const skipped_kinds[] = {
    "DILocation", "DIFile",       "DIImportedEntity",           "DIMacro", "DIMacroFile",
    "DIAssignID", "DIExpression", "DIGlobalVariableExpression", NULL};

static const char *const known_tags[] = {
    "DW_TAG_member",     "DW_TAG_pointer_type",   "DW_TAG_typedef",          "DW_TAG_const_type",
    "DW_TAG_array_type", "DW_TAG_structure_type", "DW_TAG_enumeration_type", NULL};

// Splits "name: \"k\", line: 3)" into names and values, in turn.
static GPtrArray *fields_of(const char *at) {
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    for (const char *colon; (colon = strstr(at, ": ")); at += strspn(at, ", ")) {
        g_ptr_array_add(fields, g_strndup(at, (size_t)(colon - at)));
        const char *value = at = colon + strlen(": ");
        for (int depth = 0; *at && (depth > 0 || !strchr(",)", *at)); at++) {
            depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
            at = *at == '"' && strchr(at + 1, '"') ? strchr(at + 1, '"') : at;
        }
        g_ptr_array_add(fields, g_strndup(value, (size_t)(at - value)));
    }
    return fields;
}

static const char *field(const GPtrArray *fields, const char *name) {
    for (guint i = 0; i < fields->len; i += 2)
        if (g_str_equal(fields->pdata[i], name))
            return fields->pdata[i + 1];
    return "";
}

// Comments and blank lines change the distance, but not the direction.
static const char *body_start(const GPtrArray *fields) {
    const uint64_t heading = g_ascii_strtoull(field(fields, "line"), NULL, 10);
    const uint64_t body = g_ascii_strtoull(field(fields, "scopeLine"), NULL, 10);
    return body == heading ? "its own" : body > heading ? "a later one" : "an earlier one";
}

static void append_fields(GString *out, const char *kind, const GPtrArray *fields) {
    for (guint i = 0; i < fields->len; i += 2) {
        const char *name = fields->pdata[i];
        const char *value = fields->pdata[i + 1];
        const bool is_command = g_str_equal(kind, "DICompileUnit") && g_str_equal(name, "flags");
        if (*value == '!' || g_str_equal(value, "null") || is_command ||
            g_strv_contains(known_fields, name) || g_strv_contains(known_tags, value))
            continue;
        g_string_append_printf(out, "%s%s %s", out->len > 0 ? ", " : "", name,
                               g_str_equal(name, "scopeLine") ? body_start(fields) : value);
    }
}

// NULL if the node has nothing more to say.
static const char *describe(Program *program, const char *node) {
    const size_t length = strcspn(node, "(");
    g_autofree char *kind = g_strndup(node, length);
    if (!node[length] || g_strv_contains(skipped_kinds, kind))
        return NULL;
    g_autoptr(GPtrArray) fields = fields_of(node + length + 1);
    if (g_str_equal(kind, "DISubprogram") && !strstr(field(fields, "spFlags"), "Definition"))
        return NULL;
    g_autoptr(GString) rest = g_string_new(NULL);
    append_fields(rest, kind, fields);
    const bool is_modelled = !g_str_equal(kind, "DILabel") && !g_str_equal(kind, "DINamespace");
    if (rest->len == 0 && is_modelled)
        return NULL;
    const char *quoted = field(fields, "name");
    g_autofree char *name = strlen(quoted) > 2 ? g_strndup(quoted + 1, strlen(quoted) - 2) : NULL;
    return program_printf(program, "%s%s%s%s%s", kind, name ? " " : "",
                          name ? symbol_source_name(program, name) : "", rest->len > 0 ? ": " : "",
                          rest->str);
}

void llvm_read_other_debug_fields(Program *program, const GPtrArray *lines) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        const char *node = line[0] == '!' ? strchr(line + 1, '!') : NULL;
        const char *text =
            node && g_str_has_prefix(node, "!DI") ? describe(program, node + 1) : NULL;
        if (text && g_hash_table_add(seen, (char *)text))
            g_ptr_array_add(program->debug.others, (char *)text);
    }
}
