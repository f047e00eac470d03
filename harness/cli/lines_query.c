#include "cli/lines_query.h"

#include "cli/source_roots.h"
#include "source/line_map.h"

static GArray *rows_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Cursor));
}

GArray *rows_all(const Program *program) {
    GArray *rows = rows_new();
    for (Cursor at = {.program = program}; cursor_next(&at);)
        g_array_append_val(rows, at);
    return rows;
}

// FILE:LINE needs no source.
static void find_by_number(const Program *program, Locator *locator, const char *text,
                           GArray *places) {
    const char *colon = strrchr(text, ':');
    guint64 line = 0;
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 1, UINT32_MAX, &line, NULL))
        return;
    g_autofree char *name = g_strndup(text, (size_t)(colon - text));
    for (guint i = 0; i < program->files->len && places->len == 0; i++) {
        const ProgramFile *file = program->files->pdata[i];
        Place place = locator_place(locator, file, 0);
        place.line = (uint32_t)line;
        if (path_has_tail(file->path, name) || path_has_tail(place.path, name))
            g_array_append_val(places, place);
    }
}

static GPtrArray *program_sources(const Program *program, Locator *locator) {
    GPtrArray *sources = g_ptr_array_new();
    for (guint i = 0; i < program->files->len; i++) {
        const Source *source = locator_source(locator, program->files->pdata[i]);
        if (source && !g_ptr_array_find(sources, source, NULL))
            g_ptr_array_add(sources, (Source *)source);
    }
    return sources;
}

static bool refuse_several(const GArray *places, const char *text, GError **error) {
    enum { MOST_SHOWN = 8 };
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(places->len, MOST_SHOWN); i++) {
        const Place *place = &g_array_index(places, Place, i);
        g_string_append_printf(list, "\n  %s:%u: %s", path_shown(place->path), place->line,
                               source_line_code(place->source, place->line));
    }
    return error_set(error, ERROR_INPUT,
                     "%u lines have \"%s\"; give more of the one you mean, or FILE:LINE:%s",
                     places->len, text, list->str);
}

static bool find_by_text(const Program *program, Locator *locator, const char *text, GArray *places,
                         GError **error) {
    g_autoptr(GPtrArray) sources = program_sources(program, locator);
    if (sources->len == 0)
        return error_set(error, ERROR_INPUT, "there is no source to look for \"%s\" in: %s", text,
                         program->files->len > 0 ? "give --source-root, or --at FILE:LINE"
                                                 : "the artifact names none");
    for (guint i = 0; i < sources->len && text[strspn(text, " \t")]; i++) {
        const Source *source = sources->pdata[i];
        g_autoptr(GArray) lines = source_lines_with(source, text);
        for (guint j = 0; j < lines->len; j++) {
            const Place place = {source, g_array_index(lines, uint32_t, j),
                                 .path = source_path(source)};
            g_array_append_val(places, place);
        }
    }
    uint32_t line = 0;
    if (places->len == 0) // for its list of the nearest lines
        return source_find(sources->pdata[0], text, &line, error);
    return places->len == 1 || refuse_several(places, text, error);
}

static bool chain_has(Locator *locator, const Frame *frame, Place wanted) {
    for (; frame; frame = frame->caller) {
        const Place place = locator_place(locator, frame->file, frame->line);
        if (place.line == wanted.line && g_str_equal(place.path, wanted.path))
            return true;
    }
    return false;
}

GArray *rows_at_line(const Program *program, Locator *locator, const char *text, GError **error) {
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    find_by_number(program, locator, text, places);
    if (places->len == 0 && !find_by_text(program, locator, text, places, error))
        return NULL;
    GArray *rows = rows_new();
    for (Cursor at = {.program = program}; cursor_next(&at);)
        if (chain_has(locator, at.instruction->frame, g_array_index(places, Place, 0)))
            g_array_append_val(rows, at);
    return rows;
}

GArray *rows_at_address(const Program *program, const char *address, GError **error) {
    const bool hex = g_ascii_strncasecmp(address, "0x", 2) == 0;
    guint64 wanted = 0;
    if (!g_ascii_string_to_unsigned(hex ? address + 2 : address, hex ? 16 : 10, 0, UINT64_MAX,
                                    &wanted, NULL)) {
        error_set(error, ERROR_INPUT, "--address takes a number such as 420 or 0x1a4, not '%s'",
                  address);
        return NULL;
    }
    GArray *rows = rows_new();
    for (Cursor at = {.program = program}; cursor_next(&at);) {
        const uint64_t start = at.instruction->address;
        const uint64_t end = at.next_instruction < at.function->instructions->len
                                 ? function_instruction(at.function, at.next_instruction)->address
                                 : start;
        if (wanted == start || (wanted > start && wanted < end))
            g_array_append_val(rows, at);
    }
    return rows;
}
