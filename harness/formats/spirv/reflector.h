// What the files behind reflect.h share.
#pragma once

#include "formats/spirv/layout.h"
#include "formats/spirv/reflect.h"

typedef struct Reflector {
    const SpirvModule *module;
    const SpirvDisassembly *disassembly;
    SpirvFacts *facts;
    GPtrArray *entries;   // the OpEntryPoints
    GPtrArray *modes;     // the execution modes
    GPtrArray *constants; // those that have a SpecId
    GPtrArray *variables; // those outside the functions
    GPtrArray *declared;  // the capabilities, extensions and instruction sets
    const SpirvRecord *workgroup_size;
    const Kernel **last_user; // by record index, the last kernel that was found to use it
} Reflector;

// The decoration's first number, 0 if it has none, or UNKNOWN if the record is not so decorated.
static inline int64_t decoration_of(const Reflector *reflector, const SpirvRecord *record,
                                    SpvDecoration decoration) {
    const SpirvRecord *found =
        spirv_decoration(reflector->module, record->result, SPIRV_NO_MEMBER, decoration);
    return found ? spirv_word(found, 3) : UNKNOWN;
}

static inline const SpirvRecord *pointee(const Reflector *reflector, const SpirvRecord *value) {
    return spirv_operand(reflector->module, spirv_definition(reflector->module, value->type), 3);
}

static inline bool is_used_by(const Reflector *reflector, const SpirvRecord *record,
                              const Kernel *kernel) {
    return reflector->last_user[record->index] == kernel;
}

// resources.c
void reflect_parameter(const Reflector *reflector, Kernel *kernel, const SpirvRecord *parameter);
// Its descriptors, push constants and specialisation constants.
void reflect_resources(const Reflector *reflector, Kernel *kernel);
void reflect_type(const Reflector *reflector, Argument *argument, const SpirvRecord *type);
const char *reflect_member_name(const Reflector *reflector, const SpirvRecord *type,
                                uint32_t member);

// varyings.c
void reflect_varyings(const Reflector *reflector, Kernel *kernel, const SpirvRecord *entry);

// needs.c: capabilities, extensions and Vulkan's features. The last comes after all the rest.
void reflect_instruction_needs(const Reflector *reflector, Kernel *kernel,
                               const SpirvRecord *record);
void reflect_needs(const Reflector *reflector, Kernel *kernel, const SpirvRecord *entry);
