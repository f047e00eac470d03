#include "build/listing.h"

#include "base/files.h"
#include "base/json.h"

typedef struct Listing {
    Locator *locator;
    const char *root;
    json_t *files;
    json_t *frames;
    GHashTable *indices; // Frame, Source or ProgramFile -> its index plus one
} Listing;

static json_int_t find_index(const Listing *listing, const void *key) {
    return (json_int_t)GPOINTER_TO_SIZE(g_hash_table_lookup(listing->indices, key)) - 1;
}

static json_int_t add_entry(Listing *listing, const void *key, json_t *array, json_t *entry) {
    json_array_append_new(array, entry);
    g_hash_table_insert(listing->indices, (void *)key, GSIZE_TO_POINTER(json_array_size(array)));
    return (json_int_t)json_array_size(array) - 1;
}

static json_int_t file_index(Listing *listing, const ProgramFile *file, Place place) {
    const void *key = place.source ? (const void *)place.source : (const void *)file;
    const json_int_t known = find_index(listing, key);
    if (known >= 0)
        return known;
    const char *inside = path_under(place.path, listing->root);
    return add_entry(listing, key, listing->files,
                     json_pack("{so so}", "path", json_text(inside ? inside : place.path), "text",
                               json_text(place.source ? source_text(place.source) : NULL)));
}

// Callers first, and with no recursion: an artifact sets the depth.
static json_int_t frame_index(Listing *listing, const Frame *frame) {
    g_autoptr(GPtrArray) unlisted = g_ptr_array_new();
    for (; frame && find_index(listing, frame) < 0; frame = frame->caller)
        g_ptr_array_add(unlisted, (void *)frame);
    json_int_t index = frame ? find_index(listing, frame) : -1;
    for (guint i = unlisted->len; i-- > 0;) {
        frame = unlisted->pdata[i];
        const Place place = locator_place(listing->locator, frame->file, frame->line);
        index = add_entry(listing, frame, listing->frames,
                          json_pack("[oIIII]", json_text(frame->function),
                                    file_index(listing, frame->file, place), (json_int_t)place.line,
                                    (json_int_t)frame->column, index));
    }
    return index;
}

static json_t *function_to_json(Listing *listing, const Function *function) {
    json_t *rows = json_array();
    for (guint i = 0; i < function->instructions->len; i++) {
        const Instruction *instruction = function_instruction(function, i);
        json_t *row = json_pack("[oI]", json_text(instruction->text),
                                frame_index(listing, instruction->frame));
        if (instruction->label)
            json_array_append_new(row, json_text(instruction->label));
        json_array_append_new(rows, row);
    }
    return json_pack("{so so}", "name", json_text(function->name), "rows", rows);
}

char *listing_new(const Program *program, Locator *locator, const char *root) {
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    Listing listing = {locator, root, json_array(), json_array(), indices};
    json_t *functions = json_array();
    for (guint i = 0; i < program->functions->len; i++)
        json_array_append_new(functions, function_to_json(&listing, program->functions->pdata[i]));
    // A finding can stand in a file that has declarations and no instruction.
    for (guint i = 0; i < program->declarations->len; i++) {
        const ProgramFile *file = g_array_index(program->declarations, Declaration, i).file;
        const Place place = locator_place(locator, file, 0);
        if (place.source && path_under(place.path, root))
            file_index(&listing, file, place);
    }
    g_autoptr(json_t) object =
        json_pack("{so so so so}", "description", json_text(program->description), "files",
                  listing.files, "frames", listing.frames, "functions", functions);
    GString *text = g_string_new(NULL);
    json_append(text, object, JSON_COMPACT);
    return g_string_free(text, FALSE);
}
