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

// The number of an OpConstant or an OpSpecConstant, as the disassembler writes it.
static inline const char *spirv_literal(const SpirvDisassembly *disassembly,
                                        const SpirvRecord *constant) {
    const char *space = strrchr(disassembly->lines[constant->index], ' ');
    return space ? space + 1 : "";
}

// Finds the next id in a line, outside its strings. Returns where its "%" is, or NULL, and leaves
// `*rest` after it.
const char *spirv_next_id(const char **rest, uint32_t *id);
