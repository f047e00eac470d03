#include "formats/spirv/reflect.h"

#include "base/text.h"
#include "formats/spirv/reflector.h"

bool spirv_is_instruction(const SpirvRecord *record) {
    return record->function && record->role == SPIRV_CODE && record->opcode != SpvOpFunction &&
           record->opcode != SpvOpFunctionParameter && record->opcode != SpvOpFunctionEnd &&
           record->opcode != SpvOpLabel;
}

// Marks what one function uses and counts its instructions. Adds the functions that it is the first
// to name to `pending`.
static void visit_function(const Reflector *reflector, Kernel *kernel, const SpirvRecord *function,
                           GPtrArray *pending) {
    for (const SpirvRecord *record = function; record->function == function; record++) {
        kernel->figures[FIGURE_INSTRUCTIONS] += spirv_is_instruction(record);
        reflect_instruction_needs(reflector, kernel, record);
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
static int64_t shared_bytes(const Reflector *reflector, Kernel *kernel) {
    int64_t total = 0;
    for (guint i = 0; i < reflector->variables->len; i++) {
        const SpirvRecord *variable = reflector->variables->pdata[i];
        if (spirv_word(variable, 3) != SpvStorageClassWorkgroup ||
            !is_used_by(reflector, variable, kernel))
            continue;
        const SpirvRecord *type = pointee(reflector, variable);
        const bool overlaps = decoration_of(reflector, type, SpvDecorationBlock) != UNKNOWN;
        const int64_t end = spirv_place_after(overlaps ? 0 : total, &reflector->facts[type->index]);
        if (end == UNKNOWN)
            return UNKNOWN;
        total = MAX(total, end);
        if (!overlaps)
            g_array_append_val(kernel->shared_sizes, reflector->facts[type->index].bytes);
    }
    return total;
}

// From the three constants whose ids start at word 3.
static void set_cube_dim(const Reflector *reflector, Kernel *kernel, const SpirvRecord *record) {
    for (uint32_t i = 0; i < 3; i++) {
        const SpirvRecord *constant = spirv_operand(reflector->module, record, 3 + i);
        const SpirvFacts *size = &reflector->facts[constant->index];
        kernel->cube_dim_id[i] = decoration_of(reflector, constant, SpvDecorationSpecId);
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
    if (reflector->workgroup_size && !kernel->lacks_cube)
        set_cube_dim(reflector, kernel, reflector->workgroup_size);
}

static void set_stage(Kernel *kernel, SpvExecutionModel model) {
    static const struct {
        const char *stage;
        SpvExecutionModel model;
        bool has_cube;
    } stages[] = {
        {"compute", SpvExecutionModelGLCompute, true},
        {NULL, SpvExecutionModelKernel, true},
        {"vertex", SpvExecutionModelVertex, false},
        {"fragment", SpvExecutionModelFragment, false},
        {"geometry", SpvExecutionModelGeometry, false},
        {"tess-control", SpvExecutionModelTessellationControl, false},
        {"tess-evaluation", SpvExecutionModelTessellationEvaluation, false},
        {"mesh", SpvExecutionModelMeshEXT, true},
        {"mesh", SpvExecutionModelMeshNV, true},
        {"task", SpvExecutionModelTaskEXT, true},
        {"task", SpvExecutionModelTaskNV, true},
        {"ray-generation", SpvExecutionModelRayGenerationKHR, false},
        {"intersection", SpvExecutionModelIntersectionKHR, false},
        {"any-hit", SpvExecutionModelAnyHitKHR, false},
        {"closest-hit", SpvExecutionModelClosestHitKHR, false},
        {"miss", SpvExecutionModelMissKHR, false},
        {"callable", SpvExecutionModelCallableKHR, false},
    };
    kernel->stage = "unknown";
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
        if (stages[i].model == model) {
            kernel->stage = stages[i].stage;
            kernel->lacks_cube = !stages[i].has_cube;
        }
    }
    kernel->api = kernel->stage ? API_VULKAN : API_OPENCL;
}

static void add_kernel(Reflector *reflector, const SpirvRecord *entry, GPtrArray *kernels) {
    const SpirvRecord *function = spirv_operand(reflector->module, entry, 2);
    if (function->opcode != SpvOpFunction)
        return;
    Kernel *kernel = kernels_add(kernels, spirv_string(entry, 3));
    set_stage(kernel, spirv_word(entry, 1));
    follow_calls(reflector, kernel, function);
    for (const SpirvRecord *record = function; record->function == function; record++)
        if (record->opcode == SpvOpFunctionParameter)
            reflect_parameter(reflector, kernel, record);
    reflect_resources(reflector, kernel);
    reflect_varyings(reflector, kernel, entry);
    apply_modes(reflector, kernel, function);
    kernel->figures[FIGURE_SHARED_BYTES] = shared_bytes(reflector, kernel);
    reflect_needs(reflector, kernel, entry);
}

static void sort_record(Reflector *reflector, SpirvRecord *record) {
    if (record->opcode == SpvOpEntryPoint)
        g_ptr_array_add(reflector->entries, record);
    else if (record->opcode == SpvOpExecutionMode || record->opcode == SpvOpExecutionModeId)
        g_ptr_array_add(reflector->modes, record);
    else if (record->opcode == SpvOpCapability || record->opcode == SpvOpExtension ||
             record->opcode == SpvOpExtInstImport)
        g_ptr_array_add(reflector->declared, record);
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
    g_autoptr(GPtrArray) declared = g_ptr_array_new();
    Reflector reflector = {module,    disassembly, facts,    entries, modes,
                           constants, variables,   declared, NULL,    last_user};
    for (uint32_t i = 0; i < module->count && !module->records[i].function; i++)
        if (module->records[i].role == SPIRV_CODE || module->records[i].opcode == SpvOpExtension)
            sort_record(&reflector, &module->records[i]);
    for (guint i = 0; i < entries->len; i++)
        add_kernel(&reflector, entries->pdata[i], kernels);
}
