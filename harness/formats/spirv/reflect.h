// The kernels of a SPIR-V module: their arguments, cube size and use of shared memory.
#pragma once

#include "formats/spirv/disassembly.h"
#include "model/kernel.h"

// Adds a Kernel for each entry point.
void spirv_reflect(const SpirvModule *module, const SpirvDisassembly *disassembly,
                   GPtrArray *kernels);

// Whether a record is one of a function's instructions, as `code` lists and `instructions` counts.
bool spirv_is_instruction(const SpirvRecord *record);
