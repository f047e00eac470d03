// What a device refuses. Each message has the figure, the limit and what to do.
#include <inttypes.h>

#include "base/text.h"
#include "offline_device/build_steps.h"

static bool exceeds(int64_t figure, int64_t limit) {
    return figure != UNKNOWN && limit != UNKNOWN && figure > limit;
}

static void check_shared_memory(const Definition *definition, const Device *device) {
    const int64_t bytes = definition->launch.shared_bytes;
    if (exceeds(bytes, device->max_shared_memory_size))
        definition_log(definition, definition->errors,
                       "%" PRId64 " bytes of shared memory, but device '%s' allows %" PRId64
                       " (max_shared_memory_size): make the shared arrays smaller",
                       bytes, device->name, device->max_shared_memory_size);
}

static void check_cube(const Definition *definition, const Device *device) {
    const int64_t *dim = definition->launch.cube_dim;
    for (int axis = 0; axis < 3; axis++) {
        const int letter = 'x' + axis;
        if (dim[axis] != UNKNOWN && dim[axis] < 1)
            definition_log(definition, definition->errors,
                           "cube dimension %c is %" PRId64 ": make it at least 1", letter,
                           dim[axis]);
        if (exceeds(dim[axis], device->max_cube_dim[axis]))
            definition_log(definition, definition->errors,
                           "cube dimension %c is %" PRId64 ", but device '%s' allows %" PRId64
                           " (max_cube_dim): make the cube smaller along %c",
                           letter, dim[axis], device->name, device->max_cube_dim[axis], letter);
    }
    if (exceeds(definition->units, device->max_units_per_cube))
        definition_log(definition, definition->errors,
                       "%s%" PRId64 " units a cube (%" PRId64 " x %" PRId64 " x %" PRId64
                       "), but device '%s' allows %" PRId64
                       " (max_units_per_cube): launch more cubes of fewer units",
                       definition->units == UNLIMITED ? "over " : "", definition->units, dim[0],
                       dim[1], dim[2], device->name, device->max_units_per_cube);
}

static void check_plane(const Definition *definition, const Device *device) {
    const int64_t plane = definition->launch.plane;
    if (plane == UNKNOWN)
        return;
    g_autofree char *refusal = device_refuse_plane(device, plane);
    if (refusal)
        definition_log(definition, definition->errors, "%s", refusal);
}

// Parameters of unknown kind aside, so this refuses only what is certain.
static void check_bindings(const Definition *definition, const Device *device) {
    int64_t count = 0;
    const char *first_over = NULL;
    for (guint i = 0; i < definition->parameters->len; i++) {
        const Parameter *parameter = definition_parameter(definition, i);
        count += parameter_takes_binding(parameter);
        if (!first_over && exceeds(count, device->max_bindings))
            first_over = parameter->name;
    }
    if (first_over)
        definition_log(definition, definition->errors,
                       "%" PRId64 " bindings, but device '%s' allows %" PRId64
                       " (max_bindings), so '%s' has none: join buffers, or make an output "
                       "in-place",
                       count, device->name, device->max_bindings, first_over);
}

static char *type_advice(const Device *device, Element element) {
    if (element == ELEMENT_BOOL)
        return g_strdup("bind a byte or a word an element (u8 or u32)");
    g_autoptr(GPtrArray) stored = strings_new();
    for (size_t i = 0; i < ELEMENT_TOTAL; i++)
        if (device->type_uses[i] & USE_BUFFER)
            strings_add_once(stored, element_names[i]);
    if (stored->len == 0)
        return g_strdup("it has no buffer types, so register some");
    g_autofree char *list = strings_join(stored, ", ");
    return g_strconcat("bind one of ", list, " and convert", NULL);
}

static void check_buffer_type(const Definition *definition, const Device *device,
                              const Parameter *buffer) {
    const uint32_t elements = buffer->elements | 1U << buffer->type.element;
    for (Element element = ELEMENT_UNKNOWN + 1; element < ELEMENT_TOTAL; element++) {
        if (!(elements & 1U << element) || device->type_uses[element] & USE_BUFFER)
            continue;
        g_autofree char *advice = type_advice(device, element);
        definition_log(definition, definition->errors,
                       "'%s' holds %s, which device '%s' cannot store in a buffer "
                       "(buffer_types): %s",
                       buffer->name, element_names[element], device->name, advice);
    }
    if (exceeds(buffer->type.lanes, device->max_vector_size))
        definition_log(definition, definition->warnings,
                       "'%s' holds vectors of %u, which device '%s' splits into vectors of %" PRId64
                       " (max_vector_size)",
                       buffer->name, buffer->type.lanes, device->name, device->max_vector_size);
}

void refusals_collect(const Definition *definition, const Device *device) {
    check_shared_memory(definition, device);
    check_cube(definition, device);
    check_plane(definition, device);
    check_bindings(definition, device);
    for (guint i = 0; i < definition->parameters->len; i++) {
        const Parameter *parameter = definition_parameter(definition, i);
        if (parameter_has_length(parameter) || parameter->kind == PARAMETER_INPLACE)
            check_buffer_type(definition, device, parameter);
    }
}

char *device_refuse_plane(const Device *device, int64_t plane) {
    const bool small = exceeds(device->plane_size_min, plane);
    if (!small && !exceeds(plane, device->plane_size_max))
        return NULL;
    return g_strdup_printf("a plane size of %" PRId64 ", but device '%s' runs at %s %" PRId64
                           " (plane_size_%s): compile for a size that it runs",
                           plane, device->name, small ? "least" : "most",
                           small ? device->plane_size_min : device->plane_size_max,
                           small ? "min" : "max");
}
