// What a module says of its debug info as a whole.
#pragma once

#include "formats/spirv/module.h"
#include "model/program.h"

// Takes each record in order, and fills in the program's `description`, `debug_data` and `debug`.
void spirv_note_debug_facts(Program *program, const SpirvModule *module, const SpirvRecord *record);
