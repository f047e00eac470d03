#include "bridge/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

static const Function *function_of(StringRef pass, const Any &unit) {
    // Promoting a function's arguments also changes its callers.
    if (const auto *cycle = any_cast<const LazyCallGraph::SCC *>(&unit))
        return (*cycle)->size() == 1 && pass != "ArgumentPromotionPass"
                   ? &(*cycle)->begin()->getFunction()
                   : nullptr;
    if (const auto *loop = any_cast<const Loop *>(&unit))
        return (*loop)->getHeader()->getParent();
    const auto *function = any_cast<const Function *>(&unit);
    return function ? *function : nullptr;
}

static void watch(PassInstrumentationCallbacks &callbacks, PassWatcher watcher) {
    const auto report = [&callbacks, watcher](StringRef type, const Function *function,
                                              const PreservedAnalyses &preserved) {
        if (isSpecialPass(type, {"PassManager", "PassAdaptor", "RepeatedPass", "InlinerWrapperPass",
                                 "RequireAnalysisPass", "InvalidateAnalysisPass"}))
            return;
        const StringRef known = callbacks.getPassNameForClassName(type);
        const std::string name = (known.empty() ? type : known).str();
        const BridgePass pass = {name.c_str(), wrap(function), preserved.areAllPreserved(),
                                 nullptr};
        watcher.after(watcher.data, &pass);
    };
    callbacks.registerAfterPassCallback(
        [report](StringRef type, const Any &unit, const PreservedAnalyses &preserved) {
            report(type, function_of(type, unit), preserved);
        });
    callbacks.registerAfterPassInvalidatedCallback(
        [report](StringRef type, const PreservedAnalyses &) { report(type, nullptr, {}); });
}

bool bridge_optimise(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *pipeline,
                     const Tuning *tuning, PassWatcher watcher, Sink log) {
    PipelineTuningOptions options;
    options.LoopUnrolling = options.LoopInterleaving = tuning->unroll_loops;
    options.LoopVectorization = tuning->vectorise_loops;
    options.SLPVectorization = tuning->vectorise_lines;
    PassInstrumentationCallbacks callbacks;
    OptNoneInstrumentation skip_optnone(false);
    skip_optnone.registerCallbacks(callbacks);
    if (watcher.after)
        watch(callbacks, watcher);

    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager graphs;
    ModuleAnalysisManager modules;
    PassBuilder builder(reinterpret_cast<TargetMachine *>(machine), options, {}, &callbacks);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(graphs);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, graphs, modules);
    ModulePassManager passes;
    if (Error error = builder.parsePassPipeline(passes, pipeline)) {
        SinkStream(log) << "error: " << toString(std::move(error)) << "\n";
        return false;
    }
    passes.run(*unwrap(module), modules);
    return true;
}

bool bridge_parse_options(int count, const char *const *arguments, Sink log) {
    SinkStream stream(log);
    return cl::ParseCommandLineOptions(count, arguments, "", &stream);
}
