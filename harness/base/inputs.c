#include "base/inputs.h"

#include <unistd.h>

#include "base/files.h"
#include "base/input_state.h"
#include "base/text.h"

enum { MOST_INPUTS = 100000 };

struct Inputs {
    GHashTable *states; // by name
    GPtrArray *ignored;
    gint64 started; // by input_clock
    bool is_spoiled;
    Inputs *outer;
};

static Inputs *recording;
static gint64 first_start; // of this process's recordings

Inputs *inputs_start(void) {
    static pid_t owner;
    Inputs *inputs = g_new(Inputs, 1);
    *inputs = (Inputs){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                       strings_new(), input_clock(), .outer = recording};
    if (owner != getpid()) {
        owner = getpid();
        first_start = inputs->started;
    }
    return recording = inputs;
}

void inputs_pause(Inputs *inputs) {
    if (inputs)
        recording = inputs->outer;
}

void inputs_resume(Inputs *inputs) {
    if (inputs)
        recording = inputs;
}

Inputs *inputs_exchange(Inputs *inputs) {
    Inputs *earlier = recording;
    recording = inputs;
    return earlier;
}

static bool holds(const char *name, const char *state) {
    g_autofree char *now = input_state(name);
    return g_strcmp0(now, state) == 0;
}

// A compiler may have read a file before it was noted, or after.
void inputs_finish(Inputs *inputs) {
    if (!inputs)
        return;
    inputs_pause(inputs);
    GHashTableIter each;
    g_hash_table_iter_init(&each, inputs->states);
    for (void *name, *state; !inputs->is_spoiled && g_hash_table_iter_next(&each, &name, &state);)
        inputs->is_spoiled = input_changed_since(name, inputs->started) || !holds(name, state);
}

bool inputs_unchanged(const Inputs *inputs) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, inputs->states);
    for (void *name, *state; g_hash_table_iter_next(&each, &name, &state);)
        if (!holds(name, state))
            return false;
    return !inputs->is_spoiled;
}

void inputs_free(Inputs *inputs) {
    g_hash_table_unref(inputs->states);
    g_ptr_array_unref(inputs->ignored);
    g_free(inputs);
}

static bool takes_notes(void) {
    return recording && !recording->is_spoiled;
}

static void note(InputKind kind, const char *what) {
    g_autofree char *name = g_strdup_printf("%c%s", kind, what);
    if (!takes_notes() || g_hash_table_contains(recording->states, name))
        return;
    char *state = g_hash_table_size(recording->states) < MOST_INPUTS ? input_state(name) : NULL;
    if (state)
        g_hash_table_insert(recording->states, g_steal_pointer(&name), state);
    else
        inputs_spoil();
}

// ".." stays, since it may follow a link.
static char *from_folder(const char *path, const char *folder) {
    g_autofree char *here = g_path_is_absolute(path) || folder ? NULL : g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path)
                                    : g_build_filename(folder ? folder : here, path, NULL);
}

void inputs_note_file(const char *path) {
    if (!takes_notes() || g_str_equal(path, "/dev/null"))
        return;
    g_autofree char *absolute = from_folder(path, NULL);
    for (guint i = 0; i < recording->ignored->len; i++)
        if (path_under(absolute, recording->ignored->pdata[i]))
            return;
    note(INPUT_FILE, absolute);
}

void inputs_note_tree(const char *path) {
    inputs_note_file(path);
    if (!takes_notes() || !g_file_test(path, G_FILE_TEST_IS_DIR))
        return;
    note(INPUT_LISTING, path);
    g_autoptr(GPtrArray) names = folder_list(path, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        inputs_note_tree(inner);
    }
}

static const char *search_path(const char *const *additions) {
    const char *path = g_getenv("PATH");
    for (; additions && *additions; additions++)
        if (g_str_has_prefix(*additions, "PATH="))
            path = *additions + strlen("PATH=");
    return path ? path : "/bin:/usr/bin:.";
}

void inputs_note_program(const char *name, const char *folder, const char *const *additions) {
    if (!takes_notes())
        return;
    note(INPUT_ENVIRONMENT, "");
    const char *list = strchr(name, '/') ? "" : search_path(additions);
    g_auto(GStrv) places = g_strsplit(*list ? list : ":", ":", -1);
    for (char **place = places; *place; place++) {
        g_autofree char *joined = g_build_filename(*place, name, NULL);
        g_autofree char *path = from_folder(joined, folder);
        note(INPUT_PROGRAM, path);
    }
}

const char *inputs_getenv(const char *name) {
    note(INPUT_VARIABLE, name);
    return g_getenv(name);
}

// A second state for one input means that it changed in between.
static void note_state(const char *name, const char *state) {
    const char *earlier = g_hash_table_lookup(recording->states, name);
    if (!earlier)
        g_hash_table_insert(recording->states, g_strdup(name), g_strdup(state));
    else if (!g_str_equal(earlier, state))
        inputs_spoil();
}

void inputs_note_all(const Inputs *other) {
    if (!recording)
        return;
    recording->is_spoiled |= other->is_spoiled;
    GHashTableIter each;
    g_hash_table_iter_init(&each, other->states);
    for (void *name, *state; g_hash_table_iter_next(&each, &name, &state);)
        note_state(name, state);
}

void inputs_ignore_folder(const char *path) {
    if (recording)
        g_ptr_array_add(recording->ignored, g_strdup(path));
}

void inputs_reach_back(void) {
    if (recording)
        recording->started = first_start;
}

void inputs_spoil(void) {
    if (recording)
        recording->is_spoiled = true;
}

GVariant *inputs_to_variant(const Inputs *inputs) {
    if (inputs->is_spoiled)
        return NULL;
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(inputs->states), (GCompareFunc)strcmp);
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a(ayay)"));
    for (const GList *name = names; name; name = name->next)
        g_variant_builder_add(&list, "(^ay^ay)", name->data,
                              g_hash_table_lookup(inputs->states, name->data));
    return g_variant_builder_end(&list);
}

bool inputs_still_hold(GVariant *recorded) {
    GVariantIter each;
    g_variant_iter_init(&each, recorded);
    const char *name = NULL;
    const char *state = NULL;
    while (g_variant_iter_next(&each, "(^&ay^&ay)", &name, &state)) {
        if (!holds(name, state))
            return false;
    }
    return true;
}
