// What an AMDGPU object says of its kernels: a note in MessagePack.
#include "formats/elf/reader.h"
#include "formats/opencl_type.h"

enum { NOTE_AMDGPU_METADATA = 32, MAX_DEPTH = 16 };

typedef struct Packed {
    const uint8_t *at;
    const uint8_t *end;
} Packed;

static bool take_number(Packed *packed, size_t bytes, uint64_t *number) {
    if (bytes > (size_t)(packed->end - packed->at))
        return false;
    *number = 0;
    for (size_t i = 0; i < bytes; i++)
        *number = *number << 8 | *packed->at++;
    return true;
}

static json_t *unpack(Packed *packed, int depth);

static json_t *unpack_string(Packed *packed, uint64_t length) {
    if (length > (uint64_t)(packed->end - packed->at))
        return NULL;
    packed->at += length;
    return json_stringn_nocheck((const char *)packed->at - length, length);
}

static json_t *unpack_array(Packed *packed, uint64_t count, int depth) {
    g_autoptr(json_t) array = json_array();
    for (uint64_t i = 0; i < count; i++)
        if (json_array_append_new(array, unpack(packed, depth + 1)) != 0)
            return NULL;
    return g_steal_pointer(&array);
}

static json_t *unpack_map(Packed *packed, uint64_t count, int depth) {
    g_autoptr(json_t) map = json_object();
    for (uint64_t i = 0; i < count; i++) {
        g_autoptr(json_t) key = unpack(packed, depth + 1);
        const char *name = json_is_string(key) ? json_string_value(key) : "";
        if (!key || json_object_set_new_nocheck(map, name, unpack(packed, depth + 1)) != 0)
            return NULL;
    }
    return g_steal_pointer(&map);
}

// NULL if it is cut short or malformed. Negative and real numbers, which no figure is, become null.
static json_t *unpack(Packed *packed, int depth) {
    uint64_t tag = 0;
    uint64_t number = 0;
    if (depth > MAX_DEPTH || !take_number(packed, 1, &tag))
        return NULL;
    if (tag <= 0x7f)
        return json_integer((json_int_t)tag);
    if (tag <= 0x8f)
        return unpack_map(packed, tag - 0x80, depth);
    if (tag <= 0x9f)
        return unpack_array(packed, tag - 0x90, depth);
    if (tag <= 0xbf)
        return unpack_string(packed, tag - 0xa0);
    if (tag == 0xc2 || tag == 0xc3)
        return json_boolean(tag == 0xc3);
    if (tag == 0xc0 || tag >= 0xe0)
        return json_null();
    if ((tag == 0xca || tag == 0xcb) && take_number(packed, 4U << (tag - 0xca), &number))
        return json_null();
    if (tag >= 0xcc && tag <= 0xd3 && take_number(packed, 1U << (tag & 3), &number))
        return number <= UINT32_MAX ? json_integer((json_int_t)number) : json_null();
    if (tag >= 0xd9 && tag <= 0xdb && take_number(packed, 1U << (tag - 0xd9), &number))
        return unpack_string(packed, number);
    if (tag >= 0xdc && take_number(packed, 2U << (tag & 1), &number))
        return (tag <= 0xdd ? unpack_array : unpack_map)(packed, number, depth);
    return NULL;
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
        Packed packed = {section->data + start, section->data + start + note.n_descsz};
        g_autoptr(json_t) metadata = unpack(&packed, 0);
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
    return json_is_integer(value) ? json_integer_value(value) : UNKNOWN;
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
    Argument *argument =
        kernel_add_argument(kernel, json_text_at(described, ".name"), ARGUMENT_IMAGE);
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
    for (size_t i = 0; i < json_array_size(arguments); i++)
        read_argument(kernel, json_array_get(arguments, i));
    for (size_t i = 0; i < G_N_ELEMENTS(kernel->cube_dim); i++)
        kernel->cube_dim[i] =
            figure(json_array_get(json_object_get(described, ".reqd_workgroup_size"), i));
    kernel->plane = figure_at(described, ".wavefront_size");
    kernel->figures[FIGURE_SHARED_BYTES] = figure_at(described, ".group_segment_fixed_size");
    kernel->figures[FIGURE_VGPRS] = figure_at(described, ".vgpr_count");
    kernel->figures[FIGURE_SGPRS] = figure_at(described, ".sgpr_count");
    kernel->figures[FIGURE_SCRATCH] = figure_at(described, ".private_segment_fixed_size");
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
