#include "check/rules/context.h"

#include "base/text.h"

// `indexes` has each frame's position in `sites`, plus one.
static void add_sites(RuleContext *context, GHashTable *indexes, const Cursor *at) {
    const Frame *innermost = at->instruction->frame;
    for (const Frame *frame = innermost; frame; frame = frame->caller) {
        const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(indexes, frame));
        if (known) {
            g_array_index(context->sites, Site, known - 1).innermost |= frame == innermost;
            return;
        }
        Site site = {.frame = frame,
                     .function = *frame->function ? frame->function : at->function->name,
                     .instruction = at->instruction,
                     .innermost = frame == innermost,
                     .place = context_place(context, frame->file, frame->line)};
        site.place.function = site.function;
        g_array_append_val(context->sites, site);
        g_hash_table_insert(indexes, (Frame *)frame, GUINT_TO_POINTER(context->sites->len));
    }
}

RuleContext *context_new(const RuleInput *input, GPtrArray *findings) {
    RuleContext *context = g_new(RuleContext, 1);
    *context = (RuleContext){
        .input = input,
        .program = input->program,
        .sites = g_array_new(FALSE, FALSE, sizeof(Site)),
        .sources = g_ptr_array_new(),
        .includes = strings_new(),
        .templates = g_hash_table_new(NULL, NULL),
        .marked = g_hash_table_new(g_str_hash, g_str_equal),
        .stale = g_hash_table_new(NULL, NULL),
        .findings = findings,
        .reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    context_find_sources(context);
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    for (Cursor at = {.program = context->program}; cursor_next(&at);) {
        context->has_lines |= instruction_has_line(at.instruction);
        add_sites(context, indexes, &at);
    }
    return context;
}

void context_free(RuleContext *context) {
    g_array_unref(context->sites);
    g_ptr_array_unref(context->sources);
    g_ptr_array_unref(context->includes);
    g_hash_table_unref(context->templates);
    g_hash_table_unref(context->marked);
    g_hash_table_unref(context->stale);
    g_hash_table_unref(context->reported);
    if (context->names)
        source_names_free(context->names);
    g_free(context);
}

Place context_place(const RuleContext *context, const ProgramFile *file, uint32_t line) {
    if (file && locator_is_system(context->input->locator, file))
        return (Place){.line = line, .path = file->path};
    Place place = locator_place(context->input->locator, file, line);
    if (line == 0 || g_hash_table_contains(context->stale, file) ||
        g_hash_table_contains(context->templates, place.source))
        place.source = NULL;
    return place;
}

const SourceNames *context_names(RuleContext *context) {
    if (!context->names)
        context->names = source_names_new(context->sources, context->input->defines);
    return context->names;
}

const Source *context_misfiled(RuleContext *context, const Declaration *declaration) {
    const Place place = context_place(context, declaration->file, declaration->line);
    if (!place.source || context->sources->len < 2)
        return NULL;
    const SourceNames *names = context_names(context);
    const SourceName *symbol = source_names_find(names, declaration->name);
    if (!symbol || source_names_declared_at(names, symbol, place.source, place.line))
        return NULL;
    for (guint i = 0; i < context->sources->len; i++)
        if (source_names_declared_at(names, symbol, context->sources->pdata[i], declaration->line))
            return context->sources->pdata[i];
    return NULL;
}

Finding *rule_report(RuleContext *context, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_hash_table_add(context->reported, g_strdup(message)))
        return NULL;
    const char *path = place.path && *place.path ? place.path : context->input->path;
    return findings_add(context->findings, context->check, path, place.line, "%s", message);
}

const char *declaration_kind_name(DeclarationKind kind) {
    static const char *const names[] = {[DECLARATION_FUNCTION] = "function",
                                        [DECLARATION_VARIABLE] = "variable",
                                        [DECLARATION_MEMBER] = "member"};
    return names[kind];
}
