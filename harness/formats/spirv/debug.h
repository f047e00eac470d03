// A module's debug info: OpLine, NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo.100.
#pragma once

#include "formats/spirv/module.h"
#include "model/program.h"

typedef struct SpirvDebugReader SpirvDebugReader;

SpirvDebugReader *spirv_debug_reader_new(const SpirvModule *module, Program *program);
void spirv_debug_reader_free(SpirvDebugReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpirvDebugReader, spirv_debug_reader_free)

// Takes each record of the module, in order, and adds its files and declarations to the program.
void spirv_debug_reader_take(SpirvDebugReader *reader, const SpirvRecord *record);

// The place of the record that comes next, which is in `function`; or NULL.
const Frame *spirv_debug_reader_frame(SpirvDebugReader *reader, const char *function);

// The file of a DebugSource, a function or a block that it has taken; or NULL.
const ProgramFile *spirv_debug_reader_file(const SpirvDebugReader *reader,
                                           const SpirvRecord *record);

// Whether the compiler made up the thing that has this name and these flags.
bool spirv_debug_is_artificial(const char *name, uint32_t flags);
