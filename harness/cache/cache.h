// Keeps each case as it stands once all is checked but its goldens. An entry's key has karat's
// build, the suite's configuration, the fixture and the case; the entry has all the other inputs,
// and counts only while each of those is as it was.
#pragma once

#include "base/inputs.h"
#include "build/build.h"
#include "suite/fixture.h"

typedef struct Cache Cache;

// A build, with what the checks made of it.
typedef struct Checked {
    Build *build; // from the cache it has only findings, kernels, dependencies and goldens' outputs
    uint64_t ran; // as verdict_apply_known_bugs takes it
    char *listing; // or NULL
} Checked;

// `options` is any text that differs where a run's options change a result. NULL if nothing of this
// suite can be kept.
Cache *cache_new(const Config *config, const char *folder, uint64_t most_bytes,
                 const char *options);
void cache_free(Cache *cache);

// What toolchain_measure found. True if that changes any key, which copies made before then lack.
bool cache_take_versions(Cache *cache, json_t *toolchain);

// False if there is no entry that holds.
bool cache_get(Cache *cache, const Case *test, Checked *checked);

// `findings` is findings_pack of the build's, from before its goldens were compared.
void cache_put(Cache *cache, const Case *test, const Checked *checked, GVariant *findings,
               const Inputs *inputs);

// A copy, to g_variant_unref.
GVariant *findings_pack(const GPtrArray *findings);
