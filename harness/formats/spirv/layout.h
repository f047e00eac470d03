// The values of a module's integer constants, and the sizes of its types.
#pragma once

#include "formats/spirv/module.h"
#include "offline_device/types.h"

typedef struct SpirvFacts {
    // Of a constant. A specialisation constant has its default.
    bool has_value;
    uint64_t value;

    // Of a type, by the rules of std430, with 4 bytes for a bool and 8 for a pointer. Offsets and
    // strides that the module states come first.
    int64_t bytes; // UNKNOWN for a type with no size; at most UNLIMITED
    int64_t alignment;
    int64_t locations; // that it takes as an input or an output
    uint32_t elements; // bit (1 << Element) for each scalar type in it
} SpirvFacts;

// By record index. To g_free.
SpirvFacts *spirv_facts_new(const SpirvModule *module);

// The end of a thing of that type, put at the first offset from `offset` that is aligned for it.
int64_t spirv_place_after(int64_t offset, const SpirvFacts *type);

// The bytes of a struct's member, with the stride that the struct states for a matrix.
int64_t spirv_member_bytes(const SpirvModule *module, const SpirvFacts *facts,
                           const SpirvRecord *type, uint32_t member);
