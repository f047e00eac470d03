// A stage's inputs and outputs, but for the built-in ones.
#include "formats/spirv/reflector.h"

static const struct {
    SpvStorageClass storage;
    ArgumentKind kind;
    const char *what;
} classes[] = {
    {SpvStorageClassInput, ARGUMENT_INPUT, NULL},
    {SpvStorageClassOutput, ARGUMENT_OUTPUT, NULL},
    {SpvStorageClassIncomingRayPayloadKHR, ARGUMENT_INPUT, "ray payload"},
    {SpvStorageClassRayPayloadKHR, ARGUMENT_OUTPUT, "ray payload"},
    {SpvStorageClassIncomingCallableDataKHR, ARGUMENT_INPUT, "callable data"},
    {SpvStorageClassCallableDataKHR, ARGUMENT_OUTPUT, "callable data"},
    {SpvStorageClassHitAttributeKHR, ARGUMENT_INPUT, "hit attribute"},
    {SpvStorageClassShaderRecordBufferKHR, ARGUMENT_INPUT, "shader record"},
    {SpvStorageClassTaskPayloadWorkgroupEXT, ARGUMENT_INPUT, "task payload"},
};

static bool is_stage(const Kernel *kernel, const char *stage) {
    return g_strcmp0(kernel->stage, stage) == 0;
}

// Such a variable is an array with an element for each vertex, which all have the same locations.
static bool is_per_vertex(const Reflector *reflector, const Kernel *kernel,
                          const SpirvRecord *variable) {
    if (decoration_of(reflector, variable, SpvDecorationPatch) != UNKNOWN)
        return false;
    if (spirv_word(variable, 3) == SpvStorageClassOutput)
        return is_stage(kernel, "tess-control") || is_stage(kernel, "mesh");
    return spirv_word(variable, 3) == SpvStorageClassInput &&
           (is_stage(kernel, "tess-control") || is_stage(kernel, "tess-evaluation") ||
            is_stage(kernel, "geometry") ||
            decoration_of(reflector, variable, SpvDecorationPerVertexKHR) != UNKNOWN);
}

// `member` is SPIRV_NO_MEMBER for the variable itself.
static Argument *add(const Reflector *reflector, Kernel *kernel, ArgumentKind kind,
                     const SpirvRecord *owner, uint32_t member, const SpirvRecord *type) {
    const bool is_member = member != SPIRV_NO_MEMBER;
    const char *name = is_member ? reflect_member_name(reflector, owner, member) : owner->name;
    Argument *varying = kernel_add_varying(kernel, name ? name : type->name, kind);
    reflect_type(reflector, varying, type);
    const SpirvRecord *location =
        spirv_decoration(reflector->module, owner->result, member, SpvDecorationLocation);
    const SpirvRecord *component =
        spirv_decoration(reflector->module, owner->result, member, SpvDecorationComponent);
    varying->binding = location ? spirv_word(location, 3 + is_member) : UNKNOWN;
    varying->count = reflector->facts[type->index].locations;
    if (component)
        varying->detail = g_strdup_printf("component %u", spirv_word(component, 3 + is_member));
    return varying;
}

static void add_variable(const Reflector *reflector, Kernel *kernel, const SpirvRecord *variable,
                         ArgumentKind kind, const char *what) {
    const SpirvModule *module = reflector->module;
    const SpirvRecord *type = pointee(reflector, variable);
    if (is_per_vertex(reflector, kernel, variable) && type->opcode == SpvOpTypeArray)
        type = spirv_operand(module, type, 2);
    if (decoration_of(reflector, variable, SpvDecorationBuiltIn) != UNKNOWN ||
        spirv_decoration(module, type->result, 0, SpvDecorationBuiltIn))
        return;
    if (spirv_decoration(module, type->result, 0, SpvDecorationLocation)) {
        for (uint32_t i = 2; i < type->count; i++)
            add(reflector, kernel, kind, type, i - 2, spirv_operand(module, type, i));
        return;
    }
    // The stage that makes these is not the one that takes them.
    const bool makes = (is_stage(kernel, "intersection") &&
                        spirv_word(variable, 3) == SpvStorageClassHitAttributeKHR) ||
                       (is_stage(kernel, "task") && what);
    Argument *varying =
        add(reflector, kernel, makes ? ARGUMENT_OUTPUT : kind, variable, SPIRV_NO_MEMBER, type);
    if (what && !varying->detail) {
        varying->detail = g_strdup(what);
        varying->count = 1;
    }
}

static int compare_varyings(const void *left_data, const void *right_data) {
    const Argument *left = *(const Argument *const *)left_data;
    const Argument *right = *(const Argument *const *)right_data;
    if (left->binding != right->binding)
        return left->binding < right->binding ? -1 : 1;
    const int order = g_strcmp0(left->detail, right->detail);
    return order ? order : strcmp(left->name, right->name);
}

void reflect_varyings(const Reflector *reflector, Kernel *kernel, const SpirvRecord *entry) {
    const uint32_t first = 4 + (uint32_t)(strlen(spirv_string(entry, 3)) / sizeof(uint32_t));
    for (uint32_t word = first; kernel->stage && word < entry->count; word++) {
        const SpirvRecord *variable = spirv_operand(reflector->module, entry, word);
        for (size_t i = 0; variable->opcode == SpvOpVariable && i < G_N_ELEMENTS(classes); i++)
            if (classes[i].storage == spirv_word(variable, 3))
                add_variable(reflector, kernel, variable, classes[i].kind, classes[i].what);
    }
    g_ptr_array_sort(kernel->varyings, compare_varyings);
}
