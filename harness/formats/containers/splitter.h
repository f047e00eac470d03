// What the readers of containers share. Each kind is a file here and one row in container.c.
#pragma once

#include "formats/containers/container.h"

typedef struct Splitter {
    const char *path;
    GPtrArray *parts;
    uint64_t unpacked; // the bytes of all bundles that had to be unpacked to list them
    uint32_t depth;
} Splitter;

// Adds the programs of whatever `bytes` are, each with `name` before its own. `name` may be NULL.
bool split_any(Splitter *splitter, GBytes *bytes, const char *name, GError **error);
// Adds one program, named by those of `outer` and `name` that are not NULL.
Part *split_add(Splitter *splitter, GBytes *bytes, const char *outer, const char *name);

// `size` bytes from `offset`, or NULL if they are not all there.
GBytes *bytes_slice(GBytes *bytes, uint64_t offset, uint64_t size);
// A little-endian number of `size` bytes, or 0 if they are not all there.
uint64_t bytes_number(GBytes *bytes, uint64_t offset, size_t size);
bool bytes_start_with(GBytes *bytes, const char *magic);

// Each adds the programs of the container that `bytes` start with, and returns its size, or 0
// after an error.
uint64_t split_archive(Splitter *splitter, GBytes *bytes, const char *name, GError **error);
uint64_t split_fatbin(Splitter *splitter, GBytes *bytes, const char *name, GError **error);
uint64_t split_bundle(Splitter *splitter, GBytes *bytes, const char *name, GError **error);
uint64_t split_packed_bundle(Splitter *splitter, GBytes *bytes, const char *name, GError **error);
uint64_t split_offload_binary(Splitter *splitter, GBytes *bytes, const char *name, GError **error);

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
// Adds one entry of a bundle, whose id is such as "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+".
void split_bundle_entry(Splitter *splitter, GBytes *bytes, const char *name, const char *id);
