#include "build/listing.h"

#include "base/files.h"
#include "model/liveness.h"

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

static json_t *stretches_to_json(Listing *listing, const GArray *stretches) {
    json_t *array = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        if (!stretch->frame)
            continue;
        g_autofree char *how = live_range_text(stretch->range);
        if (g_hash_table_add(seen, g_strdup_printf("%p %u %s", (const void *)stretch->frame->file,
                                                   stretch->frame->line, how)))
            json_array_append_new(
                array, json_pack("[Io]", frame_index(listing, stretch->frame), json_text(how)));
    }
    return array;
}

static json_t *variables_to_json(Listing *listing, const Program *program) {
    json_t *array = json_array();
    g_autoptr(Liveness) liveness = program->variables->len > 0 ? liveness_new(program) : NULL;
    for (guint i = 0; i < program->variables->len; i++) {
        const Variable *variable = program->variables->pdata[i];
        g_autoptr(GArray) stretches = liveness_stretches(liveness, variable);
        g_autofree char *type = type_text(variable->type);
        if (stretches->len > 0)
            json_array_append_new(array,
                                  json_pack("[ooo]", json_text(variable->name), json_text(type),
                                            stretches_to_json(listing, stretches)));
    }
    return array;
}

static void add_program(Listing *listing, const Program *program, json_t *object) {
    json_object_set_new(object, "description", json_text(program->description));
    for (guint i = 0; i < program->functions->len; i++)
        json_array_append_new(json_object_get(object, "functions"),
                              function_to_json(listing, program->functions->pdata[i]));
    json_object_set_new(object, "variables", variables_to_json(listing, program));
}

static void add_source(Listing *listing, const char *path) {
    const Source *source = path ? locator_open(listing->locator, path) : NULL;
    if (source)
        file_index(listing, NULL, (Place){.source = source, .path = source_path(source)});
}

char *listing_new(const ListingInput *input) {
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    Listing listing = {input->locator, input->root, json_array(), json_array(), indices};
    g_autoptr(json_t) object =
        json_pack("{so so s[]}", "files", listing.files, "frames", listing.frames, "functions");
    add_source(&listing, input->fixture);
    if (input->program)
        add_program(&listing, input->program, object);
    // A finding can stand in a file that has no instruction. Those of goldens are relative.
    for (guint i = 0; input->findings && i < input->findings->len; i++) {
        const Finding *finding = input->findings->pdata[i];
        if (finding->line > 0 && finding->file && g_path_is_absolute(finding->file))
            add_source(&listing, finding->file);
    }
    GString *text = g_string_new(NULL);
    json_append(text, object, JSON_COMPACT);
    return g_string_free(text, FALSE);
}
