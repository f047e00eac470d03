// The limits that a kernel is past. Each message has the figure, the limit and what to do.
#include <inttypes.h>

#include "offline_device/build_steps.h"

// In the words of the device's API, or else of the kernel's, or else of any that has the limit.
static char *limit_names(const Judgement *judgement, Limit limit) {
    const LimitRow *row = &limit_rows[limit];
    Api api =
        judgement->device->api != API_UNKNOWN ? judgement->device->api : judgement->needs->api;
    for (Api other = API_VULKAN; !row->names[api] && other < API_TOTAL; other++)
        api = other;
    return g_strdup_printf("(%s), which %s calls %s", row->property, api_names[api],
                           row->names[api]);
}

// Takes `what`.
static void refuse(const Judgement *judgement, Limit limit, size_t axis, char *what,
                   const char *advice) {
    g_autofree char *names = limit_names(judgement, limit);
    definition_log(judgement->definition, judgement->definition->errors,
                   "%s, but device '%s' allows %" PRId64 " %s%c %s", what, judgement->device->name,
                   limit_field(judgement->device, limit)[axis], names,
                   g_str_has_prefix(advice, "so ") ? ',' : ':', advice);
    g_free(what);
}

static bool is_past(const Judgement *judgement, Limit limit, int64_t figure) {
    return figure_exceeds(figure, *limit_field(judgement->device, limit));
}

// Returns whether it refused.
static bool check(const Judgement *judgement, Limit limit, int64_t figure, const char *things,
                  const char *advice) {
    if (is_past(judgement, limit, figure))
        refuse(judgement, limit, 0, g_strdup_printf("%" PRId64 " %s", figure, things), advice);
    return is_past(judgement, limit, figure);
}

static bool is_stage(const Judgement *judgement, const char *stage) {
    return g_strcmp0(judgement->needs->stage, stage) == 0;
}

static bool is_mesh_or_task(const Judgement *judgement) {
    return is_stage(judgement, "mesh") || is_stage(judgement, "task");
}

static void check_shared_memory(const Judgement *judgement) {
    const int64_t bytes = judgement->definition->launch.shared_bytes;
    const char *smaller = "make the shared arrays smaller";
    const Limit own = is_stage(judgement, "mesh") ? LIMIT_MESH_SHARED : LIMIT_TASK_SHARED;
    if (is_mesh_or_task(judgement) && *limit_field(judgement->device, own) != UNLIMITED) {
        check(judgement, own, bytes, "bytes of shared memory", smaller);
        return;
    }
    check(judgement, LIMIT_SHARED, bytes, "bytes of shared memory", smaller);
    check(judgement, LIMIT_STATIC_SHARED, bytes, "bytes of static shared memory",
          judgement->needs->stage ? smaller
                                  : "make the shared arrays smaller, or size them at launch");
}

static char *units_text(const Definition *definition) {
    const int64_t *dim = definition->launch.cube_dim;
    return g_strdup_printf("%s%" PRId64 " units a cube (%" PRId64 " x %" PRId64 " x %" PRId64 ")",
                           definition->units == UNLIMITED ? "over " : "", definition->units, dim[0],
                           dim[1], dim[2]);
}

static void check_cube(const Judgement *judgement) {
    const Definition *definition = judgement->definition;
    const int64_t *dim = definition->launch.cube_dim;
    for (size_t axis = 0; axis < 3; axis++) {
        const int letter = 'x' + (int)axis;
        g_autofree char *advice = g_strdup_printf("make the cube smaller along %c", letter);
        if (dim[axis] != UNKNOWN && dim[axis] < 1)
            definition_log(definition, definition->errors,
                           "cube dimension %c is %" PRId64 ": make it at least 1", letter,
                           dim[axis]);
        if (figure_exceeds(dim[axis], judgement->device->max_cube_dim[axis]))
            refuse(judgement, LIMIT_CUBE_DIM, axis,
                   g_strdup_printf("cube dimension %c is %" PRId64, letter, dim[axis]), advice);
    }
    const Limit limit =
        is_mesh_or_task(judgement) && judgement->device->max_units_per_mesh_cube != UNLIMITED
            ? LIMIT_MESH_UNITS
            : LIMIT_UNITS;
    if (is_past(judgement, limit, definition->units))
        refuse(judgement, limit, 0, units_text(definition), "launch more cubes of fewer units");
}

// These hold on every device.
static void check_own_bounds(const Definition *definition, const Needs *needs) {
    if (needs->max_units > 0 && figure_exceeds(definition->units, needs->max_units)) {
        g_autofree char *units = units_text(definition);
        definition_log(definition, definition->errors,
                       "%s, but it is compiled for at most %" PRId64
                       " (%s): make `cube-dim` smaller, or raise the kernel's launch bound",
                       units, needs->max_units, needs->bound_name);
    }
    if (needs->max_param_bytes > 0 && figure_exceeds(needs->param_bytes, needs->max_param_bytes))
        definition_log(definition, definition->errors,
                       "%" PRId64
                       " bytes of parameters, but its version of the format allows %" PRId64
                       " (the kernel parameter limit): pass them in a buffer",
                       needs->param_bytes, needs->max_param_bytes);
}

// NVIDIA gives registers out by eight to each unit, and to four whole planes at a time.
static void check_registers(const Judgement *judgement) {
    enum { REGISTER_STEP = 8, UNIT_STEP = 4 * 32 };
    const bool rounds = judgement->needs->api == API_CUDA;
    const int64_t registers = judgement->needs->registers;
    const int64_t units = judgement->definition->units;
    if (registers <= 0 || units == UNKNOWN)
        return;
    const int64_t total = figure_times(figure_round_up(registers, rounds ? REGISTER_STEP : 1),
                                       (uint64_t)figure_round_up(units, rounds ? UNIT_STEP : 1));
    if (is_past(judgement, LIMIT_REGISTERS, total))
        refuse(judgement, LIMIT_REGISTERS, 0,
               g_strdup_printf("%" PRId64 " registers for each of %" PRId64 " units take %" PRId64,
                               registers, units, total),
               "make the cube smaller, or state a launch bound so that the compiler uses fewer");
}

static void check_descriptors(const Judgement *judgement) {
    static const char *const words[LIMIT_TOTAL][2] = {
        [LIMIT_BINDINGS] = {"bindings", "join buffers, or make an output in-place"},
        [LIMIT_UNIFORM_BUFFERS] = {"uniform buffers", "join some"},
        [LIMIT_SAMPLERS] = {"samplers", "let images share one"},
        [LIMIT_SAMPLED_IMAGES] = {"sampled images", "make them layers of one"},
        [LIMIT_STORAGE_IMAGES] = {"storage images", "make them layers of one"},
        [LIMIT_INPUT_ATTACHMENTS] = {"input attachments", "pack them into fewer"},
        [LIMIT_RESOURCES] = {"buffers and images", "join some"},
    };
    for (Limit limit = LIMIT_BINDINGS; limit <= LIMIT_RESOURCES; limit++) {
        const int64_t count = judgement->tally->counts[limit];
        if (!is_past(judgement, limit, count))
            continue;
        const Parameter *first = descriptors_first_over(judgement->definition, limit,
                                                        *limit_field(judgement->device, limit));
        g_autofree char *advice =
            g_strdup_printf("so '%s' has none: %s", first->name, words[limit][1]);
        check(judgement, limit, count, words[limit][0], advice);
    }
    check(judgement, LIMIT_DESCRIPTOR_SETS, judgement->tally->counts[LIMIT_DESCRIPTOR_SETS],
          "descriptor sets", "use lower set numbers");
}

static void check_buffer_sizes(const Judgement *judgement) {
    for (guint i = 0; i < judgement->definition->parameters->len; i++) {
        const Parameter *buffer = definition_parameter(judgement->definition, i);
        const bool is_uniform = buffer->descriptor == DESCRIPTOR_UNIFORM_BUFFER;
        const Limit limit = is_uniform ? LIMIT_UNIFORM_BUFFER_SIZE : LIMIT_STORAGE_BUFFER_SIZE;
        if (!buffer->is_unused && is_past(judgement, limit, buffer->bytes))
            refuse(judgement, limit, 0,
                   g_strdup_printf("the %s '%s' has %" PRId64 " bytes",
                                   descriptor_kind_names[buffer->descriptor], buffer->name,
                                   buffer->bytes),
                   is_uniform ? "make it a storage buffer" : "split it");
    }
}

static void check_locations(const Judgement *judgement) {
    const char *advice = "pack them into fewer and lower locations";
    const bool is_vertex = is_stage(judgement, "vertex");
    if (!is_vertex && !is_stage(judgement, "fragment"))
        return;
    check(judgement, is_vertex ? LIMIT_VERTEX_INPUTS : LIMIT_VARYINGS,
          judgement->needs->input_locations, "input locations", advice);
    check(judgement, is_vertex ? LIMIT_VARYINGS : LIMIT_FRAGMENT_OUTPUTS,
          judgement->needs->output_locations, "output locations", advice);
}

void refuse_past_limits(const Judgement *judgement) {
    const Definition *definition = judgement->definition;
    check_shared_memory(judgement);
    check_cube(judgement);
    check_own_bounds(definition, judgement->needs);
    check_registers(judgement);
    g_autofree char *plane = device_refuse_plane(judgement->device, definition->launch.plane);
    if (plane)
        definition_log(definition, definition->errors, "%s", plane);
    check_descriptors(judgement);
    check_buffer_sizes(judgement);
    check(judgement, LIMIT_PUSH_CONSTANTS, judgement->needs->push_constant_bytes,
          "bytes of push constants", "move some to a uniform buffer");
    check(judgement, LIMIT_PARAMETERS, judgement->needs->param_bytes, "bytes of parameters",
          "pass them in a buffer");
    check_locations(judgement);
}

char *device_refuse_plane(const Device *device, int64_t plane) {
    const bool small = figure_exceeds(device->plane_size_min, plane);
    if (!small && !figure_exceeds(plane, device->plane_size_max))
        return NULL;
    return g_strdup_printf("a plane size of %" PRId64 ", but device '%s' runs at %s %" PRId64
                           " (plane_size_%s): compile for a size that it runs",
                           plane, device->name, small ? "least" : "most",
                           small ? device->plane_size_min : device->plane_size_max,
                           small ? "min" : "max");
}
