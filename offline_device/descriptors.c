// Counts descriptors as Vulkan does: an array by its elements, and aliases once.
#include "offline_device/build_steps.h"

#define BIT(limit) (1U << LIMIT_##limit)

static uint32_t limits_of(const Parameter *parameter) {
    static const uint32_t limits[DESCRIPTOR_TOTAL] = {
        [DESCRIPTOR_STORAGE_BUFFER] = BIT(BINDINGS) | BIT(RESOURCES),
        [DESCRIPTOR_UNIFORM_BUFFER] = BIT(UNIFORM_BUFFERS) | BIT(RESOURCES),
        [DESCRIPTOR_SAMPLER] = BIT(SAMPLERS),
        [DESCRIPTOR_SAMPLED_IMAGE] = BIT(SAMPLED_IMAGES) | BIT(RESOURCES),
        [DESCRIPTOR_COMBINED_SAMPLER] = BIT(SAMPLERS) | BIT(SAMPLED_IMAGES) | BIT(RESOURCES),
        [DESCRIPTOR_STORAGE_IMAGE] = BIT(STORAGE_IMAGES) | BIT(RESOURCES),
        [DESCRIPTOR_UNIFORM_TEXELS] = BIT(SAMPLED_IMAGES) | BIT(RESOURCES),
        [DESCRIPTOR_STORAGE_TEXELS] = BIT(STORAGE_IMAGES) | BIT(RESOURCES),
        [DESCRIPTOR_INPUT_ATTACHMENT] = BIT(INPUT_ATTACHMENTS) | BIT(RESOURCES),
    };
    return parameter_takes_binding(parameter) && !parameter->is_unused
               ? limits[parameter->descriptor]
               : 0;
}

// Counts up to the first parameter that takes it past `most`, which it returns; or to the end. An
// array that the pipeline sizes has one element at the least.
static const Parameter *count(const Definition *definition, Limit limit, int64_t most,
                              int64_t *total) {
    g_autofree int64_t *counted = g_new0(int64_t, definition->parameters->len + 1); // by id
    for (guint i = 0; i < definition->parameters->len; i++) {
        const Parameter *parameter = definition_parameter(definition, i);
        if (!(limits_of(parameter) & 1U << limit))
            continue;
        int64_t more = parameter->count == UNLIMITED ? 1 : parameter->count;
        if (parameter->id != UNKNOWN) {
            more = MAX(more - counted[parameter->id], 0);
            counted[parameter->id] += more;
        }
        *total = figure_plus(*total, more);
        if (*total > most)
            return parameter;
    }
    return NULL;
}

const Parameter *descriptors_first_over(const Definition *definition, Limit limit, int64_t most) {
    return count(definition, limit, most, &(int64_t){0});
}

Tally descriptors_count(Definition *definition, bool hides_parameters) {
    Tally tally = {0};
    uint32_t unbounded = 0;
    for (guint i = 0; i < definition->parameters->len; i++) {
        const Parameter *parameter = definition_parameter(definition, i);
        hides_parameters |= parameter->kind == PARAMETER_UNKNOWN;
        unbounded |= parameter->count == UNLIMITED ? limits_of(parameter) : 0;
        int64_t *sets = &tally.counts[LIMIT_DESCRIPTOR_SETS];
        if (parameter->has_place && !parameter->is_unused)
            *sets = MAX(*sets, parameter->set + 1);
    }
    for (Limit limit = LIMIT_BINDINGS; limit <= LIMIT_DESCRIPTOR_SETS; limit++) {
        count(definition, limit, UNLIMITED, &tally.counts[limit]);
        definition->descriptors[limit] = unbounded & 1U << limit ? UNLIMITED : tally.counts[limit];
    }
    if (hides_parameters)
        definition->descriptors[LIMIT_BINDINGS] = UNKNOWN;
    definition->bindings = definition->descriptors[LIMIT_BINDINGS];
    return tally;
}
