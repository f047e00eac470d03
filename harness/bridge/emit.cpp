#include "bridge/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/LoopPass.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/PassInfo.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

// It is of the same kind as the pass before it and preserves all, so the schedule stays the same.
template <typename Kind> struct Reporter : Kind {
    static inline char id = 0;
    std::string name;
    PassWatcher watcher;

    Reporter(StringRef after, PassWatcher to) : Kind(id), name(after), watcher(to) {
    }
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.setPreservesAll();
    }
    StringRef getPassName() const override {
        return "karat";
    }

    bool report(const Function &function) {
        auto *info = this->template getAnalysisIfAvailable<MachineModuleInfoWrapperPass>();
        const MachineFunction *code = info ? info->getMMI().getMachineFunction(function) : nullptr;
        const BridgePass pass = {name.c_str(), wrap(&function), false,
                                 code && !code->empty() ? (const MachineCode *)code : nullptr};
        watcher.after(watcher.data, &pass);
        return false;
    }
};

struct FunctionReporter final : Reporter<FunctionPass> {
    using Reporter::Reporter;
    bool runOnFunction(Function &function) override {
        return report(function);
    }
};

struct LoopReporter final : Reporter<LoopPass> {
    using Reporter::Reporter;
    bool runOnLoop(Loop *loop, LPPassManager &) override {
        return report(*loop->getHeader()->getParent());
    }
};

struct WatchedPasses final : legacy::PassManager {
    PassWatcher watcher = {};

    void add(Pass *pass) override {
        if (!watcher.after || pass->getAsImmutablePass())
            return PassManager::add(pass);
        const PassInfo *info = Pass::lookupPassInfo(pass->getPassID());
        const std::string name = (info ? info->getPassArgument() : pass->getPassName()).str();
        const bool on_loops = pass->getPassKind() == PT_Loop;
        PassManager::add(pass); // which may delete it
        if (on_loops)
            PassManager::add(new LoopReporter(name, watcher));
        else if (name != "Free MachineFunction")
            PassManager::add(new FunctionReporter(name, watcher));
    }
};

} // namespace

bool bridge_emit(LLVMModuleRef module, LLVMTargetMachineRef reference, bool object,
                 PassWatcher watcher, Sink output) {
    auto *machine = reinterpret_cast<TargetMachine *>(reference);
    SmallVector<char, 0> bytes;
    raw_svector_ostream stream(bytes);
    {
        WatchedPasses passes;
        passes.watcher = watcher;
        passes.add(new TargetLibraryInfoWrapperPass(machine->getTargetTriple()));
        const auto type = object ? CodeGenFileType::ObjectFile : CodeGenFileType::AssemblyFile;
        if (machine->addPassesToEmitFile(passes, stream, nullptr, type))
            return false;
        passes.run(*unwrap(module));
    }
    output.write(output.data, bytes.data(), bytes.size());
    return true;
}

void bridge_each_machine_instruction(const MachineCode *code,
                                     void (*visit)(void *, const MachineInstruction *),
                                     void *data) {
    const auto &function = *reinterpret_cast<const MachineFunction *>(code);
    const TargetInstrInfo *info = function.getSubtarget().getInstrInfo();
    ModuleSlotTracker slots(function.getFunction().getParent(), false);
    slots.incorporateFunction(function.getFunction());
    for (const MachineBasicBlock &block : function)
        for (const MachineInstr &at : block.instrs()) {
            if (at.isDebugInstr() || at.isBundle() || at.isCFIInstruction())
                continue;
            std::string text;
            raw_string_ostream stream(text);
            at.print(stream, slots, false, false, /*SkipDebugLoc=*/true, false, info);
            const std::string opcode = info->getName(at.getOpcode()).str();
            const auto alone = MachineInstr::IgnoreBundle;
            const MachineInstruction instruction = {text.c_str(),
                                                    opcode.c_str(),
                                                    block.getNumber(),
                                                    wrap(at.getDebugLoc().getAsMDNode()),
                                                    at.mayLoad(alone),
                                                    at.mayStore(alone),
                                                    at.isCall(alone),
                                                    at.isBranch(alone),
                                                    at.isConditionalBranch(alone),
                                                    at.isMetaInstruction() || at.isPHI()};
            visit(data, &instruction);
        }
}

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): a node's operands lie before it
void bridge_each_machine_variable(const MachineCode *code,
                                  void (*visit)(void *, const char *, unsigned, const char *),
                                  void *data) {
    const auto &function = *reinterpret_cast<const MachineFunction *>(code);
    const auto report = [&](const DILocalVariable *variable, const char *location) {
        visit(data, variable->getName().str().c_str(), variable->getLine(), location);
    };
    for (const MachineFunction::VariableDbgInfo &slot : function.getVariableDbgInfo())
        if (slot.Var &&
            !(slot.inStackSlot() && function.getFrameInfo().isDeadObjectIndex(slot.getStackSlot())))
            report(slot.Var, "from a stack slot");
    for (const MachineBasicBlock &block : function)
        for (const MachineInstr &at : block.instrs())
            if (at.isDebugValueLike())
                report(at.getDebugVariable(),
                       at.isUndefDebugValue() ? nullptr : "by a debug instruction");
}
// NOLINTEND(clang-analyzer-security.ArrayBound)
