// The lines of `code`. Debug info brings its own types and constants, and changes the order of the
// others, so what the code does not use is left out and the rest is sorted.
#pragma once

#include "formats/spirv/disassembly.h"

typedef struct SpirvCode SpirvCode;

// Borrows both.
SpirvCode *spirv_code_new(const SpirvModule *module, const SpirvDisassembly *disassembly);
void spirv_code_free(SpirvCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpirvCode, spirv_code_free)

// Appends all that is outside the functions.
void spirv_code_append_preamble(const SpirvCode *code, GString *out);

// Appends the line of a record in a function, with its decorations: "… ; NoContraction".
void spirv_code_append_line(const SpirvCode *code, GString *out, const SpirvRecord *record);

// Appends the name that `code` has for a value: "%FMul2". One that no code uses is named by its
// kind.
void spirv_code_append_name(const SpirvCode *code, GString *out, const SpirvRecord *value);
