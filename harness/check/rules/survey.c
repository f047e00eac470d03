#include "check/rules/survey.h"

#include "base/text.h"

// `indexes` has each frame's position in `sites`, plus one.
static void add_sites(Survey *survey, GHashTable *indexes, const Cursor *at) {
    const Frame *innermost = at->instruction->frame;
    for (const Frame *frame = innermost; frame; frame = frame->caller) {
        const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(indexes, frame));
        if (known) {
            g_array_index(survey->sites, Site, known - 1).innermost |= frame == innermost;
            return;
        }
        const Site site = {.frame = frame,
                           .function = *frame->function ? frame->function : at->function->name,
                           .instruction = at->instruction,
                           .innermost = frame == innermost,
                           .place = survey_place(survey, frame->file, frame->line)};
        g_array_append_val(survey->sites, site);
        g_hash_table_insert(indexes, (Frame *)frame, GUINT_TO_POINTER(survey->sites->len));
    }
}

Survey *survey_new(const RuleInput *input, GPtrArray *findings) {
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .input = input,
        .program = input->program,
        .sites = g_array_new(FALSE, FALSE, sizeof(Site)),
        .sources = g_ptr_array_new(),
        .includes = strings_new(),
        .templates = g_hash_table_new(NULL, NULL),
        .stale = g_hash_table_new(NULL, NULL),
        .findings = findings,
        .reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    survey_find_sources(survey);
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    for (Cursor at = {.program = survey->program}; cursor_next(&at);) {
        survey->has_lines |= instruction_has_line(at.instruction);
        add_sites(survey, indexes, &at);
    }
    return survey;
}

void survey_free(Survey *survey) {
    g_array_unref(survey->sites);
    g_ptr_array_unref(survey->sources);
    g_ptr_array_unref(survey->includes);
    g_hash_table_unref(survey->templates);
    g_hash_table_unref(survey->stale);
    g_hash_table_unref(survey->reported);
    if (survey->symbols)
        source_names_free(survey->symbols);
    g_free(survey);
}

Place survey_place(const Survey *survey, const ProgramFile *file, uint32_t line) {
    Place place = locator_place(survey->input->locator, file, line);
    if (line == 0 || g_hash_table_contains(survey->stale, file) ||
        g_hash_table_contains(survey->templates, place.source))
        place.source = NULL;
    return place;
}

const SourceNames *survey_symbols(Survey *survey) {
    if (!survey->symbols)
        survey->symbols = source_names_new(survey->sources, survey->input->defines);
    return survey->symbols;
}

const Source *survey_misfiled(Survey *survey, const Declaration *declaration) {
    const Place place = survey_place(survey, declaration->file, declaration->line);
    if (!place.source || survey->sources->len < 2)
        return NULL;
    const SourceNames *symbols = survey_symbols(survey);
    const Symbol *symbol = source_names_find(symbols, declaration->name);
    if (!symbol || source_names_declared_at(symbols, symbol, place.source, place.line))
        return NULL;
    for (guint i = 0; i < survey->sources->len; i++)
        if (source_names_declared_at(symbols, symbol, survey->sources->pdata[i], declaration->line))
            return survey->sources->pdata[i];
    return NULL;
}

Finding *survey_report(Survey *survey, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_hash_table_add(survey->reported, g_strdup(message)))
        return NULL;
    const char *path = place.path && *place.path ? place.path : survey->input->path;
    return findings_add(survey->findings, survey->check, path, place.line, "%s", message);
}

const char *file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

const char *declaration_kind_name(DeclarationKind kind) {
    static const char *const names[] = {[DECLARATION_FUNCTION] = "function",
                                        [DECLARATION_VARIABLE] = "variable",
                                        [DECLARATION_MEMBER] = "member"};
    return names[kind];
}
