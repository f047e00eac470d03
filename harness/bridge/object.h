// What the ELF reader takes from LLVM's readers of objects and of MessagePack.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "bridge/sink.h"

#ifdef __cplusplus
extern "C" {
#endif

// The processor that an AMDGPU object is for, such as "gfx1201", or NULL.
const char *bridge_object_processor(const void *object, size_t size);

// LLVM's names, such as "R_X86_64_PC32" and "SHT_PROGBITS". Either is "Unknown" if it has none.
const char *bridge_relocation_name(uint32_t machine, uint32_t type);
const char *bridge_section_type_name(uint32_t machine, uint32_t type);

// Decodes a section of compact relocations. Returns false if it is malformed.
bool bridge_read_crel(const uint8_t *bytes, size_t size,
                      void (*visit)(void *data, uint64_t offset, uint64_t info, int64_t addend),
                      void *data);

// Writes one MessagePack value as JSON. Returns false if it is malformed, or more follows it.
bool bridge_unpack(const uint8_t *bytes, size_t size, Sink json);

#ifdef __cplusplus
}
#endif
