// Names for ids that a small edit leaves alone. A type or constant is named by what it is
// (%uint_5), a variable or function as the source names it, and any other value by its opcode and
// its count in the function (%FMul2).
#pragma once

#include "formats/spirv/disassembly.h"

typedef struct SpirvNames SpirvNames;

// Borrows the module and its disassembly. Only records that are `shown`, by index, get a name.
SpirvNames *spirv_names_new(const SpirvModule *module, const SpirvDisassembly *disassembly,
                            const bool *shown);
void spirv_names_free(SpirvNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpirvNames, spirv_names_free)

void spirv_names_append_id(const SpirvNames *names, GString *out, uint32_t id);

// Appends part of a line of the disassembly, with names for its ids.
void spirv_names_append(const SpirvNames *names, GString *out, const char *text);

// Appends a record's whole line: "%FMul2 = OpFMul %float %Load1 %Load1".
void spirv_names_append_record(const SpirvNames *names, GString *out, const SpirvRecord *record);
