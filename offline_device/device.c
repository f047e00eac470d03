#include "offline_device/device.h"

#include <inttypes.h>

#include "base/json.h"
#include "base/text.h"

typedef enum PropertyKind {
    PROPERTY_TEXT,
    PROPERTY_FIGURE,
    PROPERTY_DIMENSION,
    PROPERTY_FLAG,
    PROPERTY_NAMES,
    PROPERTY_TYPES,
} PropertyKind;

// Each field's name is its property's. The last column is the least figure that makes sense.
#define PROPERTIES(X)                                                                              \
    X(name, TEXT, 0)                                                                               \
    X(fingerprint, TEXT, 0)                                                                        \
    X(plane_size_min, FIGURE, 1)                                                                   \
    X(plane_size_max, FIGURE, 1)                                                                   \
    X(max_shared_memory_size, FIGURE, 0)                                                           \
    X(max_units_per_cube, FIGURE, 1)                                                               \
    X(max_cube_dim, DIMENSION, 1)                                                                  \
    X(max_cube_count, DIMENSION, 1)                                                                \
    X(max_bindings, FIGURE, 0)                                                                     \
    X(load_width, FIGURE, 1)                                                                       \
    X(memory_alignment, FIGURE, 1)                                                                 \
    X(max_page_size, FIGURE, 1)                                                                    \
    X(max_vector_size, FIGURE, 1)                                                                  \
    X(cube_mma_reserved_shared_memory, FIGURE, 0)                                                  \
    X(timing_method, TEXT, 0)                                                                      \
    X(num_streaming_multiprocessors, FIGURE, 0)                                                    \
    X(num_tensor_cores, FIGURE, 0)                                                                 \
    X(num_cpu_cores, FIGURE, 0)                                                                    \
    X(cache_size, FIGURE, 0)                                                                       \
    X(num_vector_registers, FIGURE, 0)                                                             \
    X(non_semantic_info, FLAG, 0)                                                                  \
    OPTIONAL_LIMITS(X)                                                                             \
    X(shared_variable_rounding, FIGURE, 1)                                                         \
    X(compute_capability, FIGURE, 1)                                                               \
    X(capabilities, NAMES, 0)                                                                      \
    X(extensions, NAMES, 0)                                                                        \
    X(features, NAMES, 0)                                                                          \
    X(plane_stages, NAMES, 0)

// The offline device sets none of these.
#define OPTIONAL_LIMITS(X)                                                                         \
    X(max_push_constant_size, FIGURE, 0)                                                           \
    X(max_uniform_buffer_size, FIGURE, 0)                                                          \
    X(max_descriptor_sets, FIGURE, 0)                                                              \
    X(max_uniform_buffers, FIGURE, 0)                                                              \
    X(max_samplers, FIGURE, 0)                                                                     \
    X(max_sampled_images, FIGURE, 0)                                                               \
    X(max_storage_images, FIGURE, 0)                                                               \
    X(max_input_attachments, FIGURE, 0)                                                            \
    X(max_resources, FIGURE, 0)                                                                    \
    X(max_vertex_inputs, FIGURE, 0)                                                                \
    X(max_varyings, FIGURE, 0)                                                                     \
    X(max_fragment_outputs, FIGURE, 0)                                                             \
    X(max_units_per_mesh_cube, FIGURE, 0)                                                          \
    X(max_mesh_shared_memory_size, FIGURE, 0)                                                      \
    X(max_task_shared_memory_size, FIGURE, 0)                                                      \
    X(max_static_shared_memory_size, FIGURE, 0)                                                    \
    X(max_param_size, FIGURE, 0)                                                                   \
    X(max_registers_per_cube, FIGURE, 0)                                                           \
    X(max_spirv_version, FIGURE, 0)

typedef struct Property {
    PropertyKind kind;
    size_t offset;
    int64_t least;
} Property;

static const Property properties[] = {
#define X(field, kind, least) {PROPERTY_##kind, offsetof(Device, field), least},
    PROPERTIES(X)
#undef X
        {PROPERTY_TYPES, offsetof(Device, type_uses), 0}};

static const char *const property_names[] = {
#define X(field, kind, least) #field,
    PROPERTIES(X)
#undef X
        "buffer_types",
    NULL};

void device_init(Device *device, uint32_t plane) {
    *device = (Device){
        .name = "offline",
        .fingerprint = "offline",
        .plane_size_min = plane,
        .plane_size_max = plane,
        .max_shared_memory_size = 65536,
        .max_units_per_cube = 1024,
        .max_cube_dim = {1024, 1024, 1024},
        .max_cube_count = {UINT32_MAX, UINT16_MAX, UINT16_MAX},
        .max_bindings = 32,
        .load_width = 128,
        .memory_alignment = 256,
        .max_page_size = UNLIMITED,
        .max_vector_size = UNLIMITED,
        .cube_mma_reserved_shared_memory = 0,
        .timing_method = "device",
        .num_streaming_multiprocessors = UNKNOWN,
        .num_tensor_cores = UNKNOWN,
        .num_cpu_cores = UNKNOWN,
        .cache_size = UNKNOWN,
        .num_vector_registers = UNKNOWN,
        .non_semantic_info = true,
        .shared_variable_rounding = 1,
        .compute_capability = UNKNOWN,
    };
#define X(field, kind, least) device->field = UNLIMITED;
    OPTIONAL_LIMITS(X)
#undef X
}

void device_register_type(Device *device, Element element, uint32_t uses) {
    device->type_uses[element] |= element == ELEMENT_BOOL ? uses & ~(uint32_t)USE_BUFFER : uses;
}

static bool parse_figure(const char *text, int64_t least, int64_t *figure) {
    if (word_index(text, (const char *[]){"unknown", "null", "~", NULL}) >= 0)
        *figure = UNKNOWN;
    else if (word_index(text, (const char *[]){"unlimited", "no limit", NULL}) >= 0)
        *figure = UNLIMITED;
    else
        return g_ascii_string_to_signed(text, 10, least, INT64_MAX, figure, NULL);
    return true;
}

static char *set_figures(int64_t *field, const char *name, int64_t least,
                         const char *const *values) {
    int64_t figures[3];
    size_t count = 0;
    for (; values[count]; count++)
        if (!parse_figure(values[count], least, &figures[count]))
            return g_strdup_printf("%s takes a whole number from %" PRId64
                                   ", `unlimited` or `unknown`, not '%s'",
                                   name, least, values[count]);
    memcpy(field, figures, count * sizeof *figures);
    return NULL;
}

static char *set_text(char *field, const char *name, const char *value) {
    if (strlen(value) >= DEVICE_TEXT_SIZE)
        return g_strdup_printf("%s takes at most %d bytes", name, DEVICE_TEXT_SIZE - 1);
    g_strlcpy(field, value, DEVICE_TEXT_SIZE);
    return NULL;
}

static char *set_flag(bool *field, const char *name, const char *value) {
    const int index = word_index(value, (const char *[]){"false", "true", "no", "yes", NULL});
    if (index < 0)
        return g_strdup_printf("%s takes true or false, not '%s'", name, value);
    *field = index % 2 == 1;
    return NULL;
}

static char *set_buffer_types(Device *device, const char *const *values) {
    const char *const *known = element_names + 1;
    bool stored[ELEMENT_TOTAL] = {false};
    for (size_t i = 0; values[i]; i++) {
        const int element = word_index(values[i], known) + 1;
        if (element == ELEMENT_UNKNOWN)
            return word_unknown("type", values[i], known);
        if (element == ELEMENT_BOOL)
            return g_strdup("no device stores bool in a buffer: list u8 or u32");
        stored[element] = true;
    }
    for (size_t i = 0; i < ELEMENT_TOTAL; i++)
        device->type_uses[i] =
            (device->type_uses[i] & ~(uint32_t)USE_BUFFER) | (stored[i] ? USE_BUFFER : 0);
    return NULL;
}

char *device_set(Device *device, const char *property, const char *const *values) {
    const int index = word_index(property, property_names);
    if (index < 0)
        return word_unknown("device property", property, property_names);
    const Property *row = &properties[index];
    const char *name = property_names[index];
    if (row->kind == PROPERTY_TYPES)
        return set_buffer_types(device, values);
    void *field = (char *)device + row->offset;
    if (row->kind == PROPERTY_NAMES)
        return name_set_change(field, name, values);
    const bool dimension = row->kind == PROPERTY_DIMENSION;
    const guint count = g_strv_length((char **)values);
    if (count != (dimension ? 3 : 1))
        return g_strdup_printf("%s takes %s, not %u", name,
                               dimension ? "three values, for x, y and z" : "one value", count);
    if (row->kind == PROPERTY_TEXT)
        return set_text(field, name, values[0]);
    if (row->kind == PROPERTY_FLAG)
        return set_flag(field, name, values[0]);
    return set_figures(field, name, row->least, values);
}

static json_t *figure_to_json(int64_t figure) {
    return figure == UNKNOWN ? json_null() : json_integer(figure);
}

static json_t *property_to_json(const Device *device, const Property *row) {
    const void *field = (const char *)device + row->offset;
    const int64_t *figures = field;
    if (row->kind == PROPERTY_TEXT)
        return json_text(field);
    if (row->kind == PROPERTY_FLAG)
        return json_boolean(*(const bool *)field);
    if (row->kind == PROPERTY_FIGURE)
        return figure_to_json(*figures);
    if (row->kind == PROPERTY_NAMES)
        return name_set_to_json(*(const NameSet *)field);
    json_t *list = json_array();
    for (size_t i = 0; row->kind == PROPERTY_DIMENSION && i < 3; i++)
        json_array_append_new(list, figure_to_json(figures[i]));
    for (size_t i = 0; row->kind == PROPERTY_TYPES && i < ELEMENT_TOTAL; i++)
        if (device->type_uses[i] & USE_BUFFER)
            json_array_append_new(list, json_string(element_names[i]));
    return list;
}

json_t *device_to_json(const Device *device) {
    json_t *object = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        json_object_set_new(object, property_names[i], property_to_json(device, &properties[i]));
    json_t *types = json_object();
    for (size_t element = 0; element < ELEMENT_TOTAL; element++) {
        if (device->type_uses[element] == 0)
            continue;
        json_t *uses = json_array();
        for (size_t bit = 0; type_use_names[bit]; bit++)
            if (device->type_uses[element] & (1U << bit))
                json_array_append_new(uses, json_string(type_use_names[bit]));
        json_object_set_new(types, element_names[element], uses);
    }
    json_object_set_new(object, "types", types);
    return object;
}

static void append_value(GString *text, const json_t *value) {
    if (json_is_null(value))
        g_string_append(text, "unknown");
    else if (json_is_string(value))
        g_string_append(text, json_string_value(value));
    else if (json_integer_value(value) == UNLIMITED)
        g_string_append(text, "no limit");
    else
        json_append(text, value, 0);
}

static void append_row(GString *text, const char *indent, const char *name, const json_t *value) {
    enum { NAME_WIDTH = 33 };
    g_string_append_printf(text, "%s%-*s", indent, NAME_WIDTH - (int)strlen(indent), name);
    if (json_is_object(value) || (json_is_array(value) && json_array_size(value) == 0))
        g_string_append(text, "none");
    else if (!json_is_array(value))
        append_value(text, value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_string_append(text, i > 0 ? ", " : "");
        append_value(text, json_array_get(value, i));
    }
    g_string_append_c(text, '\n');
}

char *device_to_text(const Device *device) {
    g_autoptr(json_t) object = device_to_json(device);
    GString *text = g_string_new(NULL);
    g_autoptr(json_t) no_limit = json_integer(UNLIMITED);
    for (size_t i = 0; property_names[i]; i++) {
        const json_t *value = json_object_get(object, property_names[i]);
        const bool has_all = properties[i].kind == PROPERTY_NAMES && json_is_null(value);
        append_row(text, "", property_names[i], has_all ? no_limit : value);
    }
    json_t *types = json_object_get(object, "types");
    if (json_object_size(types) == 0)
        append_row(text, "", "types", types);
    else
        g_string_append(text, "types\n");
    const char *name = NULL;
    json_t *uses = NULL;
    json_object_foreach (types, name, uses) {
        append_row(text, "  ", name, uses);
    }
    return g_string_free(text, FALSE);
}
