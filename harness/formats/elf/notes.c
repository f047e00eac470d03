// Notes, and AMDGPU's metadata among them, which is MessagePack.
#include "bridge/object.h"
#include "formats/elf/reader.h"

enum { NOTE_AMDGPU_METADATA = 32, INDENT = 4 };

static const char hidden_prefix[] = "hidden_";

static void append_bytes(void *data, const char *bytes, size_t size) {
    g_string_append_len(data, bytes, (gssize)size);
}

static json_t *unpack(const uint8_t *bytes, size_t size) {
    g_autoptr(GString) text = g_string_new(NULL);
    return bridge_unpack(bytes, size, (Sink){append_bytes, text})
               ? json_loadb(text->str, text->len, JSON_ALLOW_NUL, NULL)
               : NULL;
}

static bool is_flat(const json_t *value) {
    return !json_is_object(value) && !json_is_object(json_array_get(value, 0));
}

static void append_flat(GString *out, const json_t *value) {
    const char *text = json_string_value(value);
    if (!text || strlen(text) != json_string_length(value)) {
        json_append(out, value, JSON_ENCODE_ANY);
        return;
    }
    elf_append_name(g_string_append_c(out, '"'), text);
    g_string_append_c(out, '"');
}

// A kernel has up to twenty of these, each with only a kind, an offset and a size.
static bool is_hidden_argument(const json_t *value) {
    const char *kind = json_text_at(value, ".value_kind");
    return kind && g_str_has_prefix(kind, hidden_prefix) && json_object_size(value) == 3 &&
           json_is_integer(json_object_get(value, ".offset")) &&
           json_is_integer(json_object_get(value, ".size"));
}

static void append_value(GString *out, json_t *value, int depth);

// An item of flat values, as an argument is, takes one line. A kernel never does.
static void append_map(GString *out, json_t *map, int depth, bool is_item) {
    const char *key = NULL;
    json_t *value = NULL;
    bool is_one_line = is_item && !json_object_get(map, ".symbol");
    json_object_foreach (map, key, value)
        is_one_line &= is_flat(value);
    const char *separator = " ";
    json_object_foreach (map, key, value) {
        if (is_one_line)
            g_string_append(out, separator);
        else
            g_string_append_printf(out, "\n%*s", depth * INDENT, "");
        elf_append_name(out, key);
        append_value(g_string_append_c(out, ':'), value, depth + 1);
        separator = ", ";
    }
}

static void append_list(GString *out, json_t *list, int depth) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        const bool is_hidden = is_hidden_argument(item);
        if (is_hidden && i > 0 && is_hidden_argument(json_array_get(list, i - 1)))
            g_string_append_c(out, ',');
        else
            g_string_append_printf(out, "\n%*s-%s", depth * INDENT, "",
                                   is_hidden ? " hidden:" : "");
        if (is_hidden) {
            elf_append_name(g_string_append_c(out, ' '),
                            json_text_at(item, ".value_kind") + strlen(hidden_prefix));
            g_string_append_printf(out, " %lld+%lld",
                                   json_integer_value(json_object_get(item, ".offset")),
                                   json_integer_value(json_object_get(item, ".size")));
        } else if (json_is_object(item)) {
            append_map(out, item, depth + 1, true);
        } else {
            append_value(out, item, depth + 1);
        }
    }
}

static void append_value(GString *out, json_t *value, int depth) {
    if (is_flat(value))
        append_flat(g_string_append_c(out, ' '), value);
    else if (json_is_object(value))
        append_map(out, value, depth, false);
    else
        append_list(out, value, depth);
}

static bool read_note(ElfReader *reader, Elf64_Nhdr note, const char *owner, const uint8_t *data) {
    GString *out = reader->program->layout;
    if (note.n_type == NOTE_AMDGPU_METADATA && note.n_namesz == sizeof "AMDGPU" &&
        memcmp(owner, "AMDGPU", sizeof "AMDGPU") == 0) {
        g_autoptr(json_t) metadata = unpack(data, note.n_descsz);
        if (!json_is_object(metadata))
            return false;
        json_array_extend(reader->kernels, json_object_get(metadata, "amdhsa.kernels"));
        append_value(g_string_append(out, "metadata:"), metadata, 1);
    } else {
        g_autofree char *name = g_strndup(owner, note.n_namesz);
        elf_append_name(g_string_append(out, "note "), name);
        g_string_append_printf(out, ", type %u:\n   ", note.n_type);
        elf_append_words(out, data, note.n_descsz);
    }
    g_string_append_c(out, '\n');
    return true;
}

bool elf_read_notes(ElfReader *reader, const Section *section, GError **error) {
    const uint64_t size = section->header.sh_size;
    const uint64_t unit = section->header.sh_addralign == 8 ? 8 : 4;
    for (uint64_t at = 0; at < size;) {
        Elf64_Nhdr note = {0};
        memcpy(&note, section->data + at, MIN(sizeof note, size - at));
        const uint64_t start = (at + sizeof note + note.n_namesz + unit - 1) / unit * unit;
        if (start + note.n_descsz > size ||
            !read_note(reader, note, (const char *)section->data + at + sizeof note,
                       section->data + start))
            return error_set(error, ERROR_INPUT, "the %s in %s is corrupt",
                             note.n_type == NOTE_AMDGPU_METADATA ? "AMDGPU metadata" : "note",
                             section->name);
        at = (start + note.n_descsz + unit - 1) / unit * unit;
    }
    return true;
}
