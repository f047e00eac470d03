// LLVM's optimiser and back ends, with a call after each pass.
#pragma once

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

#include "bridge/sink.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum Switch {
    SWITCH_UNSET,
    SWITCH_OFF,
    SWITCH_ON,
} Switch;

typedef struct Tuning {
    unsigned level;
    unsigned size_level; // 1 for -Os, 2 for -Oz
    bool unroll_loops;
    bool vectorise_loops;
    bool vectorise_lines;
    bool merge_functions;
    bool fuse_anywhere; // -ffp-contract=fast
    bool function_sections;
    bool data_sections;
    Switch dwarf_directory; // whether `.file` gives the folder apart
} Tuning;

struct MachineCode; // an llvm::MachineFunction

typedef struct BridgePass {
    const char *name;
    LLVMValueRef function; // NULL if the pass had more than one
    bool unchanged;
    const struct MachineCode *machine; // NULL before instruction selection
} BridgePass;

typedef struct PassWatcher {
    void (*after)(void *data, const BridgePass *pass); // may be NULL
    void *data;
} PassWatcher;

// These return false, with the reason in `log`, if LLVM does not accept what they are given.
bool bridge_parse_options(int count, const char *const *arguments, Sink log);
// Each later bridge_optimise has the plugin's passes.
bool bridge_load_plugin(const char *path, Sink log);
// With no `pipeline`, the default one of the tuning.
bool bridge_optimise(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *pipeline,
                     const Tuning *tuning, PassWatcher watcher, Sink log);

// False if the back end cannot write that kind of file. Its errors go to the module's context.
bool bridge_emit(LLVMModuleRef module, LLVMTargetMachineRef reference, bool object,
                 PassWatcher watcher, Sink output);

typedef struct MachineInstruction {
    const char *text;
    const char *opcode;
    int block;                // its number
    LLVMMetadataRef location; // or NULL
    bool loads, stores, calls, branches, conditional, housekeeping;
} MachineInstruction;

// Visits all but debug instructions and the headers of bundles.
void bridge_each_machine_instruction(const struct MachineCode *code,
                                     void (*visit)(void *data, const MachineInstruction *),
                                     void *data);

// Visits each debug value, and each variable that lives in a stack slot. `location` is NULL for a
// debug value that gives none.
void bridge_each_machine_variable(const struct MachineCode *code,
                                  void (*visit)(void *data, const char *name, unsigned line,
                                                const char *location),
                                  void *data);

#ifdef __cplusplus
}
#endif
