#include "suite/yaml_file.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"

// YAML forbids tabs in indentation, and editors put them there.
static char *expand_leading_tabs(const char *text) {
    enum { TAB_WIDTH = 4 };
    GString *out = g_string_new(NULL);
    bool leading = true;
    for (const char *at = text; *at; at++) {
        if (leading && *at == '\t')
            g_string_append_printf(out, "%*s", TAB_WIDTH, "");
        else
            g_string_append_c(out, *at);
        leading = *at == '\n' || (leading && (*at == ' ' || *at == '\t'));
    }
    return g_string_free(out, FALSE);
}

static void fail_at_line(YamlFile *file, size_t line, const char *message) {
    if (!file->error)
        error_set(&file->error, ERROR_INPUT, "%s:%zu: error: %s", file->name, line, message);
}

static bool load_document(YamlFile *file, yaml_parser_t *parser, yaml_document_t *document) {
    if (yaml_parser_load(parser, document))
        return true;
    g_autofree char *message = g_strconcat("this is not valid YAML: ", parser->problem, NULL);
    fail_at_line(file, parser->problem_mark.line + 1, message);
    return false;
}

const yaml_node_t *yaml_file_open_text(YamlFile *file, const char *name, const char *raw) {
    *file = (YamlFile){.name = g_strdup(name)};
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    g_autofree char *text = expand_leading_tabs(valid);
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    yaml_document_t second;
    if (load_document(file, &parser, &file->document) && load_document(file, &parser, &second)) {
        if (yaml_document_get_root_node(&second))
            fail_at_line(file, second.start_mark.line + 1, "a second document would be ignored");
        yaml_document_delete(&second);
    }
    yaml_parser_delete(&parser);
    return file->error ? NULL : yaml_document_get_root_node(&file->document);
}

const yaml_node_t *yaml_file_open(YamlFile *file, const char *path) {
    g_autofree char *here = g_get_current_dir();
    g_autofree char *name = path_relative(path, here);
    *file = (YamlFile){0};
    g_autofree char *raw = file_read_text(path, MAX_SOURCE_BYTES, "a source", &file->error);
    return raw ? yaml_file_open_text(file, name, raw) : NULL;
}

bool yaml_file_close(YamlFile *file, GError **error) {
    yaml_document_delete(&file->document);
    g_free(file->name);
    if (file->error)
        g_propagate_error(error, file->error);
    return !file->error;
}

uint32_t yaml_file_line(const yaml_node_t *node) {
    return (uint32_t)node->start_mark.line + 1;
}

void yaml_file_fail(YamlFile *file, const yaml_node_t *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail_at_line(file, yaml_file_line(node), message);
}

static bool is_empty(const yaml_node_t *node) {
    return !node || (node->type == YAML_SCALAR_NODE && node->data.scalar.length == 0 &&
                     node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE);
}

const char *yaml_file_text(YamlFile *file, const yaml_node_t *node) {
    if (is_empty(node))
        return NULL;
    if (node->type == YAML_SCALAR_NODE)
        return (const char *)node->data.scalar.value;
    yaml_file_fail(file, node, "expected a text; put quotes round one that has {, [ or ': '");
    return NULL;
}

GPtrArray *yaml_file_items(YamlFile *file, const yaml_node_t *node) {
    GPtrArray *items = g_ptr_array_new();
    if (is_empty(node))
        return items;
    if (node->type != YAML_SEQUENCE_NODE) {
        g_ptr_array_add(items, (yaml_node_t *)node);
        return items;
    }
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        g_ptr_array_add(items, yaml_document_get_node(&file->document, *item));
    return items;
}

GPtrArray *yaml_file_texts(YamlFile *file, const yaml_node_t *node) {
    g_autoptr(GPtrArray) items = yaml_file_items(file, node);
    GPtrArray *texts = strings_new();
    for (guint i = 0; i < items->len; i++) {
        const char *text = yaml_file_text(file, items->pdata[i]);
        if (text)
            g_ptr_array_add(texts, g_strdup(text));
    }
    return texts;
}

static const YamlEntry *entry_named(const GArray *entries, const char *key) {
    for (guint i = 0; i < entries->len; i++)
        if (word_equal(g_array_index(entries, YamlEntry, i).key, key))
            return &g_array_index(entries, YamlEntry, i);
    return NULL;
}

// `merged` has the mappings that `<<` has brought in. Their keys yield to those already there.
static void add_entries(YamlFile *file, const yaml_node_t *node, GArray *entries,
                        GPtrArray *merged) {
    if (node->type != YAML_MAPPING_NODE) {
        yaml_file_fail(file, node, "expected `key: value` pairs, with a space after each colon");
        return;
    }
    const bool is_merged = node != merged->pdata[0];
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        YamlEntry entry = {.key_node = yaml_document_get_node(&file->document, pair->key),
                           .value = yaml_document_get_node(&file->document, pair->value)};
        entry.key = yaml_file_text(file, entry.key_node);
        const YamlEntry *other = entry.key ? entry_named(entries, entry.key) : NULL;
        if (!entry.key) {
            yaml_file_fail(file, entry.key_node, "expected a key");
        } else if (g_str_equal(entry.key, "<<")) {
            g_autoptr(GPtrArray) sources = yaml_file_items(file, entry.value);
            for (guint i = 0; i < sources->len; i++)
                if (!g_ptr_array_find(merged, sources->pdata[i], NULL))
                    g_ptr_array_add(merged, sources->pdata[i]);
        } else if (!other) {
            g_array_append_val(entries, entry);
        } else if (!is_merged) {
            yaml_file_fail(file, entry.key_node, "line %u has the key '%s' already",
                           yaml_file_line(other->key_node), entry.key);
        }
    }
}

GArray *yaml_file_entries(YamlFile *file, const yaml_node_t *node) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(YamlEntry));
    g_autoptr(GPtrArray) merged = g_ptr_array_new();
    if (!is_empty(node))
        g_ptr_array_add(merged, (yaml_node_t *)node);
    for (guint i = 0; i < merged->len; i++)
        add_entries(file, merged->pdata[i], entries, merged);
    return entries;
}

void yaml_file_fields(YamlFile *file, const yaml_node_t *node, const char *const *keys,
                      const yaml_node_t **values) {
    for (size_t i = 0; keys[i]; i++)
        values[i] = NULL;
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++) {
        const YamlEntry *entry = &g_array_index(entries, YamlEntry, i);
        const int index = word_index(entry->key, keys);
        if (index >= 0) {
            values[index] = entry->value;
        } else {
            g_autofree char *message = word_unknown("key", entry->key, keys);
            yaml_file_fail(file, entry->key_node, "%s", message);
        }
    }
}
