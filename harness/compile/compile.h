// Compiling one case, in this process. It takes two steps, so that the device can refuse a kernel
// before a back end fails on it in its own words. No result depends on what was compiled before.
#pragma once

#include "base/finding.h"
#include "bridge/sink.h"
#include "compile/observer.h"
#include "suite/config.h"
#include "suite/settings.h"

typedef struct Compilation {
    const Settings *settings;
    const Observer *observer; // may be NULL

    GString *logs[STAGE_TOTAL]; // each tool's messages, with no source excerpt or caret line
    GPtrArray *commands;        // shell lines that repeat the compile with the stock tools
    GPtrArray *dependencies;    // the absolute paths of the files included, without system headers
    // Why a step failed, as an error of CHECK_COMPILE (at the first message's file and line, with
    // the log), CHECK_INVALID, CHECK_CRASH, CHECK_TIMEOUT or CHECK_MACHINE; and any warnings.
    GPtrArray *findings;

    LLVMModuleRef module; // after compile_front, the IR that an LLVM back end gets; else NULL
    Artifact artifact;    // the output; the compilation owns its bytes
    struct LlvmJob *llvm; // what owns `module`, or NULL
} Compilation;

Compilation *compilation_new(const Settings *settings, const Observer *observer);
void compilation_free(Compilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilation, compilation_free)

// Runs the front end and the optimiser. Leaves `module`, or where no back end follows, `artifact`.
bool compile_front(Compilation *compilation);
// Turns `module`, if there is one, into `artifact`. It may change the module.
bool compile_back(Compilation *compilation);

// All the logs, in order.
char *compilation_log(const Compilation *compilation);

// Adds a CHECK_COMPILE error, and returns false. It stands at the first error in the logs that
// reads "file:line[:column]: error: …" or "ERROR: file:line: …", else at the fixture; a relative
// file is under the suite's root. Its first line is `summary`, or if that is NULL the first error's
// words. The whole log follows.
bool compilation_fail(Compilation *compilation, const char *summary);

// Whether this compile changes the process for good, as `-mllvm` does. Ask after the compile: it is
// also true once LLVM has given up with a fatal error, which leaves its memory behind.
bool compile_taints_process(const Settings *settings);

// For the compilers' own files.
// How a tool is given a file or folder: from the suite's root, so that no output has the root.
char *compile_path(const Settings *settings, const char *path);
// The refusal of an include past MAX_INCLUDE_DEPTH.
char *compile_too_deep(const char *name);
Sink sink_into(GString *string);

// The front halves behind compile_front.
bool glslang_front(Compilation *compilation);
bool spirv_assembly_front(Compilation *compilation);
bool opencl_front(Compilation *compilation);
bool llvm_ir_front(Compilation *compilation);
bool external_front(Compilation *compilation);

// The back half behind compile_back, and the end of what the LLVM front halves began.
bool llvm_back(Compilation *compilation);
void llvm_job_free(struct LlvmJob *job);
bool llvm_sets_options(const Settings *settings);
bool llvm_gave_up(void);

// Takes LLVM text or bitcode, from the file `name`, as far as compile_front takes an `.ll` fixture.
bool llvm_ir_adopt(Compilation *compilation, GBytes *ir, const char *name);

// The linked tools' versions, such as "22.1.8", "12.0.0" and "2023.1".
const char *llvm_version(void);
const char *glslang_version(void);
const char *spirv_tools_version(void);
// Their major versions, for a Config's `tool_majors`.
void compile_note_versions(uint32_t majors[TOOL_TOTAL]);

// What the compiler's `version` command prints, run in `root`: the first line with a number such as
// "12.4", else the first line. A failure is ERROR_MACHINE.
char *external_version(const ExternalCompiler *compiler, const char *root, GError **error);
