#include "golden/types_text.h"

#include <inttypes.h>

#include "base/text.h"

static void append_members(GString *out, const Type *type) {
    for (guint i = 0; i < type->members->len; i++) {
        const Member *member = &g_array_index(type->members, Member, i);
        g_autofree char *text = type_text(member->type);
        g_string_append_printf(out, "\n      %s", *member->name ? member->name : "(unnamed)");
        if (type->kind == TYPE_ENUM) {
            g_string_append_printf(out, " = %" PRId64, member->offset_bits);
            continue;
        }
        g_string_append_printf(out, ": %s", text);
        if (member->offset_bits != UNKNOWN)
            g_string_append_printf(out, ", at bit %" PRId64, member->offset_bits);
        if (member->bits != UNKNOWN)
            g_string_append_printf(out, ", %" PRId64 " bits", member->bits);
    }
}

static char *definition_of(const Type *type) {
    static const char *const kinds[] = {
        [TYPE_BASIC] = "basic",   [TYPE_POINTER] = "pointer",     [TYPE_ARRAY] = "array",
        [TYPE_VECTOR] = "vector", [TYPE_COMPOSITE] = "composite", [TYPE_ENUM] = "enumeration",
        [TYPE_ALIAS] = "alias",   [TYPE_QUALIFIED] = "qualified", [TYPE_OTHER] = "other"};
    g_autofree char *name = type_text(type);
    GString *out = g_string_new(NULL);
    const char *kind = type->keyword ? type->keyword : kinds[type->kind];
    g_string_printf(out, "  %s: %s", name, type->encoding ? type->encoding : kind);
    if (*type->name && type->kind != TYPE_POINTER && (type->base || type->kind == TYPE_ALIAS)) {
        g_autofree char *base = type_text(type->base);
        g_string_append(out, " of ");
        if (type->count != UNKNOWN)
            g_string_append_printf(out, "%" PRId64 " ", type->count);
        g_string_append(out, base);
    }
    if (type->bits != UNKNOWN)
        g_string_append_printf(out, ", %" PRId64 " bits", type->bits);
    append_members(out, type);
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

static bool says_more_than_its_name(const Type *type) {
    const bool spelled = type->kind == TYPE_POINTER ||
                         (!*type->name && (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR));
    return type->kind != TYPE_QUALIFIED && (!spelled || type->bits != UNKNOWN);
}

void types_append(GString *out, GPtrArray *types) {
    g_autoptr(GPtrArray) definitions = strings_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < types->len; i++) {
        const Type *type = types->pdata[i];
        if (!type || !g_hash_table_add(seen, (Type *)type))
            continue;
        g_ptr_array_add(types, (Type *)type->base);
        for (guint j = 0; j < type->members->len; j++)
            g_ptr_array_add(types, (Type *)g_array_index(type->members, Member, j).type);
        if (says_more_than_its_name(type))
            g_ptr_array_add(definitions, definition_of(type));
    }
    strings_sort(definitions);
    for (guint i = 0; i < definitions->len; i++)
        if (i == 0 || !g_str_equal(definitions->pdata[i - 1], definitions->pdata[i]))
            g_string_append_printf(out, "%s%s", i == 0 ? "\ntypes\n" : "",
                                   (const char *)definitions->pdata[i]);
}
