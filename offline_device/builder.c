#include "offline_device/builder.h"

#include <inttypes.h>

#include "base/text.h"
#include "offline_device/build_steps.h"

const char *const parameter_kind_names[] = {"unknown", "buffer", "tensor",  "tensor-map",
                                            "image",   "scalar", "inplace", NULL};

const Launch default_launch = {.cube_dim = {64, 1, 1}, .plane = UNKNOWN, .address_bits = 32};

struct Builder {
    Definition *definition;
    Device device;
    bool has_device;
    Needs needs;
    int64_t next_binding;
    GHashTable *places; // "set binding" -> its id
    int64_t scalars[ELEMENT_TOTAL];
};

void definition_log(const Definition *definition, GPtrArray *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(log, g_strdup_printf("kernel '%s': %s", definition->name, message));
}

Builder *builder_new(const char *kernel, const Device *device) {
    enum { CHUNK_BYTES = 128 };
    Builder *builder = g_new0(Builder, 1);
    builder->definition = g_new(Definition, 1);
    *builder->definition = (Definition){
        .name = g_strdup(kernel),
        .parameters = g_array_new(FALSE, FALSE, sizeof(Parameter)),
        .errors = strings_new(),
        .warnings = strings_new(),
        .doubts = strings_new(),
        .strings = g_string_chunk_new(CHUNK_BYTES),
    };
    builder->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    builder->has_device = device != NULL;
    if (device)
        builder->device = *device;
    return builder;
}

static const Parameter *find_input(const Definition *definition, const char *name) {
    for (guint i = 0; name && i < definition->parameters->len; i++) {
        const Parameter *parameter = definition_parameter(definition, i);
        if (g_str_equal(parameter->name, name) &&
            (parameter->kind == PARAMETER_BUFFER || parameter->kind == PARAMETER_TENSOR))
            return parameter;
    }
    return NULL;
}

static int64_t inplace_id(const Builder *builder, const Parameter *output) {
    const Definition *definition = builder->definition;
    const Parameter *input = find_input(definition, output->input);
    if (!input) {
        definition_log(definition, definition->errors,
                       "the in-place output '%s' overwrites '%s', which is not one of its buffers "
                       "or tensors",
                       output->name, output->input ? output->input : "");
        return UNKNOWN;
    }
    const uint32_t written = element_bytes(output->type.element);
    const uint32_t read = element_bytes(input->type.element);
    if (builder->has_device && written != 0 && read != 0 && written != read)
        definition_log(definition, definition->warnings,
                       "the in-place output '%s' writes %s over the %s of '%s', so their elements "
                       "do not line up",
                       output->name, element_names[output->type.element],
                       element_names[input->type.element], input->name);
    return input->id;
}

static int64_t binding_id(Builder *builder, const Parameter *parameter) {
    if (!parameter->has_place)
        return builder->next_binding++;
    char *place = g_strdup_printf("%" PRId64 " %" PRId64, parameter->set, parameter->binding);
    void *id = NULL;
    if (!g_hash_table_lookup_extended(builder->places, place, NULL, &id))
        id = GSIZE_TO_POINTER(builder->next_binding++);
    g_hash_table_insert(builder->places, place, id);
    return (int64_t)GPOINTER_TO_SIZE(id);
}

static int64_t next_id(Builder *builder, const Parameter *parameter) {
    if (parameter->kind == PARAMETER_INPLACE)
        return inplace_id(builder, parameter);
    if (parameter->kind == PARAMETER_SCALAR)
        return builder->scalars[parameter->type.element]++;
    if (parameter->kind == PARAMETER_UNKNOWN)
        builder->next_binding = UNKNOWN;
    return builder->next_binding == UNKNOWN ? UNKNOWN : binding_id(builder, parameter);
}

int64_t builder_add(Builder *builder, Parameter parameter) {
    Definition *definition = builder->definition;
    parameter.name = g_string_chunk_insert(definition->strings, parameter.name);
    if (parameter.input)
        parameter.input = g_string_chunk_insert(definition->strings, parameter.input);
    parameter.type.lanes = MAX(parameter.type.lanes, 1);
    parameter.count = MAX(parameter.count, 1);
    parameter.id = next_id(builder, &parameter);
    parameter.offset = parameter.shape_offset = parameter.stride_offset = UNKNOWN;
    g_array_append_val(definition->parameters, parameter);
    return parameter.id;
}

void builder_set_needs(Builder *builder, const Needs *needs) {
    builder->needs = *needs;
}

static int64_t count_units(const int64_t cube_dim[3]) {
    int64_t units = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        if (cube_dim[axis] == UNKNOWN)
            return UNKNOWN;
        if (__builtin_mul_overflow(units, cube_dim[axis], &units))
            return UNLIMITED;
    }
    return units;
}

Definition *builder_build(Builder *builder, const Launch *launch) {
    Definition *definition = builder->definition;
    definition->launch = *launch;
    definition->units = count_units(launch->cube_dim);
    info_lay_out(definition, builder->needs.hides_parameters);
    Tally tally = descriptors_count(definition, builder->needs.hides_parameters);
    if (builder->has_device) {
        const Judgement judgement = {definition, &builder->device, &builder->needs, &tally};
        refuse_past_limits(&judgement);
        refuse_lacking(&judgement);
    }
    builder->definition = NULL;
    builder_free(builder);
    return definition;
}

void builder_free(Builder *builder) {
    g_clear_pointer(&builder->definition, definition_free);
    g_hash_table_unref(builder->places);
    g_free(builder);
}

void definition_free(Definition *definition) {
    g_free(definition->name);
    g_array_unref(definition->parameters);
    g_ptr_array_unref(definition->errors);
    g_ptr_array_unref(definition->warnings);
    g_ptr_array_unref(definition->doubts);
    g_string_chunk_free(definition->strings);
    g_free(definition);
}
