#include "source/line_map.h"

#include "base/files.h"

enum { MOST_NUMBERINGS = 4 };

// The lines from one mark to the next.
typedef struct Region {
    uint32_t first;
    uint32_t count;
    Numbering numberings[MOST_NUMBERINGS]; // of its first line
} Region;

struct LineMap {
    const Source *source;
    GArray *marks;
    GArray *regions;       // of Region
    GHashTable *with_code; // number_key -> physical line, or 0 for several
    GHashTable *without_code;
    bool has_unknown; // code that may have any number
};

static Numbering moved(Numbering numbering, uint32_t lines) {
    if (numbering.number != UNKNOWN)
        numbering.number += lines;
    return numbering;
}

static void add_numbering(Region *region, Numbering numbering) {
    for (uint32_t i = 0; i < region->count; i++)
        if (region->numberings[i].number == numbering.number &&
            g_strcmp0(region->numberings[i].file, numbering.file) == 0)
            return;
    if (region->count < MOST_NUMBERINGS)
        region->numberings[region->count++] = numbering;
    else
        region->numberings[0].number = UNKNOWN;
}

static Region region_after(const Region *last, const LineMark *mark) {
    Region region = {.first = mark->first};
    for (uint32_t i = 0; i < last->count; i++) {
        const Numbering before = last->numberings[i];
        add_numbering(&region, (Numbering){mark->file ? mark->file : before.file, mark->number});
        if (!mark->certain)
            add_numbering(&region, moved(before, mark->first - last->first));
    }
    return region;
}

static guint hash_key(const void *key) {
    enum { SPREAD = 1000003 };
    return (guint)(GPOINTER_TO_SIZE(key) >> 32) * SPREAD + (guint)GPOINTER_TO_SIZE(key);
}

static void *number_key(const LineMap *map, const char *file, uint32_t number) {
    const GQuark name = g_quark_from_string(path_name(file ? file : source_path(map->source)));
    return GSIZE_TO_POINTER((uint64_t)name << 32 | number);
}

// No instruction comes from a line with no code, so such a line gives way to any other.
static void index_line(LineMap *map, uint32_t physical, Numbering numbering) {
    const char *code = source_line_code(map->source, physical);
    const bool has_code = *code && *code != '#';
    if (numbering.number == UNKNOWN) {
        map->has_unknown |= has_code;
        return;
    }
    GHashTable *table = has_code ? map->with_code : map->without_code;
    void *key = number_key(map, numbering.file, (uint32_t)numbering.number);
    const bool shared = has_code && g_hash_table_contains(table, key);
    g_hash_table_insert(table, key, GUINT_TO_POINTER(shared ? 0 : physical));
}

static void index_region(LineMap *map, const Region *region, uint32_t end) {
    for (uint32_t line = region->first; line < end; line++)
        for (uint32_t i = 0; i < region->count; i++)
            index_line(map, line, moved(region->numberings[i], line - region->first));
}

LineMap *line_map_new(const Source *source, const Source *includer, const GPtrArray *defines) {
    g_autoptr(Macros) macros = macros_new(defines, false);
    LineMap *map = g_new(LineMap, 1);
    *map = (LineMap){.source = source,
                     .marks = line_marks_read(source, includer, macros),
                     .regions = g_array_new(FALSE, FALSE, sizeof(Region)),
                     .with_code = g_hash_table_new(hash_key, NULL),
                     .without_code = g_hash_table_new(hash_key, NULL)};
    Region region = {.first = 1, .count = 1, .numberings = {{.number = 1}}};
    g_array_append_val(map->regions, region);
    for (guint i = 0; i < map->marks->len; i++) {
        const LineMark *mark = &g_array_index(map->marks, LineMark, i);
        index_region(map, &region, mark->first);
        region = region_after(&region, mark);
        g_array_append_val(map->regions, region);
    }
    if (map->marks->len > 0)
        index_region(map, &region, source_line_count(source) + 1);
    return map;
}

void line_map_free(LineMap *map) {
    g_array_unref(map->marks);
    g_array_unref(map->regions);
    g_hash_table_unref(map->with_code);
    g_hash_table_unref(map->without_code);
    g_free(map);
}

const GArray *line_map_marks(const LineMap *map) {
    return map->marks;
}

uint32_t line_map_physical(const LineMap *map, const char *file, uint32_t number) {
    if (map->marks->len == 0)
        return number;
    const void *key = number_key(map, file, number);
    void *physical = NULL;
    if (!g_hash_table_lookup_extended(map->with_code, key, NULL, &physical))
        physical = g_hash_table_lookup(map->without_code, key);
    return map->has_unknown ? 0 : GPOINTER_TO_UINT(physical);
}

GArray *line_map_numberings(const LineMap *map, uint32_t physical) {
    guint low = 0;
    for (guint high = map->regions->len; high - low > 1;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(map->regions, Region, middle).first <= physical)
            low = middle;
        else
            high = middle;
    }
    const Region *region = &g_array_index(map->regions, Region, low);
    GArray *numberings = g_array_new(FALSE, FALSE, sizeof(Numbering));
    for (uint32_t i = 0; i < region->count; i++) {
        const Numbering numbering = moved(region->numberings[i], physical - region->first);
        g_array_append_val(numberings, numbering);
    }
    return numberings;
}

bool path_has_tail(const char *path, const char *name) {
    while (g_str_has_prefix(name, "./") || g_str_has_prefix(name, "../"))
        name = strchr(name, '/') + 1;
    const size_t before = strlen(path) - strlen(name);
    return g_str_has_suffix(path, name) && (before == 0 || strchr("/\\", path[before - 1]));
}
