#include "model/variables.h"

#include <inttypes.h>

#include "offline_device/types.h"

enum { DEEPEST_TYPE = 32 };

const Scope *scope_function(const Scope *scope) {
    while (scope && scope->kind == SCOPE_BLOCK)
        scope = scope->parent;
    return scope && scope->kind != SCOPE_UNIT ? scope : NULL;
}

static void append_type(GString *out, const Type *type, uint32_t depth);

// C writes the outermost count first.
static void append_counted(GString *out, const Type *type, uint32_t depth) {
    const TypeKind kind = type->kind;
    g_autoptr(GString) counts = g_string_new(NULL);
    for (; type && type->kind == kind && depth < DEEPEST_TYPE; type = type->base, depth++) {
        g_string_append_c(counts, kind == TYPE_ARRAY ? '[' : '<');
        if (type->count != UNKNOWN)
            g_string_append_printf(counts, "%" PRId64, type->count);
        g_string_append_c(counts, kind == TYPE_ARRAY ? ']' : '>');
    }
    append_type(out, type, depth);
    g_string_append(out, counts->str);
}

static void append_type(GString *out, const Type *type, uint32_t depth) {
    if (!type || depth >= DEEPEST_TYPE) {
        g_string_append(out, type ? "..." : "void");
    } else if (type->kind == TYPE_POINTER) {
        append_type(out, type->base, depth + 1);
        g_string_append(out, g_str_has_suffix(out->str, "*") ? "" : " ");
        g_string_append(out, *type->name ? type->name : "*");
    } else if (type->kind == TYPE_QUALIFIED && type->base && type->base->kind == TYPE_POINTER) {
        append_type(out, type->base, depth + 1);
        g_string_append(out, type->name);
    } else if (type->kind == TYPE_QUALIFIED) {
        g_string_append_printf(out, "%s ", type->name);
        append_type(out, type->base, depth + 1);
    } else if (!*type->name && (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR)) {
        append_counted(out, type, depth);
    } else {
        g_string_append(out, *type->name ? type->name : "(anonymous)");
    }
}

char *type_text(const Type *type) {
    GString *out = g_string_new(NULL);
    append_type(out, type, 0);
    return g_string_free(out, FALSE);
}

void variable_add_range(Variable *variable, LiveRange range) {
    GArray *all = variable->ranges;
    LiveRange *last = all->len > 0 ? &g_array_index(all, LiveRange, all->len - 1) : NULL;
    if (range.function && range.first >= range.end)
        return;
    if (last && last->function == range.function && last->end == range.first &&
        last->storage == range.storage && g_strcmp0(last->detail, range.detail) == 0)
        last->end = range.end;
    else
        g_array_append_val(all, range);
}
