// The tools' versions, and the goldens' record of them: "NAME: VERSION" lines after "format: 2".
#pragma once

#include "suite/fixture.h"

#define TOOLCHAIN_NAME "TOOLCHAIN"

enum { GOLDEN_FORMAT = 2 };

// Adds the linked tools, and each compiler of these Cases that has a `version` command. A command
// that fails is ERROR_MACHINE, and the others are still added.
bool toolchain_measure(json_t *toolchain, const Config *config, const GPtrArray *cases,
                       GError **error);

// Sets `*recorded` to NULL if there is no record. A later format than this karat's is ERROR_INPUT.
bool toolchain_read(const Config *config, json_t **recorded, GError **error);

bool toolchain_has_old_format(const Config *config);

// The record for goldens that `now` wrote. Tools that only `recorded` has stay; it may be NULL.
// NULL if that is what `recorded` says already, and not in an old format.
char *toolchain_record(const json_t *now, const json_t *recorded, bool old_format);
