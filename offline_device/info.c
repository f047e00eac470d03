// The info block: how a runtime packs a launch's scalars and metadata.
#include "offline_device/build_steps.h"

static int64_t padded(int64_t offset) {
    enum { ALIGNMENT = 8 };
    return figure_round_up(offset, ALIGNMENT);
}

static bool has_shape(const Parameter *parameter) {
    return parameter->kind == PARAMETER_TENSOR || parameter->kind == PARAMETER_TENSOR_MAP;
}

static bool is_packed(const Parameter *parameter) {
    return parameter->kind == PARAMETER_SCALAR && !parameter->is_stated;
}

// A struct passed by value has no size here, and belongs to no one group.
static bool hides_layout(const Parameter *parameter) {
    return parameter->kind == PARAMETER_UNKNOWN ||
           (is_packed(parameter) &&
            (parameter->type.element == ELEMENT_UNKNOWN || parameter->elements != 0));
}

static int64_t place_scalars(Definition *definition) {
    int64_t offset = 0;
    for (Element element = ELEMENT_UNKNOWN + 1; element < ELEMENT_TOTAL; element++) {
        for (guint i = 0; i < definition->parameters->len; i++) {
            Parameter *parameter = definition_parameter(definition, i);
            if (!is_packed(parameter) || parameter->type.element != element)
                continue;
            parameter->offset = offset;
            offset += (int64_t)element_bytes(element) * parameter->type.lanes;
        }
        offset = padded(offset);
    }
    return offset;
}

static int64_t place_static_meta(Definition *definition, int64_t offset) {
    const int64_t word = definition->launch.address_bits / 8;
    for (guint i = 0; i < definition->parameters->len; i++) {
        Parameter *parameter = definition_parameter(definition, i);
        if (parameter_has_length(parameter)) {
            parameter->offset = offset;
            offset += word;
        }
    }
    // All shape offsets, then all stride offsets.
    for (int strides = 0; strides < 2; strides++) {
        for (guint i = 0; i < definition->parameters->len; i++) {
            Parameter *parameter = definition_parameter(definition, i);
            if (has_shape(parameter)) {
                *(strides ? &parameter->stride_offset : &parameter->shape_offset) = offset;
                offset += word;
            }
        }
    }
    return padded(offset);
}

void info_lay_out(Definition *definition, bool hides_parameters) {
    InfoLayout *info = &definition->info;
    *info = (InfoLayout){.static_meta_offset = UNKNOWN, .dynamic_meta_offset = UNKNOWN};
    bool hidden = hides_parameters;
    for (guint i = 0; i < definition->parameters->len; i++) {
        hidden |= hides_layout(definition_parameter(definition, i));
        info->has_dynamic_meta |= has_shape(definition_parameter(definition, i));
    }
    if (hidden)
        return;
    info->static_meta_offset = place_scalars(definition);
    info->dynamic_meta_offset = place_static_meta(definition, info->static_meta_offset);
}
