// The text of each record that is code, with the module's own numbers for ids.
#pragma once

#include "formats/spirv/module.h"

typedef struct SpirvDisassembly {
    const char **lines; // by record index, without "%1 = "; "" for a record that is not code
    GStringChunk *strings;
} SpirvDisassembly;

// An instruction that is too new for the tools is spelled as numbers. One that is corrupt is
// ERROR_INPUT.
SpirvDisassembly *spirv_disassemble(const SpirvModule *module, GError **error);
void spirv_disassembly_free(SpirvDisassembly *disassembly);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpirvDisassembly, spirv_disassembly_free)

// Whether the record is spelled as numbers.
static inline bool spirv_is_unknown(const SpirvDisassembly *disassembly,
                                    const SpirvRecord *record) {
    const char *line = disassembly->lines[record->index];
    return *line && g_ascii_isdigit(line[strnlen(line, strlen("Op"))]);
}

// Finds the next id in a line, outside its strings. Returns where its "%" is, or NULL, and leaves
// `*rest` after it.
const char *spirv_next_id(const char **rest, uint32_t *id);
