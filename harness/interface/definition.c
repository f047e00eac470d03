// From what an artifact says of a kernel to the builder's definition of it.
#include "interface/kernel.h"

static ParameterKind parameter_kind(const Argument *argument, const Bind *bind) {
    static const ParameterKind bound[] = {[BIND_TENSOR] = PARAMETER_TENSOR,
                                          [BIND_TENSOR_MAP] = PARAMETER_TENSOR_MAP,
                                          [BIND_INPLACE] = PARAMETER_INPLACE};
    if (bind)
        return bound[bind->kind];
    switch (argument->kind) {
    case ARGUMENT_BUFFER:
        return PARAMETER_BUFFER;
    case ARGUMENT_IMAGE:
        return PARAMETER_IMAGE;
    case ARGUMENT_SCALAR:
        return PARAMETER_SCALAR;
    default:
        return PARAMETER_UNKNOWN;
    }
}

static bool is_overwritten(const GArray *binds, const Kernel *kernel, const Argument *argument) {
    for (guint i = 0; i < binds->len; i++) {
        const Bind *bind = &g_array_index(binds, Bind, i);
        if (bind->kind == BIND_INPLACE && binds_argument(kernel, bind->other) == argument &&
            binds_argument(kernel, bind->argument))
            return true;
    }
    return false;
}

// Only a shader says which kind each is.
static DescriptorKind descriptor_of(const Argument *argument) {
    if (argument->kind != ARGUMENT_IMAGE || argument->descriptor != DESCRIPTOR_STORAGE_BUFFER)
        return argument->descriptor;
    if (argument->type_name && strstr(argument->type_name, "sampler"))
        return DESCRIPTOR_SAMPLER;
    return argument->access == ACCESS_WRITE || argument->access == ACCESS_READ_WRITE
               ? DESCRIPTOR_STORAGE_IMAGE
               : DESCRIPTOR_SAMPLED_IMAGE;
}

// Adds the in-place outputs, or all the others: an output must follow the input that it overwrites.
static void add_parameters(Builder *builder, InterfaceKernel *kernel, const GArray *binds,
                           bool inplace) {
    const Kernel *reflected = kernel->reflected;
    for (guint i = 0; i < reflected->arguments->len; i++) {
        Argument *argument = reflected->arguments->pdata[i];
        const Bind *bind = binds_find(binds, reflected, i);
        ParameterKind kind = parameter_kind(argument, bind);
        if (argument->kind == ARGUMENT_SHARED || argument->kind == ARGUMENT_SPECIALISATION ||
            (kind == PARAMETER_INPLACE) != inplace)
            continue;
        if (kind == PARAMETER_UNKNOWN && is_overwritten(binds, reflected, argument))
            kind = PARAMETER_BUFFER;
        const Argument *input = bind && inplace ? binds_argument(reflected, bind->other) : NULL;
        builder_add(
            builder,
            (Parameter){.name = argument->name,
                        .kind = kind,
                        .type = argument->type,
                        .elements = argument->elements,
                        .access = argument->access,
                        .descriptor = descriptor_of(argument),
                        .count = argument->count,
                        .has_place = argument->set != UNKNOWN && argument->binding != UNKNOWN,
                        .set = argument->set,
                        .binding = argument->binding,
                        .bytes = reflected->stage && kind != PARAMETER_SCALAR ? argument->bytes : 0,
                        .is_unused = argument->is_unused,
                        .is_stated = reflected->stage != NULL,
                        .input = input ? input->name : NULL});
        g_ptr_array_add(kernel->arguments, argument);
    }
}

static int64_t locations_end(const Kernel *kernel, ArgumentKind kind) {
    int64_t end = 0;
    for (guint i = 0; i < kernel->varyings->len; i++) {
        const Argument *varying = kernel->varyings->pdata[i];
        if (varying->kind == kind)
            end = MAX(end, figure_plus(varying->binding, varying->count));
    }
    return end;
}

static Needs needs_of(const InterfaceKernel *kernel) {
    const Kernel *emitted = kernel->emitted;
    return (Needs){
        .api = emitted->api,
        .stage = emitted->stage,
        .hides_parameters = kernel->reflected->hides_arguments,
        .max_units = emitted->max_units,
        .bound_name = emitted->bound_name,
        .registers = kernel->figures[emitted->has_real_registers ? FIGURE_REGISTERS : FIGURE_VGPRS],
        .param_bytes = kernel->figures[FIGURE_PARAM_BYTES],
        .max_param_bytes = emitted->max_param_bytes,
        .push_constant_bytes = kernel->figures[FIGURE_PUSH_CONSTANT_BYTES],
        .input_locations = locations_end(emitted, ARGUMENT_INPUT),
        .output_locations = locations_end(emitted, ARGUMENT_OUTPUT),
        .spirv_version = emitted->spirv_version,
        .capabilities = emitted->capabilities,
        .extensions = emitted->extensions,
        .features = emitted->features,
    };
}

static void round_shared_memory(InterfaceKernel *kernel, const Device *device) {
    const GArray *sizes = kernel->emitted->shared_sizes;
    int64_t *figure = &kernel->figures[FIGURE_SHARED_BYTES];
    if (device->shared_variable_rounding <= 1 || *figure == UNKNOWN)
        return;
    int64_t total = 0;
    for (guint i = 0; i < sizes->len; i++)
        total = figure_plus(total, figure_round_up(g_array_index(sizes, int64_t, i),
                                                   device->shared_variable_rounding));
    *figure = MAX(*figure, total);
}

static Launch launch_of(const InterfaceKernel *kernel, const Settings *settings) {
    const Kernel *reflected = kernel->reflected;
    Launch launch = {.plane = kernel->plane,
                     .shared_bytes = kernel->figures[FIGURE_SHARED_BYTES],
                     .address_bits = settings->address_bits};
    for (size_t axis = 0; axis < 3; axis++)
        launch.cube_dim[axis] = reflected->cube_dim[axis] != UNKNOWN || reflected->lacks_cube
                                    ? reflected->cube_dim[axis]
                                    : settings->cube_dim[axis];
    // Nobody asked for the default cube, so it gives way to the kernel's bound.
    if (!settings->states_cube_dim && reflected->cube_dim[0] == UNKNOWN &&
        kernel->emitted->max_units > 0)
        launch.cube_dim[0] = MIN(launch.cube_dim[0], kernel->emitted->max_units);
    return launch;
}

void interface_kernel_build(InterfaceKernel *kernel, const Settings *settings) {
    round_shared_memory(kernel, &settings->device);
    Builder *builder = builder_new(kernel->reflected->name, &settings->device);
    g_ptr_array_set_size(kernel->arguments, 0);
    add_parameters(builder, kernel, settings->binds, false);
    add_parameters(builder, kernel, settings->binds, true);
    const Needs needs = needs_of(kernel);
    builder_set_needs(builder, &needs);
    const Launch launch = launch_of(kernel, settings);
    g_clear_pointer(&kernel->definition, definition_free);
    kernel->definition = builder_build(builder, &launch);
    kernel->figures[BUDGET_BINDINGS] = kernel->definition->bindings;
}

const Argument *interface_emitted_argument(const InterfaceKernel *kernel, guint index) {
    const GPtrArray *arguments = kernel->emitted->arguments;
    return arguments->len == kernel->reflected->arguments->len ? arguments->pdata[index] : NULL;
}
