// What the host gives a kernel: descriptors, push constants, specialisation constants, parameters.
#include <inttypes.h>

#include "formats/spirv/reflector.h"

static const SpirvRecord *without_arrays(const Reflector *reflector, const SpirvRecord *type) {
    while (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray) {
        const SpirvRecord *element = spirv_operand(reflector->module, type, 2);
        if (element->index >= type->index)
            break;
        type = element;
    }
    return type;
}

const char *reflect_member_name(const Reflector *reflector, const SpirvRecord *type,
                                uint32_t member) {
    const SpirvRecord *name =
        spirv_decoration(reflector->module, type->result, member, SPIRV_MEMBER_NAME);
    return name ? spirv_string(name, 3) : NULL;
}

// Such as "f32x4x4[2]", for a matrix of four columns in an array.
static char *aggregate_name(const Reflector *reflector, const SpirvRecord *type, Element element) {
    enum { LONGEST = 64 };
    g_autoptr(GString) counts = g_string_new(NULL);
    const SpirvRecord *inner = without_arrays(reflector, type);
    for (; type != inner && counts->len < LONGEST; type = spirv_operand(reflector->module, type, 2))
        g_string_append_printf(
            counts, "[%.0" PRIu64 "]",
            reflector->facts[spirv_operand(reflector->module, type, 3)->index].value);
    if (inner->opcode == SpvOpTypeStruct)
        return g_strconcat(inner->name ? inner->name : "struct", counts->str, NULL);
    GString *name = g_string_new(element_names[element]);
    if (inner->opcode == SpvOpTypeMatrix)
        g_string_append_printf(name, "x%u",
                               spirv_word(spirv_operand(reflector->module, inner, 2), 3));
    if (inner->opcode == SpvOpTypeMatrix || inner->opcode == SpvOpTypeVector)
        g_string_append_printf(name, "x%u", spirv_word(inner, 3));
    return g_string_free(g_string_append(name, counts->str), FALSE);
}

void reflect_type(const Reflector *reflector, Argument *argument, const SpirvRecord *type) {
    const SpirvFacts *facts = &reflector->facts[type->index];
    if (__builtin_popcount(facts->elements) == 1)
        argument->type.element = (Element)__builtin_ctz(facts->elements);
    if (type->opcode == SpvOpTypeVector)
        argument->type.lanes = spirv_word(type, 3);
    if (type->opcode == SpvOpTypeStruct)
        argument->elements = facts->elements;
    if (type->opcode == SpvOpTypeMatrix || type->opcode == SpvOpTypeArray ||
        type->opcode == SpvOpTypeStruct)
        argument->type_name = aggregate_name(reflector, type, argument->type.element);
    // An array, matrix or struct that is passed by value takes the room of all its elements.
    const int64_t bytes = element_bytes(argument->type.element);
    if (argument->kind == ARGUMENT_SCALAR && type->opcode >= SpvOpTypeMatrix && bytes > 0 &&
        facts->bytes > 0)
        argument->type.lanes = (uint32_t)MIN(facts->bytes / bytes, UINT32_MAX);
}

// Whether the variable has the decoration, or each member of its block has.
static bool wholly_decorated(const Reflector *reflector, const SpirvRecord *variable,
                             const SpirvRecord *type, SpvDecoration decoration) {
    if (decoration_of(reflector, variable, decoration) != UNKNOWN)
        return true;
    if (type->opcode != SpvOpTypeStruct)
        return false;
    for (uint32_t i = 2; i < type->count; i++)
        if (!spirv_decoration(reflector->module, type->result, i - 2, decoration))
            return false;
    return true;
}

static DescriptorKind image_kind(const SpirvRecord *image, bool has_sampler) {
    enum { DIM_WORD = 3, SAMPLED_WORD = 7, FOR_STORAGE = 2 };
    const bool is_storage = spirv_word(image, SAMPLED_WORD) == FOR_STORAGE;
    if (spirv_word(image, DIM_WORD) == SpvDimBuffer)
        return is_storage ? DESCRIPTOR_STORAGE_TEXELS : DESCRIPTOR_UNIFORM_TEXELS;
    if (spirv_word(image, DIM_WORD) == SpvDimSubpassData)
        return DESCRIPTOR_INPUT_ATTACHMENT;
    return is_storage    ? DESCRIPTOR_STORAGE_IMAGE
           : has_sampler ? DESCRIPTOR_COMBINED_SAMPLER
                         : DESCRIPTOR_SAMPLED_IMAGE;
}

static DescriptorKind descriptor_kind(const Reflector *reflector, const SpirvRecord *variable,
                                      const SpirvRecord *type) {
    if (spirv_word(variable, 3) == SpvStorageClassStorageBuffer ||
        decoration_of(reflector, type, SpvDecorationBufferBlock) != UNKNOWN)
        return DESCRIPTOR_STORAGE_BUFFER;
    if (spirv_word(variable, 3) == SpvStorageClassUniform)
        return DESCRIPTOR_UNIFORM_BUFFER;
    switch (type->opcode) {
    case SpvOpTypeImage:
        return image_kind(type, false);
    case SpvOpTypeSampledImage:
        return image_kind(spirv_operand(reflector->module, type, 2), true);
    case SpvOpTypeSampler:
        return DESCRIPTOR_SAMPLER;
    case SpvOpTypeAccelerationStructureKHR:
        return DESCRIPTOR_ACCELERATION_STRUCTURE;
    default:
        return DESCRIPTOR_OPAQUE;
    }
}

static Access declared_access(const Reflector *reflector, const SpirvRecord *variable,
                              const SpirvRecord *type, DescriptorKind kind) {
    const bool storage = kind == DESCRIPTOR_STORAGE_BUFFER || kind == DESCRIPTOR_STORAGE_IMAGE ||
                         kind == DESCRIPTOR_STORAGE_TEXELS;
    if (!storage || wholly_decorated(reflector, variable, type, SpvDecorationNonWritable))
        return ACCESS_READ;
    return wholly_decorated(reflector, variable, type, SpvDecorationNonReadable)
               ? ACCESS_WRITE
               : ACCESS_READ_WRITE;
}

static int64_t descriptor_count(const Reflector *reflector, const SpirvRecord *type) {
    int64_t count = 1;
    for (const SpirvRecord *inner = without_arrays(reflector, type); type != inner;
         type = spirv_operand(reflector->module, type, 2)) {
        const SpirvFacts *length =
            &reflector->facts[spirv_operand(reflector->module, type, 3)->index];
        count = length->has_value ? figure_times(count, length->value) : UNLIMITED;
    }
    return count;
}

static int64_t member_offset(const Reflector *reflector, const SpirvRecord *block,
                             uint32_t member) {
    const SpirvRecord *offset =
        spirv_decoration(reflector->module, block->result, member, SpvDecorationOffset);
    return offset ? spirv_word(offset, 4) : UNKNOWN;
}

// Up to a runtime array.
static int64_t block_bytes(const Reflector *reflector, const SpirvRecord *block) {
    const bool is_open =
        spirv_operand(reflector->module, block, block->count - 1)->opcode == SpvOpTypeRuntimeArray;
    return is_open ? member_offset(reflector, block, block->count - 3)
                   : reflector->facts[block->index].bytes;
}

static const char *opaque_name(const SpirvRecord *type) {
    return type->opcode == SpvOpTypeImage          ? "image"
           : type->opcode == SpvOpTypeSampler      ? "sampler"
           : type->opcode == SpvOpTypeSampledImage ? "sampled image"
                                                   : "opaque";
}

static void add_descriptor(const Reflector *reflector, Kernel *kernel,
                           const SpirvRecord *variable) {
    const SpirvRecord *type = without_arrays(reflector, pointee(reflector, variable));
    Argument *argument = NULL;
    if (type->opcode == SpvOpTypeStruct) {
        // A block of one member is that member, to the source.
        const bool single = type->count == 3;
        const char *name = variable->name;
        name = name || !single ? name : reflect_member_name(reflector, type, 0);
        argument = kernel_add_argument(kernel, name ? name : type->name, ARGUMENT_BUFFER);
        reflect_type(reflector, argument,
                     single ? without_arrays(reflector, spirv_operand(reflector->module, type, 2))
                            : type);
        argument->bytes = block_bytes(reflector, type);
    } else {
        argument = kernel_add_argument(kernel, variable->name, ARGUMENT_IMAGE);
        argument->type_name = g_strdup(opaque_name(type));
    }
    argument->descriptor = descriptor_kind(reflector, variable, type);
    argument->access = declared_access(reflector, variable, type, argument->descriptor);
    argument->count = descriptor_count(reflector, pointee(reflector, variable));
    argument->is_unused = !is_used_by(reflector, variable, kernel);
    argument->set = decoration_of(reflector, variable, SpvDecorationDescriptorSet);
    argument->binding = decoration_of(reflector, variable, SpvDecorationBinding);
}

static void add_push_constants(const Reflector *reflector, Kernel *kernel,
                               const SpirvRecord *variable) {
    const SpirvRecord *block = pointee(reflector, variable);
    for (uint32_t i = 2; block->opcode == SpvOpTypeStruct && i < block->count; i++) {
        Argument *argument = kernel_add_argument(
            kernel, reflect_member_name(reflector, block, i - 2), ARGUMENT_SCALAR);
        reflect_type(reflector, argument, spirv_operand(reflector->module, block, i));
        argument->offset = member_offset(reflector, block, i - 2);
        argument->bytes = spirv_member_bytes(reflector->module, reflector->facts, block, i - 2);
        argument->is_unused = !is_used_by(reflector, variable, kernel);
    }
    // A range of push constants is whole words.
    const int64_t bytes = figure_round_up(reflector->facts[block->index].bytes, 4);
    int64_t *figure = &kernel->figures[FIGURE_PUSH_CONSTANT_BYTES];
    if (is_used_by(reflector, variable, kernel))
        *figure = bytes == UNKNOWN ? UNKNOWN : MAX(*figure, bytes);
}

// A parameter of an OpenCL kernel.
void reflect_parameter(const Reflector *reflector, Kernel *kernel, const SpirvRecord *parameter) {
    const SpirvRecord *type = spirv_definition(reflector->module, parameter->type);
    Argument *argument = kernel_add_argument(kernel, parameter->name, ARGUMENT_SCALAR);
    if (type->opcode == SpvOpTypeImage || type->opcode == SpvOpTypeSampler) {
        argument->kind = ARGUMENT_IMAGE;
        argument->type_name = g_strdup(opaque_name(type));
        enum { ACCESS_WORD = 9 };
        if (type->opcode == SpvOpTypeImage &&
            spirv_word(type, ACCESS_WORD) == SpvAccessQualifierReadOnly)
            argument->access = ACCESS_READ;
        return;
    }
    if (type->opcode == SpvOpTypePointer) {
        const uint32_t storage = spirv_word(type, 2);
        type = spirv_operand(reflector->module, type, 3);
        if (storage == SpvStorageClassWorkgroup) {
            argument->kind = ARGUMENT_SHARED;
        } else if (storage != SpvStorageClassFunction) {
            argument->kind = ARGUMENT_BUFFER;
            if (storage == SpvStorageClassUniformConstant ||
                decoration_of(reflector, parameter, SpvDecorationFuncParamAttr) ==
                    SpvFunctionParameterAttributeNoWrite)
                argument->access = ACCESS_READ;
        }
    }
    reflect_type(reflector, argument, type);
}

static int compare_bindings(const void *left_data, const void *right_data, void *reflector) {
    static const SpvDecoration keys[] = {SpvDecorationDescriptorSet, SpvDecorationBinding,
                                         SpvDecorationSpecId};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const int64_t left = decoration_of(reflector, *(void *const *)left_data, keys[i]);
        const int64_t right = decoration_of(reflector, *(void *const *)right_data, keys[i]);
        if (left != right)
            return left < right ? -1 : 1;
    }
    // Debug info changes the order of aliases in the module.
    const SpirvRecord *left = *(void *const *)left_data;
    const SpirvRecord *right = *(void *const *)right_data;
    const int order = g_strcmp0(left->name, right->name);
    return order ? order
                 : g_strcmp0(pointee(reflector, left)->name, pointee(reflector, right)->name);
}

static void add_constants(const Reflector *reflector, Kernel *kernel) {
    g_ptr_array_sort_with_data(reflector->constants, compare_bindings, (void *)reflector);
    for (guint i = 0; i < reflector->constants->len; i++) {
        const SpirvRecord *constant = reflector->constants->pdata[i];
        const int64_t id = decoration_of(reflector, constant, SpvDecorationSpecId);
        g_autofree char *unnamed = g_strdup_printf("constant%" PRId64, id);
        Argument *argument = kernel_add_argument(kernel, constant->name ? constant->name : unnamed,
                                                 ARGUMENT_SPECIALISATION);
        argument->binding = id;
        argument->detail = g_strdup(constant->opcode == SpvOpSpecConstantTrue ? "true"
                                    : constant->opcode == SpvOpSpecConstantFalse
                                        ? "false"
                                        : spirv_literal(reflector->disassembly, constant));
        reflect_type(reflector, argument, spirv_definition(reflector->module, constant->type));
    }
}

// A module's only kernel lists all its resources, used or not.
void reflect_resources(const Reflector *reflector, Kernel *kernel) {
    g_autoptr(GPtrArray) descriptors = g_ptr_array_new();
    g_autoptr(GPtrArray) pushed = g_ptr_array_new();
    for (guint i = 0; i < reflector->variables->len; i++) {
        SpirvRecord *variable = reflector->variables->pdata[i];
        const uint32_t storage = spirv_word(variable, 3);
        if (reflector->entries->len > 1 && !is_used_by(reflector, variable, kernel))
            continue;
        if (storage == SpvStorageClassPushConstant)
            g_ptr_array_add(pushed, variable);
        else if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
                 (storage == SpvStorageClassUniformConstant && !reflector->module->is_kernel))
            g_ptr_array_add(descriptors, variable);
    }
    g_ptr_array_sort_with_data(descriptors, compare_bindings, (void *)reflector);
    for (guint i = 0; i < descriptors->len; i++)
        add_descriptor(reflector, kernel, descriptors->pdata[i]);
    if (!reflector->module->is_kernel)
        kernel->figures[FIGURE_PUSH_CONSTANT_BYTES] = 0;
    for (guint i = 0; i < pushed->len; i++)
        add_push_constants(reflector, kernel, pushed->pdata[i]);
    add_constants(reflector, kernel);
}
