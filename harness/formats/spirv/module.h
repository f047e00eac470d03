// A SPIR-V module as a list of records, one an instruction. It is read from the words alone, so it
// holds for a module that the linked SPIRV-Tools cannot parse. No accessor reads out of bounds.
#pragma once

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spirv/unified1/spirv.h>
#include <stdint.h>

#include "base/error.h"

enum {
    SPIRV_HEADER_WORDS = 5,
    SPIRV_EXT_OPERANDS = 5, // the word of an OpExtInst at which its own operands start
    SPIRV_NO_MEMBER = 0xFFFF,
    SPIRV_MEMBER_NAME = 0xFFFFFF, // OpMemberName, looked up as if it were a decoration
};

#define SPIRV_SHADER_DEBUG_SET "NonSemantic.Shader.DebugInfo." // before its version
#define SPIRV_FORWARD_REFS_EXTENSION "SPV_KHR_relaxed_extended_instruction"
#define SPIRV_DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

typedef enum SpirvRole {
    SPIRV_CODE,
    SPIRV_NOTE,         // OpName, OpString, OpLine, OpSource and their like; a debug set's import
    SPIRV_DEBUG_SHADER, // of NonSemantic.Shader.DebugInfo, whose numbers are constants' ids
    SPIRV_DEBUG_OPENCL, // of OpenCL.DebugInfo.100, whose numbers are literals
} SpirvRole;

typedef struct SpirvRecord {
    const uint32_t *words;
    uint32_t count; // of words
    uint32_t opcode;
    uint32_t type;   // an id, or 0
    uint32_t result; // an id, or 0
    uint32_t index;  // in the module's records
    SpirvRole role;
    const struct SpirvRecord *function; // the OpFunction that it is in or is; else NULL
    const char *name;                   // from OpName, or NULL
    uint64_t decoration_key;
} SpirvRecord;

typedef struct SpirvModule {
    uint32_t *words; // in this machine's byte order
    size_t word_count;
    SpirvRecord *records;
    uint32_t count;
    uint32_t bound;
    uint32_t *definitions; // by id, one more than the index of its record
    GHashTable *decorations;
    bool is_kernel; // it has OpenCL's Kernel capability
    bool has_debug_instructions;
} SpirvModule;

// A module that is cut, or is not a list of instructions, is ERROR_INPUT.
SpirvModule *spirv_module_parse(GBytes *bytes, GError **error);
void spirv_module_free(SpirvModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpirvModule, spirv_module_free)

// Its words, which it still owns.
GBytes *spirv_module_bytes(const SpirvModule *module);

// The 5 of SPIR-V 1.5.
static inline uint32_t spirv_minor_version(const SpirvModule *module) {
    return module->words[1] >> 8 & 0xFF;
}

// 0 past the record's end.
static inline uint32_t spirv_word(const SpirvRecord *record, uint32_t index) {
    return index < record->count ? record->words[index] : 0;
}

// The literal string that starts at that word; "" if it does not end within the record.
const char *spirv_string(const SpirvRecord *record, uint32_t index);

// The record that defines an id. An id that none defines gives an empty OpNop, whose index is the
// module's count: tables by index have one entry more for it.
const SpirvRecord *spirv_definition(const SpirvModule *module, uint32_t id);

// The definition of the id at that word.
const SpirvRecord *spirv_operand(const SpirvModule *module, const SpirvRecord *record,
                                 uint32_t index);

// For a table whose keys are two numbers in a uint64_t.
guint spirv_hash_key(const void *key);

// The record that decorates an id, or one member of it; else NULL.
const SpirvRecord *spirv_decoration(const SpirvModule *module, uint32_t id, uint32_t member,
                                    uint32_t decoration);

// Whether an OpFunction has blocks, and is no mere declaration.
bool spirv_has_body(const SpirvRecord *function);

// Whether it is a block's last instruction, or a function's end.
bool spirv_ends_block(const SpirvRecord *record);

// The number of a debug instruction, such as SPIRV_DEBUG(Line); for any other record, -1.
int spirv_debug_opcode(const SpirvRecord *record);

// A number that a debug instruction has at that word; 0 if it is not a constant.
uint32_t spirv_debug_number(const SpirvModule *module, const SpirvRecord *record, uint32_t index);

// The OpString that a debug instruction names at that word, or "".
const char *spirv_debug_string(const SpirvModule *module, const SpirvRecord *record,
                               uint32_t index);

// A function's name as the source has it, from one such as "triple(u1;", "@main" or "_Z6triplei".
char *spirv_source_name(const char *name);

// Whether the name is that of a kernel's body, round which the compiler put an entry point.
bool spirv_is_wrapped(const char *name);

// The name that the module has for an OpFunction, or "".
const char *spirv_function_name(const SpirvModule *module, const SpirvRecord *function);
