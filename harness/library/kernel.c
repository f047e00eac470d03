#include "base/text.h"
#include "library/library.h"
#include "offline_device/builder.h"

struct KaratKernel {
    Builder *builder; // NULL once it is built
    Definition *definition;
    GPtrArray *faults; // of the calls, beside the builder's
    char *warnings;
};

KaratKernel *karat_kernel_new(const char *name, const KaratDevice *device) {
    KaratKernel *kernel = g_new(KaratKernel, 1);
    *kernel =
        (KaratKernel){builder_new(name, device ? &device->device : NULL), .faults = strings_new()};
    return kernel;
}

void karat_kernel_free(KaratKernel *kernel) {
    if (!kernel)
        return;
    g_clear_pointer(&kernel->builder, builder_free);
    g_clear_pointer(&kernel->definition, definition_free);
    g_ptr_array_unref(kernel->faults);
    g_free(kernel->warnings);
    g_free(kernel);
}

static ValueType parse_type(KaratKernel *kernel, const char *name, const char *type) {
    g_autofree char *element = g_strndup(type, strcspn(type, "xX"));
    const char *lanes = type + strlen(element);
    const int index = word_index(element, element_names + 1);
    guint64 count = 1;
    if (index >= 0 &&
        (!*lanes || g_ascii_string_to_unsigned(lanes + 1, 10, 1, UINT16_MAX, &count, NULL)))
        return (ValueType){(Element)(index + 1), (uint32_t)count};
    g_autofree char *unknown = word_unknown("type", type, element_names + 1);
    g_ptr_array_add(kernel->faults, g_strdup_printf("'%s': %s", name, unknown));
    return (ValueType){ELEMENT_UNKNOWN, 1};
}

static int64_t add(KaratKernel *kernel, Parameter parameter, const char *type) {
    if (!kernel->builder)
        return KARAT_UNKNOWN;
    parameter.type = parse_type(kernel, parameter.name, type);
    return builder_add(kernel->builder, parameter);
}

int64_t karat_kernel_add(KaratKernel *kernel, KaratArgumentKind kind, const char *name,
                         const char *type, bool writable) {
    static const ParameterKind kinds[] = {[KARAT_BUFFER] = PARAMETER_BUFFER,
                                          [KARAT_TENSOR] = PARAMETER_TENSOR,
                                          [KARAT_TENSOR_MAP] = PARAMETER_TENSOR_MAP,
                                          [KARAT_SCALAR] = PARAMETER_SCALAR};
    if ((size_t)kind >= G_N_ELEMENTS(kinds)) {
        g_ptr_array_add(kernel->faults,
                        g_strdup_printf("'%s': %d is no kind of argument", name, kind));
        return KARAT_UNKNOWN;
    }
    const Access access = writable ? ACCESS_READ_WRITE : ACCESS_READ;
    return add(kernel, (Parameter){.name = name, .kind = kinds[kind], .access = access}, type);
}

int64_t karat_kernel_add_inplace(KaratKernel *kernel, const char *name, const char *type,
                                 const char *input) {
    const Parameter parameter = {
        .name = name, .kind = PARAMETER_INPLACE, .access = ACCESS_READ_WRITE, .input = input};
    return add(kernel, parameter, type);
}

bool karat_kernel_build(KaratKernel *kernel, const KaratLaunch *launch, char **error) {
    if (!kernel->builder)
        return library_fail(error, "the kernel is built already");
    if (launch && launch->address_bits != 32 && launch->address_bits != 64)
        return library_fail(error, "address_bits is 32 or 64, not %u", launch->address_bits);
    Launch own = default_launch;
    if (launch)
        own = (Launch){{launch->cube_dim[0], launch->cube_dim[1], launch->cube_dim[2]},
                       UNKNOWN,
                       launch->shared_bytes,
                       launch->address_bits};
    const Definition *definition = kernel->definition =
        builder_build(g_steal_pointer(&kernel->builder), &own);
    kernel->warnings = strings_join(definition->warnings, "\n");
    g_autoptr(GString) errors = g_string_new(NULL);
    for (guint i = 0; i < kernel->faults->len; i++)
        g_string_append_printf(errors, "kernel '%s': %s\n", definition->name,
                               (const char *)kernel->faults->pdata[i]);
    g_autofree char *refusals = strings_join(definition->errors, "\n");
    g_string_append(errors, refusals);
    return errors->len == 0 || library_fail(error, "%s", errors->str);
}

const char *karat_kernel_warnings(const KaratKernel *kernel) {
    return kernel->warnings ? kernel->warnings : "";
}

int64_t karat_kernel_bindings(const KaratKernel *kernel) {
    return kernel->definition ? kernel->definition->bindings : KARAT_UNKNOWN;
}

int64_t karat_kernel_offset(const KaratKernel *kernel, const char *argument) {
    for (guint i = 0; kernel->definition && i < kernel->definition->parameters->len; i++)
        if (g_str_equal(definition_parameter(kernel->definition, i)->name, argument))
            return definition_parameter(kernel->definition, i)->offset;
    return KARAT_UNKNOWN;
}

int64_t karat_kernel_static_meta_offset(const KaratKernel *kernel) {
    return kernel->definition ? kernel->definition->info.static_meta_offset : KARAT_UNKNOWN;
}

int64_t karat_kernel_dynamic_meta_offset(const KaratKernel *kernel) {
    return kernel->definition ? kernel->definition->info.dynamic_meta_offset : KARAT_UNKNOWN;
}
