#include "source/locator.h"

#include "base/files.h"

struct Locator {
    GStrv roots;
    const GPtrArray *languages;
    const Source *main;
    GPtrArray *owned;     // of Source
    GHashTable *by_path;  // as given or canonical -> Source, or NULL for one that cannot be read
    GHashTable *embedded; // path -> Source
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
        .names = g_string_chunk_new(CHUNK_BYTES),
    };
    return locator;
}

void locator_free(Locator *locator) {
    g_strfreev(locator->roots);
    g_ptr_array_unref(locator->owned);
    g_hash_table_unref(locator->by_path);
    g_hash_table_unref(locator->embedded);
    g_string_chunk_free(locator->names);
    g_free(locator);
}

void locator_set_main(Locator *locator, const Source *source) {
    locator->main = source;
    g_hash_table_insert(locator->by_path, g_canonicalize_filename(source_path(source), NULL),
                        (Source *)source);
}

static const Source *remember(Locator *locator, GHashTable *table, const char *path,
                              Source *source) {
    if (source)
        g_ptr_array_add(locator->owned, source);
    g_hash_table_insert(table, g_strdup(path), source);
    return source;
}

static const Source *open_exactly(Locator *locator, const char *path) {
    g_autofree char *canonical = g_canonicalize_filename(path, NULL);
    void *known = NULL;
    if (g_hash_table_lookup_extended(locator->by_path, canonical, NULL, &known))
        return known;
    return remember(locator, locator->by_path, canonical,
                    source_load(canonical, language_of(locator->languages, path), NULL));
}

static const Source *search(Locator *locator, const char *path) {
    const Source *source = g_path_is_absolute(path) ? open_exactly(locator, path) : NULL;
    for (const char *tail = path; !source && *tail; tail += strcspn(tail, "/\\")) {
        tail += strspn(tail, "/\\");
        for (size_t i = 0; !source && locator->roots && locator->roots[i]; i++) {
            g_autofree char *candidate = g_build_filename(locator->roots[i], tail, NULL);
            source = open_exactly(locator, candidate);
        }
    }
    return source;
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

// The one physical line that the source's own marks number `line`, or 0. Between several, one with
// code wins, since no instruction comes from the others.
static uint32_t physical_line(const Source *source, uint32_t line) {
    const GArray *marks = source_line_marks(source);
    const char *name = path_name(source_path(source));
    uint32_t with_code = 0;
    uint32_t without_code = 0;
    for (guint i = 0; i <= marks->len; i++) {
        const LineMark mark =
            i == 0 ? (LineMark){.number = 1} : g_array_index(marks, LineMark, i - 1);
        const uint32_t end =
            i < marks->len ? g_array_index(marks, LineMark, i).at - 1 : source_line_count(source);
        if (line < mark.number || line - mark.number >= end - mark.at ||
            (mark.file && !g_str_equal(path_name(mark.file), name)))
            continue;
        const uint32_t physical = mark.at + 1 + (line - mark.number);
        if (!*source_line_code(source, physical))
            without_code = physical;
        else if (with_code != 0)
            return 0;
        else
            with_code = physical;
    }
    return with_code != 0 ? with_code : without_code;
}

Place locator_place(Locator *locator, const ProgramFile *file, uint32_t line) {
    const Place unresolved = {.line = line, .path = file ? file->path : ""};
    const Source *source = file ? locator_source(locator, file) : NULL;
    if (!source)
        return unresolved;
    if (line != 0 && source_line_marks(source)->len > 0) {
        line = physical_line(source, line);
        if (line == 0)
            return unresolved;
    }
    return (Place){.source = source, .line = line, .path = source_path(source)};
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
        name = source_line_name(place.source, place.line);
    } else {
        g_autofree char *text = source_line_name(place.source, place.line);
        name = g_strconcat(short_path(locator, place), ": ", text, NULL);
    }
    return g_string_chunk_insert_const(locator->names, name);
}
