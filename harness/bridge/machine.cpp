#include "bridge/machine.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

void bridge_tune_machine(LLVMTargetMachineRef machine, const Tuning *tuning) {
    TargetOptions &options = reinterpret_cast<TargetMachine *>(machine)->Options;
    options.AllowFPOpFusion = tuning->fuse_anywhere ? FPOpFusion::Fast : FPOpFusion::Standard;
    options.FunctionSections = tuning->function_sections;
    options.DataSections = tuning->data_sections;
}

void bridge_set_dwarf_directory(LLVMTargetMachineRef machine, Switch choice) {
    const MCTargetOptions::DwarfDirectory choices[] = {MCTargetOptions::DefaultDwarfDirectory,
                                                       MCTargetOptions::DisableDwarfDirectory,
                                                       MCTargetOptions::EnableDwarfDirectory};
    reinterpret_cast<TargetMachine *>(machine)->Options.MCOptions.MCUseDwarfDirectory =
        choices[choice];
}

void bridge_register_llc_flags(void) {
    static const codegen::RegisterCodeGenFlags flags;
}

LLVMTargetMachineRef bridge_llc_machine(LLVMTargetRef target, const char *triple, const char *cpu,
                                        const char *features, unsigned level, bool needs_pic) {
    const Triple parsed(triple);
    const TargetOptions options = codegen::InitTargetOptionsFromCodeGenFlags(parsed);
    std::optional<Reloc::Model> relocations = codegen::getExplicitRelocModel();
    if (!relocations && needs_pic)
        relocations = Reloc::PIC_;
#if LLVM_VERSION_MAJOR >= 22
    const Triple &name = parsed;
#else
    const StringRef name = triple;
#endif
    return reinterpret_cast<LLVMTargetMachineRef>(
        reinterpret_cast<const Target *>(target)->createTargetMachine(
            name, cpu, features, options, relocations, codegen::getExplicitCodeModel(),
            static_cast<CodeGenOptLevel>(level)));
}

void bridge_apply_llc_flags(LLVMModuleRef module, const char *cpu, const char *features) {
    codegen::setFunctionAttributes(cpu, features, *unwrap(module));
}
