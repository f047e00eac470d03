#include "model/output_kind.h"

#include <stddef.h>

const char *const output_names[] = {
#define X(id, name, make) name,
    OUTPUT_KINDS(X)
#undef X
        NULL};
