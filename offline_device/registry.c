#include "offline_device/registry.h"

#include "base/embed.h"
#include "base/text.h"

EMBED(registry_xml, EMBEDDED_FILE("registry.xml"));

typedef struct Registry {
    GPtrArray *requirements;
    GHashTable *by_name;
    Requirement *open;
    GHashTable *first_names; // a capability's number -> its first name
    GHashTable *aliases;     // each name in lower case -> its first name
    GPtrArray *names;
    uint32_t patch_version;
} Registry;

static const char *attribute(const char **names, const char **values, const char *name) {
    for (size_t i = 0; names[i]; i++)
        if (g_str_equal(names[i], name))
            return g_intern_string(values[i]);
    return NULL;
}

static void add_name(const Registry *registry, const char *name, uint32_t number) {
    if (!g_hash_table_contains(registry->first_names, GUINT_TO_POINTER(number)))
        g_hash_table_insert(registry->first_names, GUINT_TO_POINTER(number), (char *)name);
    g_hash_table_insert(registry->aliases, g_ascii_strdown(name, -1),
                        g_hash_table_lookup(registry->first_names, GUINT_TO_POINTER(number)));
    g_ptr_array_add(registry->names, g_strdup(name));
}

static const char *first_name(const Registry *registry, const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_hash_table_lookup(registry->aliases, lower);
}

static void open_requirement(Registry *registry, const char *name, bool is_extension) {
    name = first_name(registry, name) ? first_name(registry, name) : name;
    registry->open = g_hash_table_lookup(registry->by_name, name);
    if (registry->open)
        return;
    registry->open = g_new(Requirement, 1);
    *registry->open = (Requirement){name, is_extension, g_array_new(FALSE, FALSE, sizeof(Enabler))};
    g_hash_table_insert(registry->by_name, (char *)name, registry->open);
    g_ptr_array_add(registry->requirements, registry->open);
}

static void add_enabler(const Registry *registry, const char **names, const char **values) {
    const char *feature = attribute(names, values, "feature");
    const char *value = attribute(names, values, "value");
    const Enabler enabler = {
        .version = attribute(names, values, "version"),
        .extension = attribute(names, values, "extension"),
        .member = feature ? feature : attribute(names, values, "member"),
        .value = g_strcmp0(value, "VK_TRUE") == 0 ? NULL : value,
        .needs = attribute(names, values, "requires"),
    };
    g_array_append_val(registry->open->enablers, enabler);
}

static void on_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                       const char **names, const char **values, void *data,
                       G_GNUC_UNUSED GError **error) {
    Registry *registry = data;
    const char *name = attribute(names, values, "name");
    const char *value = attribute(names, values, "value");
    const uint32_t number = value ? (uint32_t)g_ascii_strtoull(value, NULL, 10) : 0;
    if (g_str_equal(element, "number"))
        add_name(registry, name, number);
    else if (g_str_equal(element, "patch"))
        registry->patch_version = MAX(registry->patch_version, number);
    else if (g_str_equal(element, "enable"))
        add_enabler(registry, names, values);
    else if (name)
        open_requirement(registry, name, g_str_equal(element, "spirvextension"));
}

static const Registry *registry(void) {
    static const GMarkupParser parser = {.start_element = on_element};
    static Registry loaded;
    if (loaded.requirements)
        return &loaded;
    loaded = (Registry){.requirements = g_ptr_array_new(),
                        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                        .first_names = g_hash_table_new(NULL, NULL),
                        .aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .names = strings_new()};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &loaded, NULL);
    g_markup_parse_context_parse(context, registry_xml, -1, NULL);
    return &loaded;
}

const GPtrArray *registry_requirements(void) {
    return registry()->requirements;
}

const Requirement *registry_find(const char *name) {
    return g_hash_table_lookup(registry()->by_name, name);
}

uint32_t registry_patch_version(void) {
    return registry()->patch_version;
}

const char *registry_capability_name(uint32_t number) {
    const char *name = g_hash_table_lookup(registry()->first_names, GUINT_TO_POINTER(number));
    g_autofree char *digits = name ? NULL : g_strdup_printf("%u", number);
    return name ? name : g_intern_string(digits);
}

const char *registry_capability_named(const char *word) {
    guint64 number = 0;
    return g_ascii_string_to_unsigned(word, 10, 0, UINT32_MAX, &number, NULL)
               ? registry_capability_name((uint32_t)number)
               : first_name(registry(), word);
}

const char *const *registry_capability_names(void) {
    return strings_vector(registry()->names);
}
