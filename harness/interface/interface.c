#include "interface/interface.h"

#include "base/text.h"
#include "interface/kernel.h"

// A shader is not compiled for a plane size, so unless one is asked for it takes the device's.
static int64_t case_plane(const Settings *settings) {
    const Device *device = &settings->device;
    const bool is_free = device->has_own_plane_sizes &&
                         settings->target->planes(settings->arch) == PLANES_UP_TO_128 &&
                         settings->plane == settings->target->default_plane(settings->arch);
    return is_free ? CLAMP(settings->plane, device->plane_size_min, device->plane_size_max)
                   : settings->plane;
}

int64_t interface_kernel_plane(const InterfaceKernel *kernel, const Settings *settings) {
    return kernel->plane != UNKNOWN ? kernel->plane : case_plane(settings);
}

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
    g_autofree char *refusal = device_refuse_plane(&settings->device, case_plane(settings));
    if (refusal)
        findings_add(findings, CHECK_DEVICE, path, 0, "%s", refusal);
    return !refusal;
}

// The first line of code with "NAME(", which is where the kernel is defined; or 0.
static uint32_t kernel_line(const Source *source, const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, (int)strcspn(name, "<"));
    g_autofree char *pattern = g_strconcat("(?<!\\w)", escaped, " ?\\(", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (uint32_t line = 1; regex && line <= source_line_count(source); line++)
        if (g_regex_match(regex, source_line_code(source, line), 0, NULL))
            return line;
    return 0;
}

// Adds the definition's doubts, and the refusals that an `earlier` one did not have. That, and
// `source`, may be NULL.
static void report(const Definition *definition, const char *path, const Source *source,
                   GPtrArray *findings, const Definition *earlier) {
    const GPtrArray *errors = definition->errors;
    const GPtrArray *doubts = definition->doubts;
    const uint32_t line =
        source && errors->len + doubts->len > 0 ? kernel_line(source, definition->name) : 0;
    for (guint i = 0; i < errors->len; i++)
        if (!earlier || !strings_contain(earlier->errors, errors->pdata[i]))
            findings_add(findings, CHECK_DEVICE, path, line, "%s", (const char *)errors->pdata[i]);
    for (guint i = 0; i < doubts->len; i++)
        findings_add(findings, CHECK_DEVICE, path, line, "%s", (const char *)doubts->pdata[i])
            ->severity = SEVERITY_WARNING;
}

static InterfaceKernel *interface_kernel_new(const Kernel *reflected, const Settings *settings) {
    InterfaceKernel *kernel = g_new(InterfaceKernel, 1);
    *kernel = (InterfaceKernel){.reflected = reflected,
                                .emitted = reflected,
                                .arguments = g_ptr_array_new(),
                                .plane = reflected->plane};
    memcpy(kernel->figures, reflected->figures, sizeof reflected->figures);
    interface_kernel_build(kernel, settings);
    return kernel;
}

static void interface_kernel_free(void *data) {
    InterfaceKernel *kernel = data;
    definition_free(kernel->definition);
    g_ptr_array_unref(kernel->arguments);
    g_free(kernel);
}

static void check_specializations(const GPtrArray *kernels, const Settings *settings,
                                  GPtrArray *findings) {
    if (settings->specializations->len > 0 && kernels->len > 0 &&
        ((const Kernel *)kernels->pdata[0])->spirv_version == 0)
        findings_add(findings, CHECK_DIRECTIVE, source_path(settings->source), 0,
                     "specialize: only a shader has specialisation constants; use `define:`, or "
                     "scope the directive");
}

Interface *interface_new(GPtrArray *kernels, const Settings *settings, GPtrArray *findings) {
    Interface *interface = g_new(Interface, 1);
    *interface = (Interface){.settings = settings,
                             .reflected = g_ptr_array_ref(kernels),
                             .kernels = g_ptr_array_new_with_free_func(interface_kernel_free)};
    binds_check(settings->binds, kernels, findings);
    check_specializations(kernels, settings, findings);
    for (guint i = 0; i < kernels->len; i++) {
        InterfaceKernel *kernel = interface_kernel_new(kernels->pdata[i], settings);
        report(kernel->definition, source_path(settings->source), settings->source, findings, NULL);
        g_ptr_array_add(interface->kernels, kernel);
    }
    return interface;
}

void interface_free(Interface *interface) {
    g_ptr_array_unref(interface->kernels);
    g_ptr_array_unref(interface->reflected);
    g_clear_pointer(&interface->emitted, g_ptr_array_unref);
    g_free(interface);
}

static void complete(InterfaceKernel *kernel, const Kernel *emitted, const Settings *settings,
                     GPtrArray *findings) {
    // Of the IR's figures only this one holds for the artifact too, where that cannot tell.
    const int64_t shared_bytes = kernel->figures[FIGURE_SHARED_BYTES];
    for (size_t figure = 0; figure < FIGURE_TOTAL; figure++)
        kernel->figures[figure] = emitted ? emitted->figures[figure] : UNKNOWN;
    if (kernel->figures[FIGURE_SHARED_BYTES] == UNKNOWN)
        kernel->figures[FIGURE_SHARED_BYTES] = shared_bytes;
    if (!emitted)
        return;
    kernel->emitted = emitted;
    if (emitted->plane != UNKNOWN)
        kernel->plane = emitted->plane;
    g_autoptr(Definition) earlier = g_steal_pointer(&kernel->definition);
    interface_kernel_build(kernel, settings);
    report(kernel->definition, source_path(settings->source), settings->source, findings, earlier);
}

void interface_complete(Interface *interface, GPtrArray *kernels, GPtrArray *findings) {
    interface->emitted = g_ptr_array_ref(kernels);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = kernels->len; i-- > 0;)
        g_hash_table_insert(by_name, ((Kernel *)kernels->pdata[i])->name, kernels->pdata[i]);
    for (guint i = 0; i < interface->kernels->len; i++) {
        InterfaceKernel *kernel = interface->kernels->pdata[i];
        complete(kernel, g_hash_table_lookup(by_name, kernel->reflected->name), interface->settings,
                 findings);
    }
}

void interface_judge(const GPtrArray *kernels, const Device *device, const char *path,
                     GPtrArray *findings) {
    g_autoptr(GArray) binds = g_array_new(FALSE, FALSE, sizeof(Bind));
    const Settings settings = {.cube_dim = {UNKNOWN, UNKNOWN, UNKNOWN},
                               .address_bits = default_launch.address_bits,
                               .binds = binds,
                               .device = *device};
    for (guint i = 0; i < kernels->len; i++) {
        InterfaceKernel *kernel = interface_kernel_new(kernels->pdata[i], &settings);
        report(kernel->definition, path, NULL, findings, NULL);
        interface_kernel_free(kernel);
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
