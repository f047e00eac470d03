// clang's containers: the offload bundle, which HIP uses, plain or compressed, and the offload
// binary of its newer driver.
#include "base/bounds.h"
#include "formats/containers/splitter.h"

enum { WORD = sizeof(uint64_t), MAX_ID = 256, MAX_UNPACKED = 4 * MAX_ARTIFACT_BYTES };

// `target` is a processor, with any features after colons.
static void add_image(Splitter *splitter, GBytes *bytes, const char *name, const char *triple,
                      const char *target, bool is_host) {
    Part *part = split_add(splitter, bytes, name, is_host ? "host" : *target ? target : triple);
    part->is_host = is_host;
    const bool is_cubin = g_str_has_prefix(triple, "nvptx") && bytes_start_with(bytes, "\177ELF");
    part->triple = g_strdup(is_cubin ? "sass" : triple);
    part->cpu = *target ? g_strndup(target, strcspn(target, ":")) : NULL;
}

void split_bundle_entry(Splitter *splitter, GBytes *bytes, const char *name, const char *id) {
    const char *dash = strchr(id, '-');
    g_autofree char *triple = g_strdup(dash ? dash + 1 : id);
    char *target = strstr(triple, "-gfx") ? strstr(triple, "-gfx") : strstr(triple, "-sm_");
    if (target)
        *target++ = '\0';
    // A bundle for the device alone has an empty entry for the host.
    const bool is_host = g_str_has_prefix(id, "host-");
    if (!is_host || g_bytes_get_size(bytes) > 1)
        add_image(splitter, bytes, name, triple, target ? target : "", is_host);
}

static char *text_in(GBytes *bytes, uint64_t offset, uint64_t most) {
    const size_t size = g_bytes_get_size(bytes);
    return offset < size ? g_strndup((const char *)g_bytes_get_data(bytes, NULL) + offset,
                                     MIN(MIN(most, MAX_ID), size - offset))
                         : g_strdup("");
}

// After the magic come a count and, for each entry, its offset, its size and its id with a length.
uint64_t split_bundle(Splitter *splitter, GBytes *bytes, const char *name, GError **error) {
    enum { SIZE_AT = 8, LENGTH_AT = 16, ID_AT = 24 };
    const size_t total = g_bytes_get_size(bytes);
    const uint64_t count = bytes_number(bytes, strlen(BUNDLE_MAGIC), WORD);
    uint64_t at = strlen(BUNDLE_MAGIC) + WORD;
    uint64_t end = at;
    for (uint64_t i = 0; i < count && end <= total; i++) {
        const uint64_t offset = bytes_number(bytes, at, WORD);
        const uint64_t size = bytes_number(bytes, at + SIZE_AT, WORD);
        const uint64_t length = bytes_number(bytes, at + LENGTH_AT, WORD);
        g_autofree char *id = text_in(bytes, at + ID_AT, length);
        g_autoptr(GBytes) image = bytes_slice(bytes, offset, size);
        at += ID_AT + MIN(length, total);
        end = image ? MAX(MAX(end, at), offset + size) : G_MAXUINT64;
        if (end <= total)
            split_bundle_entry(splitter, image, name, id);
    }
    return end <= total ? end
                        : error_set(error, ERROR_INPUT,
                                    "the offload bundle is cut short: it has %zu bytes", total);
}

// After the magic come a version, a method, from version 2 its own size, the unpacked size and a
// hash. The sizes have 8 bytes from version 3.
uint64_t split_packed_bundle(Splitter *splitter, GBytes *bytes, const char *name, GError **error) {
    const uint64_t version = bytes_number(bytes, 4, sizeof(uint16_t));
    const uint64_t method = bytes_number(bytes, 6, sizeof(uint16_t));
    const size_t width = version >= 3 ? WORD : sizeof(uint32_t);
    const uint64_t size = version >= 2 ? bytes_number(bytes, WORD, width) : g_bytes_get_size(bytes);
    const uint64_t at = version >= 2 ? WORD + width : WORD;
    if (version > 3 || method > 1)
        return error_set(error, ERROR_INPUT,
                         "the offload bundle is compressed by version %u and method %u, which "
                         "karat does not know",
                         (unsigned)version, (unsigned)method);
    g_autoptr(GBytes) packed = bytes_slice(bytes, at + width + WORD, size - (at + width + WORD));
    if (!packed)
        return error_set(error, ERROR_INPUT, "the offload bundle is cut short: it has %zu bytes",
                         g_bytes_get_size(bytes));
    const Part whole = {.bytes = packed,
                        .packing = method == 0 ? PACKING_ZLIB : PACKING_ZSTD,
                        .unpacked_size = bytes_number(bytes, at, width)};
    if (splitter->unpacked > MAX_UNPACKED)
        return error_set(error, ERROR_INPUT, "its bundles unpack to over the limit of %d MiB",
                         MAX_UNPACKED / MEBIBYTE);
    splitter->unpacked += whole.unpacked_size;
    g_autoptr(GBytes) bundle = part_unpack(&whole, error);
    return bundle && split_any(splitter, bundle, name, error) ? size : 0;
}

// Its header has its size and the place of an entry. That has a table of keys and values, and the
// place of the image.
uint64_t split_offload_binary(Splitter *splitter, GBytes *bytes, const char *name, GError **error) {
    enum { SIZE_AT = 8, ENTRY_AT = 16, HEADER_BYTES = 32, PAIR_BYTES = 16, MAX_PAIRS = 64 };
    enum { PAIRS_AT = 8, PAIR_COUNT_AT = 16, IMAGE_AT = 24, IMAGE_SIZE_AT = 32 };
    const uint64_t size = bytes_number(bytes, SIZE_AT, WORD);
    g_autoptr(GBytes) own = size >= HEADER_BYTES ? bytes_slice(bytes, 0, size) : NULL;
    const uint64_t entry = bytes_number(bytes, ENTRY_AT, WORD);
    g_autoptr(GBytes) image = own ? bytes_slice(own, bytes_number(own, entry + IMAGE_AT, WORD),
                                                bytes_number(own, entry + IMAGE_SIZE_AT, WORD))
                                  : NULL;
    if (!image || bytes_number(bytes, 4, sizeof(uint32_t)) != 1)
        return error_set(error, ERROR_INPUT,
                         "the offload binary is cut short, or of a later version than 1");
    g_autoptr(GHashTable) facts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (uint64_t i = 0; i < MIN(bytes_number(own, entry + PAIR_COUNT_AT, WORD), MAX_PAIRS); i++) {
        const uint64_t pair = bytes_number(own, entry + PAIRS_AT, WORD) + i * PAIR_BYTES;
        g_hash_table_insert(facts, text_in(own, bytes_number(own, pair, WORD), MAX_ID),
                            text_in(own, bytes_number(own, pair + WORD, WORD), MAX_ID));
    }
    const char *triple = g_hash_table_lookup(facts, "triple");
    const char *arch = g_hash_table_lookup(facts, "arch");
    add_image(splitter, image, name, triple ? triple : "device code", arch ? arch : "", false);
    return size;
}
