// What an AMDGPU object says of its kernels: a note in MessagePack.
#include "bridge/object.h"
#include "formats/elf/reader.h"
#include "formats/opencl_type.h"

enum { NOTE_AMDGPU_METADATA = 32 };

static void append_bytes(void *data, const char *bytes, size_t size) {
    g_string_append_len(data, bytes, (gssize)size);
}

static json_t *unpack(const uint8_t *bytes, size_t size) {
    g_autoptr(GString) text = g_string_new(NULL);
    return bridge_unpack(bytes, size, (Sink){append_bytes, text})
               ? json_loadb(text->str, text->len, JSON_ALLOW_NUL, NULL)
               : NULL;
}

static bool read_notes(const Section *section, json_t *kernels) {
    for (uint64_t at = 0; at < section->header.sh_size;) {
        Elf64_Nhdr note;
        if (section->header.sh_size - at < sizeof note)
            return false;
        memcpy(&note, section->data + at, sizeof note);
        const uint64_t start = at + sizeof note + (note.n_namesz + 3ULL) / 4 * 4;
        if (start + note.n_descsz > section->header.sh_size)
            return false;
        at = start + (note.n_descsz + 3ULL) / 4 * 4;
        if (note.n_type != NOTE_AMDGPU_METADATA)
            continue;
        g_autoptr(json_t) metadata = unpack(section->data + start, note.n_descsz);
        if (!json_is_object(metadata))
            return false;
        json_array_extend(kernels, json_object_get(metadata, "amdhsa.kernels"));
    }
    return true;
}

json_t *amdgpu_metadata(const Object *object, GError **error) {
    g_autoptr(json_t) kernels = json_array();
    for (guint i = 0; object->header.e_machine == EM_AMDGPU && i < object->sections->len; i++) {
        const Section *section = &g_array_index(object->sections, Section, i);
        if (section->header.sh_type == SHT_NOTE && !read_notes(section, kernels)) {
            error_set(error, ERROR_INPUT, "the AMDGPU metadata in %s is corrupt", section->name);
            return NULL;
        }
    }
    return g_steal_pointer(&kernels);
}

static int64_t figure(const json_t *value) {
    const json_int_t number = json_is_integer(value) ? json_integer_value(value) : UNKNOWN;
    return number >= 0 && number <= UINT32_MAX ? number : UNKNOWN;
}

static int64_t figure_at(const json_t *object, const char *key) {
    return figure(json_object_get(object, key));
}

int64_t amdgpu_plane(const json_t *metadata) {
    return figure_at(json_array_get(metadata, 0), ".wavefront_size");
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

void amdgpu_read_kernels(ElfReader *reader, const json_t *metadata) {
    for (size_t i = 0; i < json_array_size(metadata); i++) {
        const json_t *described = json_array_get(metadata, i);
        const char *name = json_text_at(described, ".name");
        if (name)
            read_kernel(reader, described, name);
    }
}
