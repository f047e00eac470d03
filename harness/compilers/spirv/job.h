// One SPIR-V module on its way from glslang or the assembler to the artifact. Private to this
// folder.
#pragma once

#include "bridge/libspirv.h"

#include "compilers/spirv/spirv.h"

typedef enum SpirvInput {
    TAKES_GLSL = 1 << 0,
    TAKES_HLSL = 1 << 1,
    TAKES_ASSEMBLY = 1 << 2,
} SpirvInput;

// The optimiser's switches, above glslang's.
enum { JOB_PRESERVE_BINDINGS = 1 << 16, JOB_FOR_SIZE = 1 << 17 };

typedef struct SpirvJob {
    Compilation *compilation;
    const Settings *settings;
    spv_target_env environment;
    uint32_t input;    // one SpirvInput
    uint32_t switches; // GlslangSwitch and JOB_ bits
    bool is_specialised;
    GBytes *module;
    gint64 step_start; // microseconds
    GString *command;  // the shell line so far that repeats the compile
} SpirvJob;

// Reads the case's `flags`. False, with a finding, for one that is unknown or would do nothing.
bool spirv_job_init(SpirvJob *job, Compilation *compilation, SpirvInput input);
void spirv_job_clear(SpirvJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpirvJob, spirv_job_clear)
// The case's `flags` that only glslang takes.
void spirv_job_append_front_flags(const SpirvJob *job);

// Tells the observer that a step has run. `module` is what it left, or NULL if it changes nothing.
void spirv_job_step(SpirvJob *job, Stage stage, const char *name, GBytes *module);

// Takes the front end's module through the validator and the optimiser to the artifact.
bool spirv_job_finish(SpirvJob *job, const char *front_end);

// The module with no more debug info than the level has. One that cannot be read stays as it is.
GBytes *spirv_lower_debug_level(GBytes *module, DebugLevel level);

// ascii.c: text on its way to glslang, and back.
char *ascii_escape(const char *text);
char *ascii_restore(const char *text);
GBytes *ascii_restore_module(GBytes *module);
