#include "base/json.h"

json_t *json_text(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

const char *json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static int append_piece(const char *piece, size_t size, void *out) {
    g_string_append_len(out, piece, (gssize)size);
    return 0;
}

void json_append(GString *out, const json_t *value, size_t flags) {
    enum { DIGITS = 6 };
    json_dump_callback(value, append_piece, out,
                       flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS));
}
