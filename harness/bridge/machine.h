// The options of a target machine that LLVM's C API does not reach.
#pragma once

#include "bridge/passes.h"

#ifdef __cplusplus
extern "C" {
#endif

// Sets what the tuning says of the back end. A machine may be tuned again for each module.
void bridge_tune_machine(LLVMTargetMachineRef machine, const Tuning *tuning);

// Makes llc's code-generation flags known to bridge_parse_options.
void bridge_register_llc_flags(void);

// The one of llc's own flags that a machine keeps.
void bridge_set_dwarf_directory(LLVMTargetMachineRef machine, Switch choice);

// A machine as llc makes it from those flags.
LLVMTargetMachineRef bridge_llc_machine(LLVMTargetRef target, const char *triple, const char *cpu,
                                        const char *features, unsigned level, bool needs_pic);

// Gives the module's functions the attributes that those flags stand for.
void bridge_apply_llc_flags(LLVMModuleRef module, const char *cpu, const char *features);

#ifdef __cplusplus
}
#endif
