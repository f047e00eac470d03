#include "suite/sweep.h"

#include "base/text.h"

typedef struct Macro {
    const char *name;
    GPtrArray *values;   // NULL among them for the cases in which it is not swept
    GHashTable *offered; // the same, as a set
    const char *chosen;
} Macro;

struct Sweeps {
    const GPtrArray *layers;
    GArray *macros; // of Macro
    bool steer;
};

static void macro_clear(void *data) {
    g_ptr_array_unref(((Macro *)data)->values);
    g_hash_table_unref(((Macro *)data)->offered);
}

static Macro *macro_named(const Sweeps *sweeps, const char *name) {
    for (guint i = 0; i < sweeps->macros->len; i++)
        if (g_str_equal(g_array_index(sweeps->macros, Macro, i).name, name))
            return &g_array_index(sweeps->macros, Macro, i);
    const Macro macro = {name, g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal), NULL};
    g_array_append_val(sweeps->macros, macro);
    return &g_array_index(sweeps->macros, Macro, sweeps->macros->len - 1);
}

static void offer(const Sweeps *sweeps, const Directive *directive) {
    const Sweep *sweep = &directive->value.sweep;
    const Macro *macro = macro_named(sweeps, sweep->macro);
    if (directive->scope->len > 0 && !g_ptr_array_find(macro->values, NULL, NULL))
        g_ptr_array_insert(macro->values, 0, NULL);
    for (guint i = 0; i < sweep->values->len; i++)
        if (g_hash_table_add(macro->offered, sweep->values->pdata[i]))
            g_ptr_array_add(macro->values, sweep->values->pdata[i]);
}

static bool steers(const Directive *directive) {
    bool is_axis = directive->id == DIRECTIVE_COMPILER;
#define X(name, ...) is_axis |= directive->id == DIRECTIVE_##name;
    AXES(X)
#undef X
    for (guint i = 0; is_axis && i < directive->scope->len; i++)
        if (strchr(directive->scope->pdata[i], '='))
            return true;
    return false;
}

Sweeps *sweeps_new(const GPtrArray *layers) {
    Sweeps *sweeps = g_new(Sweeps, 1);
    *sweeps = (Sweeps){layers, g_array_new(FALSE, FALSE, sizeof(Macro)), false};
    g_array_set_clear_func(sweeps->macros, macro_clear);
    for (guint layer = 0; layer < layers->len; layer++) {
        const GPtrArray *directives = layers->pdata[layer];
        for (guint i = 0; i < directives->len; i++) {
            const Directive *directive = directives->pdata[i];
            sweeps->steer |= steers(directive);
            if (directive->id == DIRECTIVE_SWEEP)
                offer(sweeps, directive);
        }
    }
    return sweeps;
}

void sweeps_free(Sweeps *sweeps) {
    g_array_unref(sweeps->macros);
    g_free(sweeps);
}

uint64_t sweeps_count(const Sweeps *sweeps) {
    uint64_t count = 1;
    for (guint i = 0; i < sweeps->macros->len && count <= UINT32_MAX; i++)
        count *= g_array_index(sweeps->macros, Macro, i).values->len;
    return count;
}

void sweeps_choose(Sweeps *sweeps, uint64_t index, Axes *axes) {
    for (guint i = sweeps->macros->len; i-- > 0;) {
        Macro *macro = &g_array_index(sweeps->macros, Macro, i);
        macro->chosen = macro->values->pdata[index % macro->values->len];
        index /= macro->values->len;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < sweeps->macros->len; i++) {
        const Macro *macro = &g_array_index(sweeps->macros, Macro, i);
        if (macro->chosen)
            g_string_append_printf(text, ".%s=%s", macro->name, macro->chosen);
    }
    // GLib's interned strings cost memory by the square of their number.
    static GStringChunk *combinations;
    if (!combinations)
        combinations = g_string_chunk_new(text->len + 1);
    axes->sweeps = g_string_chunk_insert_const(combinations, text->str);
}

// As scope_decide, among the directives for that macro.
static const Sweep *decide(const Sweeps *sweeps, const Axes *axes, const char *name) {
    const Directive *best = NULL;
    for (guint layer = sweeps->layers->len; layer-- > 0 && !best;) {
        const GPtrArray *directives = sweeps->layers->pdata[layer];
        for (guint i = 0; i < directives->len; i++) {
            const Directive *directive = directives->pdata[i];
            if (directive->id == DIRECTIVE_SWEEP &&
                g_str_equal(directive->value.sweep.macro, name) &&
                (!best || directive->scope->len >= best->scope->len) &&
                scope_holds(directive, axes, sweeps->layers))
                best = directive;
        }
    }
    return best ? &best->value.sweep : NULL;
}

bool sweeps_allow(const Sweeps *sweeps, const Axes *axes) {
    for (guint i = 0; i < sweeps->macros->len; i++) {
        const Macro *macro = &g_array_index(sweeps->macros, Macro, i);
        const Sweep *sweep = decide(sweeps, axes, macro->name);
        const char *listed =
            sweep && macro->chosen ? g_hash_table_lookup(sweep->listed, macro->chosen) : NULL;
        if (sweep ? !listed : macro->chosen != NULL)
            return false;
    }
    return true;
}

bool sweeps_steer_other_axes(const Sweeps *sweeps) {
    return sweeps->steer;
}
