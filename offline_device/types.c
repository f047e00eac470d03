#include "offline_device/types.h"

#include <stddef.h>

const char *const element_names[] = {"unknown",
#define X(id, name, bytes) name,
                                     ELEMENTS(X)
#undef X
                                         NULL};

const char *const type_use_names[] = {"conversion", "arithmetic", "dot_product", "buffer", NULL};

const char *const access_names[] = {"unknown", "read", "write", "read-write", NULL};

const char *const descriptor_kind_names[] = {
#define X(id, name) name,
    DESCRIPTORS(X)
#undef X
        NULL};

const char *const api_names[] = {"unknown", "Vulkan", "WebGPU", "CUDA", "HIP", "OpenCL", NULL};

bool figure_exceeds(int64_t figure, int64_t limit) {
    return figure != UNKNOWN && limit != UNKNOWN && figure > limit;
}

int64_t figure_plus(int64_t left, int64_t right) {
    if (left == UNKNOWN || right == UNKNOWN)
        return UNKNOWN;
    return left > UNLIMITED - right ? UNLIMITED : left + right;
}

int64_t figure_times(int64_t figure, uint64_t count) {
    int64_t product = 0;
    if (figure == UNKNOWN)
        return UNKNOWN;
    return __builtin_mul_overflow(figure, count, &product) ? UNLIMITED : product;
}

int64_t figure_round_up(int64_t figure, int64_t multiple) {
    if (figure == UNKNOWN || multiple <= 1)
        return figure;
    return figure_plus(figure, (multiple - figure % multiple) % multiple);
}

uint32_t element_bytes(Element element) {
    static const uint32_t sizes[ELEMENT_TOTAL] = {
#define X(id, name, bytes) [ELEMENT_##id] = (bytes),
        ELEMENTS(X)
#undef X
    };
    return sizes[element];
}
