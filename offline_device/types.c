#include "offline_device/types.h"

#include <stddef.h>

const char *const element_names[] = {"unknown",
#define X(id, name, bytes) name,
                                     ELEMENTS(X)
#undef X
                                         NULL};

const char *const type_use_names[] = {"conversion", "arithmetic", "dot_product", "buffer", NULL};

const char *const access_names[] = {"unknown", "read", "write", "read-write", NULL};

uint32_t element_bytes(Element element) {
    static const uint32_t sizes[ELEMENT_TOTAL] = {
#define X(id, name, bytes) [ELEMENT_##id] = (bytes),
        ELEMENTS(X)
#undef X
    };
    return sizes[element];
}
