#include <lz4.h>
#include <zlib.h>
#include <zstd.h>

#include "base/bounds.h"
#include "base/files.h"
#include "formats/containers/splitter.h"
#include "formats/elf/object.h"

enum { MAX_DEPTH = 8 };

typedef struct Container {
    const char *magic;
    uint64_t (*split)(Splitter *splitter, GBytes *bytes, const char *name, GError **error);
} Container;

static const Container containers[] = {
    {"!<arch>\n", split_archive},       {"!<thin>\n", split_archive},
    {"\x50\xed\x55\xba", split_fatbin}, {BUNDLE_MAGIC, split_bundle},
    {"CCOB", split_packed_bundle},      {"\x10\xff\x10\xad", split_offload_binary},
};

// The sections in which a host object keeps containers.
static const char *const device_sections[] = {".nv_fatbin", "__nv_relfatbin", ".hip_fatbin",
                                              ".llvm.offloading", NULL};

GBytes *bytes_slice(GBytes *bytes, uint64_t offset, uint64_t size) {
    const size_t total = g_bytes_get_size(bytes);
    return offset <= total && size <= total - offset ? g_bytes_new_from_bytes(bytes, offset, size)
                                                     : NULL;
}

uint64_t bytes_number(GBytes *bytes, uint64_t offset, size_t size) {
    const void *data = g_bytes_get_region(bytes, size, offset, 1);
    uint64_t number = 0;
    if (data)
        memcpy(&number, data, size);
    return GUINT64_FROM_LE(number);
}

bool bytes_start_with(GBytes *bytes, const char *magic) {
    const void *data = g_bytes_get_region(bytes, strlen(magic), 0, 1);
    return data && memcmp(data, magic, strlen(magic)) == 0;
}

static void part_free(void *data) {
    Part *part = data;
    g_free(part->name);
    g_free(part->path);
    g_free(part->triple);
    g_free(part->cpu);
    g_bytes_unref(part->bytes);
    g_free(part);
}

Part *split_add(Splitter *splitter, GBytes *bytes, const char *outer, const char *name) {
    Part *part = g_new(Part, 1);
    *part = (Part){
        .name =
            outer && name ? g_strconcat(outer, ": ", name, NULL) : g_strdup(name ? name : outer),
        .path = g_strdup(splitter->path),
        .bytes = g_bytes_ref(bytes),
    };
    g_ptr_array_add(splitter->parts, part);
    return part;
}

static const Container *container_of(GBytes *bytes) {
    for (size_t i = 0; i < G_N_ELEMENTS(containers); i++)
        if (bytes_start_with(bytes, containers[i].magic))
            return &containers[i];
    return NULL;
}

// A linker puts its inputs' containers one after another, with zeros between them.
static bool split_run(Splitter *splitter, GBytes *bytes, const char *name, GError **error) {
    size_t size = 0;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    for (uint64_t at = 0; at < size;) {
        if (data[at] == 0) {
            at++;
            continue;
        }
        g_autoptr(GBytes) rest = bytes_slice(bytes, at, size - at);
        const Container *container = container_of(rest);
        if (!container) {
            split_add(splitter, rest, name, at > 0 ? "the rest" : "device code");
            return true;
        }
        const uint64_t taken = container->split(splitter, rest, name, error);
        if (taken == 0)
            return false;
        at += taken;
    }
    return true;
}

static bool split_host_object(Splitter *splitter, GBytes *bytes, const Object *object,
                              const char *name, GError **error) {
    const guint before = splitter->parts->len;
    for (guint i = 0; i < object->sections->len; i++) {
        const Section *section = object_section(object, i);
        g_autoptr(GBytes) inner =
            section->data ? bytes_slice(bytes, section->header.sh_offset, section->header.sh_size)
                          : NULL;
        if (!inner || g_str_has_prefix(section->name, BUNDLE_MAGIC "host-"))
            continue;
        if (g_str_has_prefix(section->name, BUNDLE_MAGIC))
            split_bundle_entry(splitter, inner, name, section->name + strlen(BUNDLE_MAGIC));
        else if (g_strv_contains(device_sections, section->name) &&
                 !split_run(splitter, inner, name, error))
            return false;
    }
    split_add(splitter, bytes, name, splitter->parts->len > before ? "host" : NULL)->is_host = true;
    return true;
}

bool split_any(Splitter *splitter, GBytes *bytes, const char *name, GError **error) {
    if (splitter->depth == MAX_DEPTH)
        return error_set(error, ERROR_INPUT, "it has containers nested over %d deep", MAX_DEPTH);
    const uint64_t machine = bytes_number(bytes, offsetof(Elf64_Ehdr, e_machine), sizeof(uint16_t));
    // What is wrong with an object is told when it is read.
    g_autoptr(Object) host =
        bytes_start_with(bytes, ELFMAG) && machine != EM_AMDGPU && machine != EM_CUDA
            ? object_open(bytes, NULL)
            : NULL;
    bool is_split = true;
    splitter->depth++;
    if (host)
        is_split = split_host_object(splitter, bytes, host, name, error);
    else if (container_of(bytes))
        is_split = split_run(splitter, bytes, name, error);
    else
        split_add(splitter, bytes, name, NULL);
    splitter->depth--;
    return is_split;
}

static void number_twins(const GPtrArray *parts) {
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < parts->len; i++) {
        Part *part = parts->pdata[i];
        if (!part->name)
            continue;
        char *name = part->name;
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;
        part->name = count > 1 ? g_strdup_printf("%s #%u", name, count) : g_strdup(name);
        g_hash_table_insert(counts, name, GUINT_TO_POINTER(count));
    }
}

GPtrArray *parts_of_bytes(GBytes *bytes, const char *path, GError **error) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(part_free);
    if (!split_any(&(Splitter){.path = path, .parts = parts}, bytes, NULL, error) ||
        (parts->len == 0 && !error_set(error, ERROR_INPUT, "it holds no program"))) {
        g_prefix_error(error, "cannot read %s: ", path);
        return NULL;
    }
    number_twins(parts);
    return g_steal_pointer(&parts);
}

GPtrArray *parts_of_file(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, MAX_ARTIFACT_BYTES, "an artifact", error);
    return bytes ? parts_of_bytes(bytes, path, error) : NULL;
}

char *part_title(const Part *part) {
    return part->name ? g_strdup_printf("%s (%s)", part->path, part->name) : g_strdup(part->path);
}

static bool unpack(Packing packing, GBytes *bytes, char *out, size_t wanted) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    uLongf written = wanted;
    if (packing == PACKING_LZ4)
        return LZ4_decompress_safe(data, out, (int)size, (int)wanted) == (int)wanted;
    if (packing == PACKING_ZSTD)
        return ZSTD_decompress(out, wanted, data, size) == wanted;
    return uncompress((Bytef *)out, &written, (const Bytef *)data, size) == Z_OK &&
           written == wanted;
}

GBytes *part_unpack(const Part *part, GError **error) {
    if (part->packing == PACKING_NONE)
        return g_bytes_ref(part->bytes);
    if (part->unpacked_size > MAX_ARTIFACT_BYTES) {
        error_set(error, ERROR_INPUT,
                  "it unpacks to %" G_GUINT64_FORMAT " bytes; the limit for an artifact is %d MiB",
                  part->unpacked_size, MAX_ARTIFACT_BYTES / MEBIBYTE);
        return NULL;
    }
    g_autofree char *out = g_malloc(part->unpacked_size + 1);
    if (unpack(part->packing, part->bytes, out, part->unpacked_size))
        return g_bytes_new_take(g_steal_pointer(&out), part->unpacked_size);
    error_set(error, ERROR_INPUT, "its compressed bytes are corrupt");
    return NULL;
}

// A container pads a text with NULs, and need not align what it holds as LLVM's readers want.
static GBytes *standing_alone(GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    size_t end = size;
    while (end > 0 && data[end - 1] == '\0')
        end--;
    const bool is_text = end > 0 && !memchr(data, '\0', end);
    return g_string_free_to_bytes(g_string_new_len(data, (gssize)(is_text ? end : size)));
}

static Program *read_unpacked(const Part *part, Artifact how, GError **error) {
    g_autoptr(GBytes) unpacked = part_unpack(part, error);
    if (!unpacked)
        return NULL;
    g_autoptr(GBytes) bytes = part->name ? standing_alone(unpacked) : g_bytes_ref(unpacked);
    how.bytes = bytes;
    how.path = part->path;
    how.format = format_detect(bytes, error);
    return how.format ? artifact_read(&how, error) : NULL;
}

Program *part_read(const Part *part, Artifact how, GError **error) {
    Program *program = part->obstacle ? NULL : read_unpacked(part, how, error);
    if (part->obstacle)
        error_set(error, ERROR_INPUT, "%s", part->obstacle);
    g_autofree char *title = part_title(part);
    if (!program)
        g_prefix_error(error, "cannot read %s: ", title);
    return program;
}
