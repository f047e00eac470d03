#include "directive/values.h"

#include "directive/words.h"

typedef struct Owned {
    void *thing;
    GDestroyNotify destroy;
} Owned;

static void owned_clear(void *data) {
    const Owned *owned = data;
    owned->destroy(owned->thing);
}

GArray *owned_new(void) {
    GArray *owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    g_array_set_clear_func(owned, owned_clear);
    return owned;
}

void *value_keep(Directive *directive, void *thing, GDestroyNotify destroy) {
    const Owned owned = {thing, destroy};
    if (thing)
        g_array_append_val(directive->owned, owned);
    return thing;
}

const char *value_keep_text(Directive *directive, char *text) {
    return value_keep(directive, text, g_free);
}

GPtrArray *value_keep_list(Directive *directive, GPtrArray *list) {
    return value_keep(directive, list, (GDestroyNotify)g_ptr_array_unref);
}

const GPtrArray *value_words(Directive *directive, GError **error) {
    return value_keep_list(directive, words_split(directive->text, error));
}

bool parse_list(Directive *directive, GError **error) {
    directive->value.list = value_words(directive, error);
    return directive->value.list != NULL;
}

bool parse_name(Directive *directive, GError **error) {
    const GPtrArray *words = value_words(directive, error);
    if (!words)
        return false;
    directive->value.name = words->pdata[0];
    return words->len == 1 ||
           error_set(error, ERROR_INPUT, "expected one value; `variants` gives a case for each");
}
