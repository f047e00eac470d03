// What a kernel needs and a device lacks: types, capabilities, extensions and features.
#include <inttypes.h>

#include "base/text.h"
#include "offline_device/build_steps.h"
#include "offline_device/registry.h"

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
    if (figure_exceeds(buffer->type.lanes, device->max_vector_size))
        definition_log(definition, definition->warnings,
                       "'%s' holds vectors of %u, which device '%s' splits into vectors of %" PRId64
                       " (max_vector_size)",
                       buffer->name, buffer->type.lanes, device->name, device->max_vector_size);
}

// "shaderFloat16 or VK_AMD_gpu_shader_half_float"
static char *ways_text(const Requirement *requirement) {
    g_autoptr(GPtrArray) ways = strings_new();
    for (guint i = 0; i < requirement->enablers->len; i++) {
        const Enabler *way = &g_array_index(requirement->enablers, Enabler, i);
        g_autofree char *text = way->value ? g_strdup_printf("%s in %s", way->value, way->member)
                                : way->version
                                    ? g_strdup_printf("Vulkan 1.%s", strrchr(way->version, '_') + 1)
                                    : g_strdup(way->member ? way->member : way->extension);
        strings_add_once(ways, text);
    }
    return strings_join(ways, " or ");
}

// A number, or a name with a vendor's letters at its end.
static bool may_be_new(const char *name) {
    return g_str_has_prefix(name, "SPV_") || g_ascii_isdigit(*name) ||
           (*name && g_ascii_isupper(name[strlen(name) - 1]));
}

static void check_requirement(const Judgement *judgement, const char *name, bool is_extension) {
    const Definition *definition = judgement->definition;
    const Device *device = judgement->device;
    const char *what = is_extension ? "extension" : "capability";
    const char *property = is_extension ? "extensions" : "capabilities";
    if (name_set_has(is_extension ? device->extensions : device->capabilities, name))
        return;
    const Requirement *requirement = registry_find(name);
    if (!requirement && device->is_past_registry && may_be_new(name)) {
        definition_log(definition, definition->doubts,
                       "there is no telling whether device '%s' has the %s %s, which is newer than "
                       "karat's Vulkan registry: if it has, add +%s to its %s",
                       device->name, what, name, name, property);
        return;
    }
    g_autofree char *ways = requirement ? ways_text(requirement) : NULL;
    definition_log(definition, definition->errors,
                   "it needs the %s %s, but device '%s' lacks that (%s), %s%s: do without it, or "
                   "pick a device that has it",
                   what, name, device->name, property,
                   ways               ? "for which Vulkan asks "
                   : may_be_new(name) ? "which is newer than karat's Vulkan registry"
                                      : "as does all of Vulkan",
                   ways ? ways : "");
}

static void check_plane_stage(const Judgement *judgement) {
    const Needs *needs = judgement->needs;
    bool uses_planes = false;
    for (guint i = 0; needs->capabilities && i < needs->capabilities->len; i++)
        uses_planes |= g_str_has_prefix(needs->capabilities->pdata[i], "GroupNonUniform");
    if (uses_planes && needs->stage && !name_set_has(judgement->device->plane_stages, needs->stage))
        definition_log(
            judgement->definition, judgement->definition->errors,
            "it has plane operations in the %s stage, but device '%s' has none there "
            "(plane_stages), which Vulkan calls subgroupSupportedStages: do without them",
            needs->stage, judgement->device->name);
}

static const char *feature_advice(const char *feature) {
    if (g_str_has_suffix(feature, "Layout"))
        return "lay storage blocks out by std430, and uniform blocks by std140";
    if (g_str_has_suffix(feature, "StoresAndAtomics"))
        return "make this stage's storage buffers and images read-only";
    return g_str_equal(feature, "maintenance4")
               ? "state the cube with LocalSize or WorkgroupSize, and not with LocalSizeId"
               : "do without it, or pick a device that has it";
}

static void check_shader(const Judgement *judgement) {
    const Definition *definition = judgement->definition;
    const Device *device = judgement->device;
    const Needs *needs = judgement->needs;
    if (needs->spirv_version > 0 && figure_exceeds(needs->spirv_version, device->max_spirv_version))
        definition_log(definition, definition->errors,
                       "it is SPIR-V 1.%" PRId64 ", but device '%s' takes at most 1.%" PRId64
                       " (max_spirv_version), by what Vulkan calls apiVersion: compile for an "
                       "earlier Vulkan, as with `targets: spirv:vulkan1.0`",
                       needs->spirv_version - 10, device->name, device->max_spirv_version - 10);
    for (guint i = 0; needs->capabilities && i < needs->capabilities->len; i++)
        check_requirement(judgement, needs->capabilities->pdata[i], false);
    for (guint i = 0; needs->extensions && i < needs->extensions->len; i++)
        check_requirement(judgement, needs->extensions->pdata[i], true);
    for (guint i = 0; needs->features && i < needs->features->len; i++)
        if (!name_set_has(device->features, needs->features->pdata[i]))
            definition_log(
                definition, definition->errors,
                "it needs what Vulkan calls %s, but device '%s' lacks that (features): %s",
                (const char *)needs->features->pdata[i], device->name,
                feature_advice(needs->features->pdata[i]));
    check_plane_stage(judgement);
}

void refuse_lacking(const Judgement *judgement) {
    const Definition *definition = judgement->definition;
    for (guint i = 0; i < definition->parameters->len; i++) {
        const Parameter *parameter = definition_parameter(definition, i);
        if (parameter_has_length(parameter) || parameter->kind == PARAMETER_INPLACE)
            check_buffer_type(definition, judgement->device, parameter);
    }
    check_shader(judgement);
}
