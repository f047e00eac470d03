// `no-variables`: at `debug: full` the source has variables, and the artifact has none.
#include "check/rules/context.h"
#include "source/functions.h"

// The first function with variables that has one of these lines, or NULL.
static char *function_with_variables(const Source *source, GHashTable *lines) {
    g_auto(Tokens) tokens = tokens_scan(source);
    g_autoptr(GArray) definitions = definitions_find(source, tokens.code);
    for (guint i = 0; i < definitions->len; i++) {
        const Definition definition = g_array_index(definitions, Definition, i);
        const Token *name = token_at(tokens.code, definition.name);
        bool compiled = false;
        for (uint32_t line = name->line; line <= token_at(tokens.code, definition.last)->line;
             line++)
            compiled |= g_hash_table_contains(lines, GUINT_TO_POINTER(line));
        if (compiled && definition_has_variables(source, tokens.code, definition))
            return g_strndup(name->text, name->length);
    }
    return NULL;
}

// Source -> the set of its lines that have instructions.
static GHashTable *compiled_lines(const RuleContext *context) {
    GHashTable *all = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < context->sites->len; i++) {
        const Place place = g_array_index(context->sites, Site, i).place;
        if (!g_hash_table_contains(all, place.source))
            g_hash_table_insert(all, (Source *)place.source, g_hash_table_new(NULL, NULL));
        g_hash_table_add(g_hash_table_lookup(all, place.source), GUINT_TO_POINTER(place.line));
    }
    return all;
}

void rule_no_variables(RuleContext *context) {
    const Program *program = context->program;
    if (!context->input->wants_variables || program->variables->len > 0 || program->invalid)
        return;
    g_autoptr(GHashTable) compiled = compiled_lines(context);
    for (guint i = 0; i < context->sources->len; i++) {
        GHashTable *lines = g_hash_table_lookup(compiled, context->sources->pdata[i]);
        g_autofree char *name =
            lines ? function_with_variables(context->sources->pdata[i], lines) : NULL;
        if (!name)
            continue;
        Finding *finding =
            rule_report(context, (Place){0}, "this %s describes no variable at `debug: full`",
                        program->description);
        finding_append(
            finding, "'%s' has some; if the compiler gives only lines, write `debug: lines`", name);
        return;
    }
}
