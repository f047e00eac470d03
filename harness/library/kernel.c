#include "base/text.h"
#include "library/library.h"
#include "offline_device/builder.h"

enum { CAPABILITIES, EXTENSIONS, FEATURES, NAME_LISTS };

struct KaratKernel {
    Builder *builder; // NULL once it is built
    Definition *definition;
    GPtrArray *faults; // of the calls, beside the builder's
    char *warnings;
    Needs needs;
    GPtrArray *names[NAME_LISTS];
};

KaratKernel *karat_kernel_new(const char *name, const KaratDevice *device) {
    KaratKernel *kernel = g_new(KaratKernel, 1);
    *kernel =
        (KaratKernel){builder_new(name, device ? &device->device : NULL), .faults = strings_new(),
                      .names = {strings_new(), strings_new(), strings_new()}};
    kernel->needs = (Needs){.bound_name = "max_units",
                            .capabilities = kernel->names[CAPABILITIES],
                            .extensions = kernel->names[EXTENSIONS],
                            .features = kernel->names[FEATURES]};
    return kernel;
}

void karat_kernel_free(KaratKernel *kernel) {
    if (!kernel)
        return;
    g_clear_pointer(&kernel->builder, builder_free);
    g_clear_pointer(&kernel->definition, definition_free);
    g_ptr_array_unref(kernel->faults);
    for (size_t i = 0; i < NAME_LISTS; i++)
        g_ptr_array_unref(kernel->names[i]);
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

static bool set_kind(KaratKernel *kernel, Parameter *parameter, KaratArgumentKind kind) {
    static const struct {
        ParameterKind kind;
        DescriptorKind descriptor;
    } kinds[] = {
        [KARAT_BUFFER] = {PARAMETER_BUFFER, DESCRIPTOR_STORAGE_BUFFER},
        [KARAT_TENSOR] = {PARAMETER_TENSOR, DESCRIPTOR_STORAGE_BUFFER},
        [KARAT_TENSOR_MAP] = {PARAMETER_TENSOR_MAP, DESCRIPTOR_STORAGE_BUFFER},
        [KARAT_SCALAR] = {PARAMETER_SCALAR, DESCRIPTOR_OPAQUE},
        [KARAT_UNIFORM_BUFFER] = {PARAMETER_BUFFER, DESCRIPTOR_UNIFORM_BUFFER},
        [KARAT_SAMPLER] = {PARAMETER_IMAGE, DESCRIPTOR_SAMPLER},
        [KARAT_SAMPLED_IMAGE] = {PARAMETER_IMAGE, DESCRIPTOR_SAMPLED_IMAGE},
        [KARAT_COMBINED_SAMPLER] = {PARAMETER_IMAGE, DESCRIPTOR_COMBINED_SAMPLER},
        [KARAT_STORAGE_IMAGE] = {PARAMETER_IMAGE, DESCRIPTOR_STORAGE_IMAGE},
    };
    if ((size_t)kind >= G_N_ELEMENTS(kinds) || (kind == KARAT_SCALAR && parameter->has_place)) {
        g_ptr_array_add(kernel->faults,
                        g_strdup_printf("'%s': %d is no kind of %s", parameter->name, kind,
                                        parameter->has_place ? "descriptor" : "argument"));
        return false;
    }
    parameter->kind = kinds[kind].kind;
    parameter->descriptor = kinds[kind].descriptor;
    return true;
}

int64_t karat_kernel_add(KaratKernel *kernel, KaratArgumentKind kind, const char *name,
                         const char *type, bool writable) {
    Parameter parameter = {.name = name, .access = writable ? ACCESS_READ_WRITE : ACCESS_READ};
    return set_kind(kernel, &parameter, kind) ? add(kernel, parameter, type) : KARAT_UNKNOWN;
}

int64_t karat_kernel_add_descriptor(KaratKernel *kernel, KaratArgumentKind kind, const char *name,
                                    uint32_t set, uint32_t binding, uint32_t count,
                                    uint64_t bytes) {
    Parameter parameter = {.name = name,
                           .count = count,
                           .has_place = true,
                           .set = set,
                           .binding = binding,
                           .bytes = (int64_t)MIN(bytes, (uint64_t)UNLIMITED)};
    return kernel->builder && set_kind(kernel, &parameter, kind)
               ? builder_add(kernel->builder, parameter)
               : KARAT_UNKNOWN;
}

// Why not, or NULL.
static char *take_need(KaratKernel *kernel, const char *what, const char *value) {
    static const char *const needs[] = {"capabilities",        "extensions",  "features",
                                        "push_constant_bytes", "param_bytes", "registers",
                                        "max_units",           NULL};
    int64_t *const figures[] = {&kernel->needs.push_constant_bytes, &kernel->needs.param_bytes,
                                &kernel->needs.registers, &kernel->needs.max_units};
    const int index = word_index(what, needs);
    if (index < 0)
        return word_unknown("need", what, needs);
    if (index < NAME_LISTS) {
        g_autoptr(GPtrArray) names = strings_new();
        char *fault = name_set_resolve(needs[index], value, names);
        g_ptr_array_extend_and_steal(kernel->names[index], g_steal_pointer(&names));
        return fault;
    }
    return g_ascii_string_to_signed(value, 10, 0, INT64_MAX, figures[index - NAME_LISTS], NULL)
               ? NULL
               : g_strdup_printf("%s takes a whole number, not '%s'", what, value);
}

void karat_kernel_need(KaratKernel *kernel, const char *what, const char *value) {
    char *fault = take_need(kernel, what, value);
    if (fault)
        g_ptr_array_add(kernel->faults, fault);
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
    builder_set_needs(kernel->builder, &kernel->needs);
    const Definition *definition = kernel->definition =
        builder_build(g_steal_pointer(&kernel->builder), &own);
    for (guint i = 0; i < definition->doubts->len; i++)
        strings_add_once(definition->warnings, definition->doubts->pdata[i]);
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
