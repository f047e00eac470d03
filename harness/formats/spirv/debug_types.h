// The types of a module's debug info.
#pragma once

#include "formats/spirv/module.h"
#include "model/program.h"

typedef struct SpirvTypes SpirvTypes;

// Adds them all to the program.
SpirvTypes *spirv_types_new(const SpirvModule *module, Program *program);
void spirv_types_free(SpirvTypes *types);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpirvTypes, spirv_types_free)

// The type that a record names at that word, or NULL.
const Type *spirv_type_at(const SpirvTypes *types, const SpirvRecord *record, uint32_t word);

// Steps from `*type` into its member or element, and adds that one's place to `*offset_bits`, as if
// nothing were padded. Returns its bits, or 0 if there is no such part.
uint32_t spirv_type_enter(SpirvTypes *types, const Type **type, uint32_t index,
                          uint32_t *offset_bits);
