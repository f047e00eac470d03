// The steps of builder_build, for this folder alone.
#pragma once

#include "offline_device/builder.h"

// Adds a message under the kernel's name to the definition's `errors` or `warnings`.
void definition_log(const Definition *definition, GPtrArray *log, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Fills in `info` and each parameter's offsets.
void info_lay_out(Definition *definition, bool hides_parameters);

// The descriptors that the kernel is certain to have, by Limit.
typedef struct Tally {
    int64_t counts[LIMIT_TOTAL];
} Tally;

// Fills in `descriptors` and `bindings`.
Tally descriptors_count(Definition *definition, bool hides_parameters);

// The first parameter with which the kernel has more than `most` of that Limit's descriptors.
const Parameter *descriptors_first_over(const Definition *definition, Limit limit, int64_t most);

typedef struct Judgement {
    const Definition *definition;
    const Device *device;
    const Needs *needs;
    const Tally *tally;
} Judgement;

// Logs each limit of the device that the kernel is past.
void refuse_past_limits(const Judgement *judgement);

// Logs each type, capability, extension and feature that the kernel needs and the device lacks.
void refuse_lacking(const Judgement *judgement);
