#include "interface/interface.h"

#include "base/text.h"
#include "interface/kernel.h"

bool interface_check_plane(const Settings *settings, GPtrArray *findings) {
    const char *path = source_path(settings->source);
    const uint32_t plane = settings->plane;
    const uint32_t planes = settings->target->planes(settings->arch);
    if ((plane & (plane - 1)) != 0 || !(planes & plane)) {
        g_autoptr(GPtrArray) sizes = strings_new();
        for (uint32_t size = 1; size != 0; size <<= 1)
            if (planes & size)
                g_ptr_array_add(sizes, g_strdup_printf("%u", size));
        g_autofree char *list = strings_join(sizes, " or ");
        findings_add(findings, CHECK_DEVICE, path, 0,
                     "a plane size of %u, but %s:%s runs %s: ask for that with `plane:`", plane,
                     settings->target->name, settings->arch, list);
        return false;
    }
    g_autofree char *refusal = device_refuse_plane(&settings->device, plane);
    if (refusal)
        findings_add(findings, CHECK_DEVICE, path, 0, "%s", refusal);
    return !refusal;
}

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
        builder_add(builder, (Parameter){.name = argument->name,
                                         .kind = kind,
                                         .type = argument->type,
                                         .elements = argument->elements,
                                         .access = argument->access,
                                         .input = input ? input->name : NULL});
        g_ptr_array_add(kernel->arguments, argument);
    }
}

// The first line of code with "NAME(", which is where the kernel is defined; or 0.
static uint32_t kernel_line(const Source *source, const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strconcat("(?<!\\w)", escaped, " ?\\(", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (uint32_t line = 1; regex && line <= source_line_count(source); line++)
        if (g_regex_match(regex, source_line_code(source, line), 0, NULL))
            return line;
    return 0;
}

// Builds the definition, again if there is one, and reports the refusals that are new.
static void build(InterfaceKernel *kernel, const Settings *settings, GPtrArray *findings) {
    const Kernel *reflected = kernel->reflected;
    Launch launch = {.plane = kernel->plane,
                     .shared_bytes = kernel->figures[FIGURE_SHARED_BYTES],
                     .address_bits = settings->address_bits};
    for (size_t axis = 0; axis < 3; axis++)
        launch.cube_dim[axis] = reflected->cube_dim[axis] != UNKNOWN ? reflected->cube_dim[axis]
                                                                     : settings->cube_dim[axis];
    Builder *builder = builder_new(reflected->name, &settings->device);
    g_ptr_array_set_size(kernel->arguments, 0);
    add_parameters(builder, kernel, settings->binds, false);
    add_parameters(builder, kernel, settings->binds, true);

    g_autoptr(Definition) previous = kernel->definition;
    kernel->definition = builder_build(builder, &launch);
    kernel->figures[BUDGET_BINDINGS] = kernel->definition->bindings;
    const GPtrArray *errors = kernel->definition->errors;
    const uint32_t line = errors->len > 0 ? kernel_line(settings->source, reflected->name) : 0;
    for (guint i = 0; i < errors->len; i++)
        if (!previous || !strings_contain(previous->errors, errors->pdata[i]))
            findings_add(findings, CHECK_DEVICE, source_path(settings->source), line, "%s",
                         (const char *)errors->pdata[i]);
}

static void interface_kernel_free(void *data) {
    InterfaceKernel *kernel = data;
    definition_free(kernel->definition);
    g_ptr_array_unref(kernel->arguments);
    g_ptr_array_unref(kernel->imports);
    g_free(kernel);
}

Interface *interface_new(GPtrArray *kernels, const Settings *settings, GPtrArray *findings) {
    Interface *interface = g_new(Interface, 1);
    *interface = (Interface){.settings = settings,
                             .reflected = g_ptr_array_ref(kernels),
                             .kernels = g_ptr_array_new_with_free_func(interface_kernel_free)};
    binds_check(settings->binds, kernels, findings);
    for (guint i = 0; i < kernels->len; i++) {
        const Kernel *reflected = kernels->pdata[i];
        InterfaceKernel *kernel = g_new(InterfaceKernel, 1);
        *kernel = (InterfaceKernel){.reflected = reflected,
                                    .arguments = g_ptr_array_new(),
                                    .imports = g_ptr_array_ref(reflected->imports),
                                    .plane = reflected->plane};
        memcpy(kernel->figures, reflected->figures, sizeof reflected->figures);
        build(kernel, settings, findings);
        g_ptr_array_add(interface->kernels, kernel);
    }
    return interface;
}

void interface_free(Interface *interface) {
    g_ptr_array_unref(interface->kernels);
    g_ptr_array_unref(interface->reflected);
    g_free(interface);
}

void interface_complete(Interface *interface, const GPtrArray *kernels, GPtrArray *findings) {
    for (guint i = 0; i < interface->kernels->len; i++) {
        InterfaceKernel *kernel = interface->kernels->pdata[i];
        const Kernel *emitted = kernels_find(kernels, kernel->reflected->name);
        // Of the IR's figures only this one holds for the artifact too, where that cannot tell.
        const int64_t shared_bytes = kernel->figures[FIGURE_SHARED_BYTES];
        for (size_t figure = 0; figure < FIGURE_TOTAL; figure++)
            kernel->figures[figure] = emitted ? emitted->figures[figure] : UNKNOWN;
        if (kernel->figures[FIGURE_SHARED_BYTES] == UNKNOWN)
            kernel->figures[FIGURE_SHARED_BYTES] = shared_bytes;
        if (!emitted)
            continue;
        g_ptr_array_ref(emitted->imports);
        g_ptr_array_unref(kernel->imports);
        kernel->imports = emitted->imports;
        if (emitted->plane != UNKNOWN)
            kernel->plane = emitted->plane;
        build(kernel, interface->settings, findings);
    }
}

char *argument_type_text(const Argument *argument) {
    const char *element = element_names[argument->type.element];
    if (argument->type_name && *argument->type_name)
        return g_strdup(argument->type_name);
    if (argument->type.lanes > 1 && argument->type.element != ELEMENT_UNKNOWN)
        return g_strdup_printf("%sx%u", element, argument->type.lanes);
    return g_strdup(element);
}
