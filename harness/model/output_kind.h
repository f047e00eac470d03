// The texts that a case gives, as goldens or for `contains … in KIND`.
#pragma once

#include <stdint.h>

// The last column makes the text; see golden/outputs.c.
#define OUTPUT_KINDS(X)                                                                            \
    X(CODE, "code", code_output)                                                                   \
    X(LINES, "lines", lines_output)                                                                \
    X(INTERFACE, "interface", interface_output)                                                    \
    X(DEBUG, "debug", debug_output)                                                                \
    X(IR, "ir", ir_output)                                                                         \
    X(LOG, "log", log_output)                                                                      \
    X(PASSES, "passes", passes_output)                                                             \
    X(ASSEMBLY, "assembly", assembly_output) /* never a golden */

typedef enum OutputKind {
#define X(id, name, make) OUTPUT_##id,
    OUTPUT_KINDS(X)
#undef X
        OUTPUT_TOTAL
} OutputKind;

// Indexed by OutputKind, and NULL-terminated.
extern const char *const output_names[];

// A set of kinds is the OR of their bits.
static inline uint32_t output_bit(OutputKind kind) {
    return UINT32_C(1) << kind;
}
