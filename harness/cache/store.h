// A folder of entries by key, of bounded size. Any number of processes can share it. It never
// fails: what cannot be written is not kept, and what is damaged is not there.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct Store Store;

Store *store_new(const char *folder, uint64_t most_bytes);
void store_free(Store *store);

// A key is a SHA-256 in hex. The bytes, which are aligned for any type, or NULL.
GBytes *store_get(const Store *store, const char *key);
void store_put(Store *store, const char *key, GBytes *bytes);
