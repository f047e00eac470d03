// What each instruction does.
#pragma once

#include "formats/spirv/module.h"

// The OpClass bits of a record whose disassembly is `line`.
uint32_t spirv_ops(const SpirvModule *module, const SpirvRecord *record, const char *line);
