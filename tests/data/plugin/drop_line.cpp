// A pass plugin with a fault: it takes the line from each floating-point multiply. In a function
// named `crash`, a divide makes it abort.
#include <cstdlib>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

struct DropLinePass : PassInfoMixin<DropLinePass> {
    PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
        for (Instruction &instruction : instructions(function)) {
            if (instruction.getOpcode() == Instruction::FMul)
                instruction.setDebugLoc({});
            if (instruction.getOpcode() == Instruction::FDiv && function.getName() == "crash")
                std::abort();
        }
        return PreservedAnalyses::none();
    }
};

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "drop-line", "1", [](PassBuilder &builder) {
                builder.registerOptimizerLastEPCallback([](ModulePassManager &passes, auto...) {
                    passes.addPass(createModuleToFunctionPassAdaptor(DropLinePass()));
                });
            }};
}
