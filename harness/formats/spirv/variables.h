// Where each variable of a module's debug info can be read, and each instruction's scope.
#pragma once

#include "formats/spirv/code.h"
#include "formats/spirv/debug.h"

// The program has its functions already, and `debug` has taken every record.
void spirv_read_variables(const SpirvModule *module, const SpirvDisassembly *disassembly,
                          const SpirvCode *code, const SpirvDebugReader *debug, Program *program);
