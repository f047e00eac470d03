// NVIDIA's fatbin: a header, then for each program a header of its own and its bytes.
#include "formats/containers/splitter.h"

typedef struct FatbinHeader {
    uint32_t magic;
    uint16_t version;
    uint16_t header_size;
    uint64_t size;
} FatbinHeader;

typedef struct FatbinEntry {
    uint16_t kind;
    uint16_t version;
    uint32_t header_size;
    uint64_t size;
    uint32_t packed_size; // without its padding
    uint32_t options_at;
    uint32_t code_version;
    uint32_t capability; // 90 for sm_90
    uint32_t name_at;
    uint32_t name_size;
    uint64_t flags;
    uint64_t obfuscation;
    uint64_t unpacked_size;
} FatbinEntry;

enum { KIND_PTX = 1, KIND_CUBIN = 2, KIND_LTO = 8 };
enum {
    FLAG_ZLIB = 0x1000,
    FLAG_LZ4 = 0x2000,
    FLAG_ZSTD = 0x8000,
    FLAG_ONE_ARCH = 0x100000,
    FLAG_ONE_FAMILY = 0x200000,
};

static Packing packing_of(uint64_t flags) {
    if (flags & FLAG_ZSTD)
        return PACKING_ZSTD;
    if (flags & FLAG_LZ4)
        return PACKING_LZ4;
    return flags & FLAG_ZLIB ? PACKING_ZLIB : PACKING_NONE;
}

static void add_entry(Splitter *splitter, GBytes *bytes, const char *outer,
                      const FatbinEntry *entry) {
    const char *suffix = entry->flags & FLAG_ONE_ARCH     ? "a"
                         : entry->flags & FLAG_ONE_FAMILY ? "f"
                                                          : "";
    char *cpu = g_strdup_printf("sm_%u%s", entry->capability, suffix);
    g_autofree char *name = g_strconcat(cpu,
                                        entry->kind == KIND_PTX     ? " PTX"
                                        : entry->kind == KIND_CUBIN ? " SASS"
                                        : entry->kind == KIND_LTO   ? " LTO IR"
                                                                    : " other",
                                        NULL);
    Part *part = split_add(splitter, bytes, outer, name);
    part->cpu = cpu;
    part->triple = g_strdup(entry->kind == KIND_CUBIN ? "sass"
                            : entry->kind == KIND_PTX ? "nvptx64-nvidia-cuda"
                                                      : "");
    part->packing = packing_of(entry->flags);
    part->unpacked_size = entry->unpacked_size;
    if (entry->kind != KIND_PTX && entry->kind != KIND_CUBIN)
        part->obstacle = "only NVIDIA's linker reads it; --target picks the other programs";
}

// Returns the size of the entry, or 0.
static uint64_t read_entry(Splitter *splitter, GBytes *entries, uint64_t at, const char *name) {
    FatbinEntry entry = {0};
    const void *data = g_bytes_get_region(entries, sizeof entry, at, 1);
    if (data)
        memcpy(&entry, data, sizeof entry);
    g_autoptr(GBytes) padded = entry.header_size >= sizeof entry
                                   ? bytes_slice(entries, at + entry.header_size, entry.size)
                                   : NULL;
    const uint64_t size = packing_of(entry.flags) == PACKING_NONE ? entry.size : entry.packed_size;
    g_autoptr(GBytes) contents = padded ? bytes_slice(padded, 0, size) : NULL;
    if (!contents)
        return 0;
    add_entry(splitter, contents, name, &entry);
    return entry.header_size + entry.size;
}

uint64_t split_fatbin(Splitter *splitter, GBytes *bytes, const char *name, GError **error) {
    FatbinHeader header = {0};
    memcpy(&header, g_bytes_get_data(bytes, NULL), MIN(sizeof header, g_bytes_get_size(bytes)));
    g_autoptr(GBytes) entries = header.header_size >= sizeof header
                                    ? bytes_slice(bytes, header.header_size, header.size)
                                    : NULL;
    if (!entries)
        return error_set(error, ERROR_INPUT, "the fatbin is cut short: it has %zu bytes",
                         g_bytes_get_size(bytes));
    for (uint64_t at = 0, size = 0; at < header.size; at += size)
        if ((size = read_entry(splitter, entries, at, name)) == 0)
            return error_set(error, ERROR_INPUT,
                             "the fatbin is corrupt: the entry at byte %" G_GUINT64_FORMAT
                             " ends outside it",
                             header.header_size + at);
    return header.header_size + header.size;
}
