#include "formats/spirv/reflect.h"

#include "base/text.h"
#include "formats/spirv/layout.h"

typedef struct Reflector {
    const SpirvModule *module;
    const SpirvDisassembly *disassembly;
    SpirvFacts *facts;
    GPtrArray *entries;   // the OpEntryPoints
    GPtrArray *modes;     // the execution modes
    GPtrArray *constants; // those that have a SpecId
    GPtrArray *variables; // those outside the functions
    const SpirvRecord *workgroup_size;
    const Kernel **last_user; // by record index, the last kernel that was found to use it
} Reflector;

bool spirv_is_instruction(const SpirvRecord *record) {
    return record->function && record->role == SPIRV_CODE && record->opcode != SpvOpFunction &&
           record->opcode != SpvOpFunctionParameter && record->opcode != SpvOpFunctionEnd &&
           record->opcode != SpvOpLabel;
}

// The decoration's first number, 0 if it has none, or UNKNOWN if the record is not so decorated.
static int64_t decoration_of(const Reflector *reflector, const SpirvRecord *record,
                             SpvDecoration decoration) {
    const SpirvRecord *found =
        spirv_decoration(reflector->module, record->result, SPIRV_NO_MEMBER, decoration);
    return found ? spirv_word(found, 3) : UNKNOWN;
}

static const SpirvRecord *pointee(const Reflector *reflector, const SpirvRecord *value) {
    return spirv_operand(reflector->module, spirv_definition(reflector->module, value->type), 3);
}

static const SpirvRecord *without_arrays(const Reflector *reflector, const SpirvRecord *type) {
    while (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray) {
        const SpirvRecord *element = spirv_operand(reflector->module, type, 2);
        if (element->index >= type->index)
            break;
        type = element;
    }
    return type;
}

static const char *member_name(const Reflector *reflector, const SpirvRecord *type,
                               uint32_t member) {
    const SpirvRecord *name =
        spirv_decoration(reflector->module, type->result, member, SPIRV_MEMBER_NAME);
    return name ? spirv_string(name, 3) : NULL;
}

static void set_type(const Reflector *reflector, Argument *argument, const SpirvRecord *type) {
    const SpirvFacts *facts = &reflector->facts[type->index];
    if (__builtin_popcount(facts->elements) == 1)
        argument->type.element = (Element)__builtin_ctz(facts->elements);
    if (type->opcode == SpvOpTypeVector) {
        argument->type.lanes = spirv_word(type, 3);
    } else if (type->opcode == SpvOpTypeStruct) {
        argument->elements = facts->elements;
        argument->type_name = g_strdup(type->name ? type->name : "struct");
    }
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

static Access declared_access(const Reflector *reflector, const SpirvRecord *variable,
                              const SpirvRecord *type) {
    enum { IMAGE_SAMPLED_WORD = 7, STORAGE_IMAGE = 2 };
    const bool storage =
        type->opcode == SpvOpTypeImage
            ? spirv_word(type, IMAGE_SAMPLED_WORD) == STORAGE_IMAGE
            : spirv_word(variable, 3) == SpvStorageClassStorageBuffer ||
                  decoration_of(reflector, type, SpvDecorationBufferBlock) != UNKNOWN;
    if (!storage || wholly_decorated(reflector, variable, type, SpvDecorationNonWritable))
        return ACCESS_READ;
    return wholly_decorated(reflector, variable, type, SpvDecorationNonReadable)
               ? ACCESS_WRITE
               : ACCESS_READ_WRITE;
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
        name = name || !single ? name : member_name(reflector, type, 0);
        argument = kernel_add_argument(kernel, name ? name : type->name, ARGUMENT_BUFFER);
        set_type(reflector, argument,
                 single ? without_arrays(reflector, spirv_operand(reflector->module, type, 2))
                        : type);
    } else {
        argument = kernel_add_argument(kernel, variable->name, ARGUMENT_IMAGE);
        argument->type_name = g_strdup(opaque_name(type));
    }
    argument->access = declared_access(reflector, variable, type);
    argument->set = decoration_of(reflector, variable, SpvDecorationDescriptorSet);
    argument->binding = decoration_of(reflector, variable, SpvDecorationBinding);
}

static void add_push_constants(const Reflector *reflector, Kernel *kernel,
                               const SpirvRecord *variable) {
    const SpirvRecord *block = pointee(reflector, variable);
    for (uint32_t i = 2; block->opcode == SpvOpTypeStruct && i < block->count; i++) {
        Argument *argument =
            kernel_add_argument(kernel, member_name(reflector, block, i - 2), ARGUMENT_SCALAR);
        set_type(reflector, argument, spirv_operand(reflector->module, block, i));
    }
}

// A parameter of an OpenCL kernel.
static void add_parameter(const Reflector *reflector, Kernel *kernel,
                          const SpirvRecord *parameter) {
    const SpirvRecord *type = spirv_definition(reflector->module, parameter->type);
    Argument *argument = kernel_add_argument(kernel, parameter->name, ARGUMENT_SCALAR);
    if (type->opcode == SpvOpTypeImage || type->opcode == SpvOpTypeSampler) {
        argument->kind = ARGUMENT_IMAGE;
        argument->type_name = g_strdup(opaque_name(type));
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
    set_type(reflector, argument, type);
}

// Marks what one function uses and counts its instructions. Adds the functions that it is the first
// to name to `pending`.
static void visit_function(const Reflector *reflector, Kernel *kernel, const SpirvRecord *function,
                           GPtrArray *pending) {
    for (const SpirvRecord *record = function; record->function == function; record++) {
        kernel->figures[FIGURE_INSTRUCTIONS] += spirv_is_instruction(record);
        const char *rest = reflector->disassembly->lines[record->index];
        for (uint32_t id = 0; spirv_next_id(&rest, &id);) {
            const SpirvRecord *used = spirv_definition(reflector->module, id);
            if (used->opcode == SpvOpFunction && reflector->last_user[used->index] != kernel)
                g_ptr_array_add(pending, (void *)used);
            reflector->last_user[used->index] = kernel;
        }
    }
    if (!spirv_has_body(function))
        g_ptr_array_add(kernel->imports,
                        spirv_source_name(spirv_function_name(reflector->module, function)));
}

static void follow_calls(const Reflector *reflector, Kernel *kernel, const SpirvRecord *function) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)function);
    reflector->last_user[function->index] = kernel;
    kernel->figures[FIGURE_INSTRUCTIONS] = 0;
    for (guint i = 0; i < pending->len; i++)
        visit_function(reflector, kernel, pending->pdata[i], pending);
    strings_sort(kernel->imports);
}

// Variables follow each other in the module's order. Blocks, which state their layout, overlap.
static int64_t shared_bytes(const Reflector *reflector, const Kernel *kernel) {
    int64_t total = 0;
    for (guint i = 0; i < reflector->variables->len; i++) {
        const SpirvRecord *variable = reflector->variables->pdata[i];
        if (spirv_word(variable, 3) != SpvStorageClassWorkgroup ||
            reflector->last_user[variable->index] != kernel)
            continue;
        const SpirvRecord *type = pointee(reflector, variable);
        const bool overlaps = decoration_of(reflector, type, SpvDecorationBlock) != UNKNOWN;
        const int64_t end = spirv_place_after(overlaps ? 0 : total, &reflector->facts[type->index]);
        if (end == UNKNOWN)
            return UNKNOWN;
        total = MAX(total, end);
    }
    return total;
}

// From the three constants whose ids start at word 3.
static void set_cube_dim(const Reflector *reflector, Kernel *kernel, const SpirvRecord *record) {
    for (uint32_t i = 0; i < 3; i++) {
        const SpirvFacts *size =
            &reflector->facts[spirv_operand(reflector->module, record, 3 + i)->index];
        kernel->cube_dim[i] = size->has_value ? (int64_t)MIN(size->value, UINT32_MAX) : UNKNOWN;
    }
}

static void apply_modes(const Reflector *reflector, Kernel *kernel, const SpirvRecord *function) {
    for (guint i = 0; i < reflector->modes->len; i++) {
        const SpirvRecord *mode = reflector->modes->pdata[i];
        if (spirv_word(mode, 1) != function->result)
            continue;
        if (spirv_word(mode, 2) == SpvExecutionModeLocalSize)
            for (uint32_t j = 0; j < 3; j++)
                kernel->cube_dim[j] = spirv_word(mode, 3 + j);
        else if (spirv_word(mode, 2) == SpvExecutionModeLocalSizeId)
            set_cube_dim(reflector, kernel, mode);
        else if (spirv_word(mode, 2) == SpvExecutionModeSubgroupSize)
            kernel->plane = spirv_word(mode, 3);
    }
    // The built-in wins over the modes.
    if (reflector->workgroup_size)
        set_cube_dim(reflector, kernel, reflector->workgroup_size);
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
    return 0;
}

// A module's only kernel has all its resources, used or not: the host must bind them.
static void add_resources(Reflector *reflector, Kernel *kernel) {
    g_autoptr(GPtrArray) descriptors = g_ptr_array_new();
    g_autoptr(GPtrArray) pushed = g_ptr_array_new();
    for (guint i = 0; i < reflector->variables->len; i++) {
        SpirvRecord *variable = reflector->variables->pdata[i];
        const uint32_t storage = spirv_word(variable, 3);
        if (reflector->entries->len > 1 && reflector->last_user[variable->index] != kernel)
            continue;
        if (storage == SpvStorageClassPushConstant)
            g_ptr_array_add(pushed, variable);
        else if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
                 (storage == SpvStorageClassUniformConstant && !reflector->module->is_kernel))
            g_ptr_array_add(descriptors, variable);
    }
    g_ptr_array_sort_with_data(descriptors, compare_bindings, reflector);
    for (guint i = 0; i < descriptors->len; i++)
        add_descriptor(reflector, kernel, descriptors->pdata[i]);
    for (guint i = 0; i < pushed->len; i++)
        add_push_constants(reflector, kernel, pushed->pdata[i]);
    for (guint i = 0; i < reflector->constants->len; i++) {
        const SpirvRecord *constant = reflector->constants->pdata[i];
        Argument *argument = kernel_add_argument(kernel, constant->name, ARGUMENT_SPECIALISATION);
        argument->binding = decoration_of(reflector, constant, SpvDecorationSpecId);
        set_type(reflector, argument, spirv_definition(reflector->module, constant->type));
    }
}

static void add_kernel(Reflector *reflector, const SpirvRecord *entry, GPtrArray *kernels) {
    const SpirvRecord *function = spirv_operand(reflector->module, entry, 2);
    if (function->opcode != SpvOpFunction)
        return;
    Kernel *kernel = kernels_add(kernels, spirv_string(entry, 3));
    follow_calls(reflector, kernel, function);
    for (const SpirvRecord *record = function; record->function == function; record++)
        if (record->opcode == SpvOpFunctionParameter)
            add_parameter(reflector, kernel, record);
    add_resources(reflector, kernel);
    apply_modes(reflector, kernel, function);
    kernel->figures[FIGURE_SHARED_BYTES] = shared_bytes(reflector, kernel);
}

static void sort_record(Reflector *reflector, SpirvRecord *record) {
    if (record->opcode == SpvOpEntryPoint)
        g_ptr_array_add(reflector->entries, record);
    else if (record->opcode == SpvOpExecutionMode || record->opcode == SpvOpExecutionModeId)
        g_ptr_array_add(reflector->modes, record);
    else if (record->opcode == SpvOpVariable)
        g_ptr_array_add(reflector->variables, record);
    else if (decoration_of(reflector, record, SpvDecorationSpecId) != UNKNOWN)
        g_ptr_array_add(reflector->constants, record);
    else if (decoration_of(reflector, record, SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize)
        reflector->workgroup_size = record;
}

void spirv_reflect(const SpirvModule *module, const SpirvDisassembly *disassembly,
                   GPtrArray *kernels) {
    g_autofree SpirvFacts *facts = spirv_facts_new(module);
    g_autofree const Kernel **last_user = g_new0(const Kernel *, module->count + 1);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) modes = g_ptr_array_new();
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    Reflector reflector = {module,    disassembly, facts, entries,  modes,
                           constants, variables,   NULL,  last_user};
    for (uint32_t i = 0; i < module->count && !module->records[i].function; i++)
        if (module->records[i].role == SPIRV_CODE)
            sort_record(&reflector, &module->records[i]);
    g_ptr_array_sort_with_data(constants, compare_bindings, &reflector);
    for (guint i = 0; i < entries->len; i++)
        add_kernel(&reflector, entries->pdata[i], kernels);
}
