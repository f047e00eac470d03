// What a device must have to run a kernel. A capability stands for most of Vulkan's features; those
// here depend on a type, a storage class or a stage.
#include "base/text.h"
#include "formats/spirv/reflector.h"
#include "offline_device/registry.h"

static const SpirvRecord *scalar_of(const Reflector *reflector, const SpirvRecord *type) {
    return type->opcode == SpvOpTypeVector ? spirv_operand(reflector->module, type, 2) : type;
}

static void add_atomic_needs(const Reflector *reflector, Kernel *kernel,
                             const SpirvRecord *record) {
    const SpirvRecord *pointer = spirv_operand(reflector->module, record, record->type ? 3 : 1);
    const uint32_t storage = spirv_word(spirv_definition(reflector->module, pointer->type), 2);
    const char *place = storage == SpvStorageClassWorkgroup ? "Shared"
                        : storage == SpvStorageClassImage   ? "Image"
                                                            : "Buffer";
    const char *operation =
        record->opcode == SpvOpAtomicFAddEXT ? "AtomicAdd"
        : record->opcode == SpvOpAtomicFMinEXT || record->opcode == SpvOpAtomicFMaxEXT
            ? "AtomicMinMax"
            : "Atomics";
    const SpirvRecord *type = pointee(reflector, pointer);
    const bool is_float = type->opcode == SpvOpTypeFloat;
    if (!is_float && (type->opcode != SpvOpTypeInt || spirv_word(type, 2) != 64))
        return;
    g_autofree char *feature = g_strdup_printf("shader%s%s%u%s", place, is_float ? "Float" : "Int",
                                               spirv_word(type, 2), operation);
    strings_add_once(kernel->features, feature);
}

static bool is_extended_type(const Reflector *reflector, uint32_t id) {
    const SpirvRecord *type = scalar_of(reflector, spirv_definition(reflector->module, id));
    return type->opcode == SpvOpTypeInt
               ? spirv_word(type, 2) != 32
               : type->opcode == SpvOpTypeFloat && spirv_word(type, 2) == 16;
}

void reflect_instruction_needs(const Reflector *reflector, Kernel *kernel,
                               const SpirvRecord *record) {
    const uint32_t opcode = record->opcode;
    if (!kernel->stage)
        return;
    if ((opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) || opcode == SpvOpAtomicFAddEXT ||
        opcode == SpvOpAtomicFMinEXT || opcode == SpvOpAtomicFMaxEXT) {
        add_atomic_needs(reflector, kernel, record);
    } else if (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap) {
        if (is_extended_type(reflector, opcode == SpvOpGroupNonUniformAllEqual
                                            ? spirv_operand(reflector->module, record, 4)->type
                                            : record->type))
            strings_add_once(kernel->features, "shaderSubgroupExtendedTypes");
    } else if (opcode == SpvOpReadClockKHR) {
        const uint64_t scope =
            reflector->facts[spirv_operand(reflector->module, record, 3)->index].value;
        strings_add_once(kernel->features,
                         scope == SpvScopeSubgroup ? "shaderSubgroupClock" : "shaderDeviceClock");
    }
}

static void add_float_controls(const Reflector *reflector, Kernel *kernel,
                               const SpirvRecord *entry) {
    // In the order of their numbers.
    static const char *const names[] = {"DenormPreserve", "DenormFlushToZero",
                                        "SignedZeroInfNanPreserve", "RoundingModeRTE",
                                        "RoundingModeRTZ"};
    for (guint i = 0; i < reflector->modes->len; i++) {
        const SpirvRecord *mode = reflector->modes->pdata[i];
        const uint32_t index = spirv_word(mode, 2) - SpvExecutionModeDenormPreserve;
        if (spirv_word(mode, 1) != spirv_word(entry, 2) || index >= G_N_ELEMENTS(names))
            continue;
        g_autofree char *name =
            g_strdup_printf("shader%sFloat%u", names[index], spirv_word(mode, 3));
        strings_add_once(kernel->features, name);
    }
}

static void add_stage_needs(Kernel *kernel, SpvExecutionModel model) {
    if (model == SpvExecutionModelMeshEXT || model == SpvExecutionModelTaskEXT)
        strings_add_once(kernel->features,
                         model == SpvExecutionModelMeshEXT ? "meshShader" : "taskShader");
    for (guint i = 0; model <= SpvExecutionModelFragment && i < kernel->arguments->len; i++) {
        const Argument *argument = kernel->arguments->pdata[i];
        if (!argument->is_unused &&
            (argument->access == ACCESS_WRITE || argument->access == ACCESS_READ_WRITE))
            strings_add_once(kernel->features, model == SpvExecutionModelFragment
                                                   ? "fragmentStoresAndAtomics"
                                                   : "vertexPipelineStoresAndAtomics");
    }
}

static void sort_unique(GPtrArray *strings) {
    strings_sort(strings);
    guint count = 0;
    for (guint i = 0; i < strings->len; i++) {
        char *string = g_steal_pointer(&strings->pdata[i]);
        if (count > 0 && g_str_equal(string, strings->pdata[count - 1]))
            g_free(string);
        else
            strings->pdata[count++] = string;
    }
    g_ptr_array_set_size(strings, (gint)count);
}

void reflect_needs(const Reflector *reflector, Kernel *kernel, const SpirvRecord *entry) {
    kernel->spirv_version = 10 + spirv_minor_version(reflector->module);
    for (guint i = 0; i < reflector->declared->len; i++) {
        const SpirvRecord *record = reflector->declared->pdata[i];
        if (record->opcode == SpvOpCapability)
            g_ptr_array_add(kernel->capabilities,
                            g_strdup(registry_capability_name(spirv_word(record, 1))));
        else if (record->opcode == SpvOpExtension)
            g_ptr_array_add(kernel->extensions, g_strdup(spirv_string(record, 1)));
        // A vendor's instruction set has the name of its extension, which glslang may leave out.
        else if (g_str_has_prefix(spirv_string(record, 2), "SPV_"))
            g_ptr_array_add(kernel->extensions, g_strdup(spirv_string(record, 2)));
    }
    sort_unique(kernel->capabilities);
    sort_unique(kernel->extensions);
    for (guint i = 0; kernel->stage && i < reflector->variables->len; i++) {
        const SpirvRecord *variable = reflector->variables->pdata[i];
        if (spirv_word(variable, 3) == SpvStorageClassWorkgroup && variable->count > 4)
            strings_add_once(kernel->features, "shaderZeroInitializeWorkgroupMemory");
    }
    add_float_controls(reflector, kernel, entry);
    add_stage_needs(kernel, spirv_word(entry, 1));
    strings_sort(kernel->features);
}
