#include "source/locator.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/inputs.h"
#include "base/path_join.h"
#include "source/system_headers.h"

struct Locator {
    GStrv roots;
    const GPtrArray *languages;
    const Source *main;
    GPtrArray *owned;     // of Source
    GHashTable *by_path;  // as given or canonical -> Source, or NULL for one that cannot be read
    GHashTable *embedded; // path -> Source
    const GPtrArray *defines; // NULL for an artifact that was built elsewhere
    GHashTable *line_maps;    // Source -> LineMap
    GHashTable *is_system;    // path -> whether it is
    GStringChunk *names;
};

Locator *locator_new(const char *const *roots, const GPtrArray *own_languages) {
    enum { CHUNK_BYTES = 2048 };
    Locator *locator = g_new(Locator, 1);
    *locator = (Locator){
        .roots = g_strdupv((char **)roots),
        .languages = own_languages,
        .owned = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
        .by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .embedded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .line_maps = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)line_map_free),
        .is_system = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .names = g_string_chunk_new(CHUNK_BYTES),
    };
    return locator;
}

void locator_free(Locator *locator) {
    g_strfreev(locator->roots);
    g_ptr_array_unref(locator->owned);
    g_hash_table_unref(locator->by_path);
    g_hash_table_unref(locator->embedded);
    g_hash_table_unref(locator->line_maps);
    g_hash_table_unref(locator->is_system);
    g_string_chunk_free(locator->names);
    g_free(locator);
}

// One file has one identity, through whichever links it is reached.
static char *identity_of(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : g_canonicalize_filename(path, NULL);
}

void locator_set_main(Locator *locator, const Source *source) {
    locator->main = source;
    g_hash_table_insert(locator->by_path, identity_of(source_path(source)), (Source *)source);
}

void locator_set_compiled_here(Locator *locator, const GPtrArray *defines) {
    locator->defines = defines;
}

bool locator_compiled_here(const Locator *locator) {
    return locator->defines != NULL;
}

static const Source *remember(Locator *locator, GHashTable *table, const char *path,
                              Source *source) {
    if (source)
        g_ptr_array_add(locator->owned, source);
    g_hash_table_insert(table, g_strdup(path), source);
    return source;
}

static const Source *open_exactly(Locator *locator, const char *path) {
    g_autofree char *canonical = path_join(path, NULL);
    g_autofree char *identity = identity_of(canonical);
    inputs_note_file(canonical);
    void *known = NULL;
    if (g_hash_table_lookup_extended(locator->by_path, identity, NULL, &known))
        return known;
    return remember(locator, locator->by_path, identity,
                    source_load(canonical, language_of(locator->languages, path), NULL));
}

static const Source *open_in_roots(Locator *locator, const char *path) {
    const Source *source = NULL;
    for (size_t i = 0; !source && locator->roots && locator->roots[i]; i++) {
        g_autofree char *candidate = g_build_filename(locator->roots[i], path, NULL);
        source = open_exactly(locator, candidate);
    }
    return source;
}

static const Source *open_by_tail(Locator *locator, const char *path) {
    const Source *source = NULL;
    for (const char *tail = path; !source && *tail; tail += strcspn(tail, "/\\")) {
        tail += strspn(tail, "/\\");
        source = open_in_roots(locator, tail);
    }
    return source;
}

// A compiler puts its own folder before the name in a `#line`, wherever that file is.
static const Source *open_as_marked(Locator *locator, const char *path) {
    const GArray *marks = line_map_marks(locator_line_map(locator, locator->main));
    for (guint i = 0; i < marks->len; i++) {
        const char *name = g_array_index(marks, LineMark, i).file;
        if (name && !g_path_is_absolute(name) && path_has_tail(path, name))
            return open_in_roots(locator, name);
    }
    return NULL;
}

static const Source *search(Locator *locator, const char *path) {
    const Source *source =
        g_path_is_absolute(path) ? open_exactly(locator, path) : open_in_roots(locator, path);
    if (source)
        return source;
    const bool exact = locator->defines && !source_language(locator->main)->read_header;
    return exact ? open_as_marked(locator, path) : open_by_tail(locator, path);
}

const Source *locator_open(Locator *locator, const char *path) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(locator->by_path, path, NULL, &known))
        return known;
    const Source *source = search(locator, path);
    g_hash_table_insert(locator->by_path, g_strdup(path), (Source *)source);
    return source;
}

const Source *locator_source(Locator *locator, const ProgramFile *file) {
    const Source *source = locator_open(locator, file->path);
    if (source || !file->text || !*file->text)
        return source;
    void *known = NULL;
    if (g_hash_table_lookup_extended(locator->embedded, file->path, NULL, &known))
        return known;
    return remember(locator, locator->embedded, file->path,
                    source_from_text(file->path, language_of(locator->languages, file->path),
                                     file->text, strlen(file->text), NULL));
}

const LineMap *locator_line_map(Locator *locator, const Source *source) {
    LineMap *map = g_hash_table_lookup(locator->line_maps, source);
    if (!map) {
        // The file that includes it may have changed any macro.
        map =
            line_map_new(source, locator->main, source == locator->main ? locator->defines : NULL);
        g_hash_table_insert(locator->line_maps, (Source *)source, map);
    }
    return map;
}

Place locator_place(Locator *locator, const ProgramFile *file, uint32_t line) {
    const Place unresolved = {.line = line, .path = file ? file->path : ""};
    const Source *source = file ? locator_source(locator, file) : NULL;
    if (!source)
        return unresolved;
    if (line != 0 && (line = line_map_physical(locator_line_map(locator, source), NULL, line)) == 0)
        return unresolved;
    return (Place){.source = source, .line = line, .path = source_path(source)};
}

Place locator_frame_place(Locator *locator, const Frame *frame) {
    Place place = locator_place(locator, frame->file, frame->line);
    place.function = frame->function;
    return place;
}

bool locator_is_system(Locator *locator, const ProgramFile *file) {
    void *known = NULL;
    if (!g_hash_table_lookup_extended(locator->is_system, file->path, NULL, &known)) {
        const char *project = locator->main && locator->roots ? locator->roots[0] : NULL;
        known = GINT_TO_POINTER(is_system_path(file->path, project));
        g_hash_table_insert(locator->is_system, g_strdup(file->path), known);
    }
    return known != NULL;
}

const Frame *locator_user_frame(Locator *locator, const Frame *frame) {
    while (frame && locator_is_system(locator, frame->file))
        frame = frame->caller;
    return frame;
}

// Goldens must not depend on where the checkout or the system's headers are.
static const char *short_path(const Locator *locator, Place place) {
    g_autofree char *folder = locator->main ? g_path_get_dirname(source_path(locator->main)) : NULL;
    const char *inside = folder && place.source ? path_under(place.path, folder) : NULL;
    return inside ? inside : path_name(place.path);
}

const char *locator_name(Locator *locator, Place place) {
    g_autofree char *name = NULL;
    if (place.line == 0) {
        name = g_strdup("(no line)");
    } else if (!place.source) {
        name = g_strdup_printf("%s:%u", short_path(locator, place), place.line);
    } else if (place.source == locator->main) {
        name = source_line_name(place.source, place.line, place.function);
    } else {
        g_autofree char *text = source_line_name(place.source, place.line, place.function);
        name = g_strconcat(short_path(locator, place), ": ", text, NULL);
    }
    return g_string_chunk_insert_const(locator->names, name);
}
