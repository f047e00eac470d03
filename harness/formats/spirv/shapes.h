// Which words of an instruction are ids, where the linked SPIRV-Tools cannot parse it.
#pragma once

#include "formats/spirv/module.h"

// A letter for each word after the opcode: 'i' for an id and 'l' for a literal. A number in a
// literal may by chance be an id, and would then change with debug info and with distant edits.
// For an opcode that is too new to be listed it is a guess.
char *spirv_word_kinds(const SpirvModule *module, const SpirvRecord *record);
