// What an AMDGPU object's metadata says of its kernels.
#include "formats/elf/reader.h"
#include "formats/opencl_type.h"

static int64_t figure(const json_t *value) {
    const json_int_t number = json_is_integer(value) ? json_integer_value(value) : UNKNOWN;
    return number >= 0 && number <= UINT32_MAX ? number : UNKNOWN;
}

static int64_t figure_at(const json_t *object, const char *key) {
    return figure(json_object_get(object, key));
}

int64_t amdgpu_plane(const ElfReader *reader) {
    return figure_at(json_array_get(reader->kernels, 0), ".wavefront_size");
}

static void read_argument(Kernel *kernel, const json_t *described) {
    const char *kind = json_text_at(described, ".value_kind");
    if (!kind || g_str_has_prefix(kind, "hidden_"))
        return;
    const int64_t offset = figure_at(described, ".offset");
    const int64_t size = figure_at(described, ".size");
    kernel->figures[FIGURE_PARAM_BYTES] =
        offset == UNKNOWN || size == UNKNOWN ? UNKNOWN : offset + size;
    Argument *argument =
        kernel_add_argument(kernel, json_text_at(described, ".name"), ARGUMENT_IMAGE);
    argument->offset = offset;
    argument->bytes = size;
    const char *type = json_text_at(described, ".type_name");
    if (type)
        argument_set_opencl_type(argument, type);
    argument->access = access_from_opencl(json_text_at(described, ".access"));
    if (g_str_equal(kind, "by_value")) {
        argument->kind = ARGUMENT_SCALAR;
    } else if (g_str_equal(kind, "dynamic_shared_pointer") || g_str_equal(kind, "global_buffer")) {
        argument->kind = g_str_equal(kind, "global_buffer") ? ARGUMENT_BUFFER : ARGUMENT_SHARED;
        if (json_is_true(json_object_get(described, ".is_const")) ||
            g_strcmp0(json_text_at(described, ".address_space"), "constant") == 0)
            argument->access = ACCESS_READ;
        else if (type)
            argument->access = ACCESS_READ_WRITE;
        else
            argument->access = access_from_opencl(json_text_at(described, ".actual_access"));
    }
}

static void read_kernel(ElfReader *reader, const json_t *described, const char *name) {
    Kernel *kernel = kernels_add_symbol(reader->program->kernels, name);
    const char *descriptor = json_text_at(described, ".symbol");
    g_autofree char *entry = descriptor && g_str_has_suffix(descriptor, ".kd")
                                 ? g_strndup(descriptor, strlen(descriptor) - strlen(".kd"))
                                 : g_strdup(name);
    Symbol *symbol = g_hash_table_lookup(reader->symbols, entry);
    if (symbol && symbol->function)
        symbol_reach(symbol, kernel);
    const json_t *arguments = json_object_get(described, ".args");
    kernel->hides_arguments = !arguments && figure_at(described, ".kernarg_segment_size") != 0;
    kernel->figures[FIGURE_PARAM_BYTES] = kernel->hides_arguments ? UNKNOWN : 0;
    for (size_t i = 0; i < json_array_size(arguments); i++)
        read_argument(kernel, json_array_get(arguments, i));
    for (size_t i = 0; i < G_N_ELEMENTS(kernel->cube_dim); i++)
        kernel->cube_dim[i] =
            figure(json_array_get(json_object_get(described, ".reqd_workgroup_size"), i));
    kernel->api = API_HIP;
    kernel->max_units = figure_at(described, ".max_flat_workgroup_size");
    kernel->bound_name = "max_flat_workgroup_size";
    kernel->plane = figure_at(described, ".wavefront_size");
    kernel->figures[FIGURE_SHARED_BYTES] = figure_at(described, ".group_segment_fixed_size");
    kernel->figures[FIGURE_VGPRS] = figure_at(described, ".vgpr_count");
    kernel->figures[FIGURE_SGPRS] = figure_at(described, ".sgpr_count");
    kernel->figures[FIGURE_SCRATCH] =
        json_is_true(json_object_get(described, ".uses_dynamic_stack"))
            ? UNLIMITED
            : figure_at(described, ".private_segment_fixed_size");
    const int64_t vector_spills = figure_at(described, ".vgpr_spill_count");
    const int64_t scalar_spills = figure_at(described, ".sgpr_spill_count");
    if (vector_spills != UNKNOWN && scalar_spills != UNKNOWN)
        kernel->figures[FIGURE_SPILLS] = vector_spills + scalar_spills;
}

void amdgpu_read_kernels(ElfReader *reader) {
    for (size_t i = 0; i < json_array_size(reader->kernels); i++) {
        const json_t *described = json_array_get(reader->kernels, i);
        const char *name = json_text_at(described, ".name");
        if (name)
            read_kernel(reader, described, name);
    }
}
