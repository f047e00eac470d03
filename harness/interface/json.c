// The `kernels` of a case's JSON. What is unknown is null.
#include "interface/kernel.h"

static json_t *figure_json(int64_t figure) {
    // The largest integer would not survive a reader that keeps numbers as doubles.
    if (figure == UNLIMITED)
        return json_string("unbounded");
    return figure == UNKNOWN ? json_null() : json_integer(figure);
}

static json_t *word_json(const char *word) {
    return g_str_equal(word, "unknown") ? json_null() : json_text(word);
}

static json_t *strings_json(const GPtrArray *strings) {
    json_t *array = json_array();
    for (guint i = 0; i < strings->len; i++)
        json_array_append_new(array, json_text(strings->pdata[i]));
    return array;
}

static json_t *argument_json(const Argument *argument, const char *kind) {
    g_autofree char *type = argument_type_text(argument);
    return json_pack("{so so so}", "name", json_text(argument->name), "kind", word_json(kind),
                     "type", word_json(type));
}

static json_t *parameter_json(const Parameter *parameter, const Argument *argument,
                              const Argument *emitted) {
    json_t *object = argument_json(argument, parameter_kind_names[parameter->kind]);
    json_object_set_new(object, "id", figure_json(parameter->id));
    json_object_set_new(object, "info_offset", figure_json(parameter->offset));
    if (parameter->kind != PARAMETER_SCALAR)
        json_object_set_new(object, "access", word_json(access_names[parameter->access]));
    if (parameter->input)
        json_object_set_new(object, "input", json_text(parameter->input));
    if (parameter_takes_binding(parameter)) {
        json_object_set_new(object, "descriptor",
                            json_text(descriptor_kind_names[parameter->descriptor]));
        json_object_set_new(object, "count", figure_json(parameter->count));
    }
    if (parameter->shape_offset != UNKNOWN) {
        json_object_set_new(object, "shape_offset", json_integer(parameter->shape_offset));
        json_object_set_new(object, "stride_offset", json_integer(parameter->stride_offset));
    }
    json_object_set_new(object, "offset", figure_json(emitted ? emitted->offset : UNKNOWN));
    json_object_set_new(object, "bytes", figure_json(emitted ? emitted->bytes : UNKNOWN));
    if (argument->set != UNKNOWN)
        json_object_set_new(object, "set", json_integer(argument->set));
    if (argument->binding != UNKNOWN)
        json_object_set_new(object, "binding", json_integer(argument->binding));
    return object;
}

static json_t *arguments_json(const InterfaceKernel *kernel) {
    json_t *array = json_array();
    g_autoptr(GHashTable) emitted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < kernel->reflected->arguments->len; i++)
        g_hash_table_insert(emitted, kernel->reflected->arguments->pdata[i],
                            (Argument *)interface_emitted_argument(kernel, i));
    for (guint i = 0; i < kernel->arguments->len; i++) {
        const Argument *argument = kernel->arguments->pdata[i];
        json_array_append_new(array,
                              parameter_json(definition_parameter(kernel->definition, i), argument,
                                             g_hash_table_lookup(emitted, argument)));
    }
    for (guint i = 0; i < kernel->reflected->arguments->len; i++) {
        const Argument *argument = kernel->reflected->arguments->pdata[i];
        if (argument->kind == ARGUMENT_SHARED)
            json_array_append_new(array, argument_json(argument, "shared"));
        if (argument->kind == ARGUMENT_SPECIALISATION) {
            json_t *object = argument_json(argument, "specialisation");
            json_object_set_new(object, "id", figure_json(argument->binding));
            json_object_set_new(object, "default", json_text(argument->detail));
            json_array_append_new(array, object);
        }
    }
    return array;
}

static json_t *varyings_json(const Kernel *kernel, ArgumentKind kind) {
    json_t *array = json_array();
    for (guint i = 0; i < kernel->varyings->len; i++) {
        const Argument *varying = kernel->varyings->pdata[i];
        g_autofree char *type = argument_type_text(varying);
        if (varying->kind == kind)
            json_array_append_new(array, json_pack("{so so so}", "name", json_text(varying->name),
                                                   "type", word_json(type), "location",
                                                   figure_json(varying->binding)));
    }
    return array;
}

static void add_shader_facts(json_t *object, const Kernel *kernel) {
    json_object_set_new(object, "inputs", varyings_json(kernel, ARGUMENT_INPUT));
    json_object_set_new(object, "outputs", varyings_json(kernel, ARGUMENT_OUTPUT));
    json_object_set_new(object, "capabilities", strings_json(kernel->capabilities));
    json_object_set_new(object, "extensions", strings_json(kernel->extensions));
    json_object_set_new(object, "features", strings_json(kernel->features));
}

static json_t *kernel_json(const InterfaceKernel *kernel) {
    const Definition *definition = kernel->definition;
    const int64_t *dim = definition->launch.cube_dim;
    json_t *object = json_pack("{so s[ooo]}", "name", json_text(definition->name), "cube_dim",
                               figure_json(dim[0]), figure_json(dim[1]), figure_json(dim[2]));
    for (size_t figure = 0; figure < BUDGET_FIGURE_TOTAL; figure++)
        json_object_set_new(object, budget_figure_names[figure],
                            figure_json(kernel->figures[figure]));
    if (kernel->reflected->lacks_cube)
        json_object_set_new(object, "cube_dim", json_null());
    json_object_set_new(object, "stage", json_text(kernel->emitted->stage));
    json_object_set_new(object, "max_units", figure_json(kernel->emitted->max_units));
    if (kernel->emitted->spirv_version != 0)
        add_shader_facts(object, kernel->emitted);
    const InfoLayout *info = &definition->info;
    json_object_set_new(object, "static_meta_offset", figure_json(info->static_meta_offset));
    json_object_set_new(object, "dynamic_meta_offset", figure_json(info->dynamic_meta_offset));
    json_object_set_new(object, "has_dynamic_meta", json_boolean(info->has_dynamic_meta));
    json_object_set_new(object, "arguments", arguments_json(kernel));
    json_object_set_new(object, "imports", strings_json(kernel->emitted->imports));
    json_object_set_new(object, "warnings", strings_json(definition->warnings));
    return object;
}

json_t *interface_json(const Interface *interface) {
    json_t *array = json_array();
    for (guint i = 0; i < interface->kernels->len; i++)
        json_array_append_new(array, kernel_json(interface->kernels->pdata[i]));
    return array;
}
