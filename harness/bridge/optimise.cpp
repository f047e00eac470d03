#include "bridge/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/PrettyStackTrace.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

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

namespace {

// For a crash. LLVM's own entry lacks the function where a pass stands alone in its adaptor.
struct LastPass final : PrettyStackTraceEntry {
    StringRef pass;
    SmallString<64> function;

    void print(raw_ostream &out) const override {
        out << "The last pass to start was \"" << pass << "\", on "
            << (function.empty() ? "the module" : "function \"" + function + "\"") << "\n";
    }
};

} // namespace

static std::vector<PassPlugin> plugins;

bool bridge_load_plugin(const char *path, Sink log) {
    Expected<PassPlugin> plugin = PassPlugin::Load(path);
    if (!plugin) {
        SinkStream(log) << "error: " << toString(plugin.takeError()) << "\n";
        return false;
    }
    plugins.push_back(*plugin);
    return true;
}

// The text "default<O2>" would turn the vectorisers on, whatever the tuning says.
static ModulePassManager default_pipeline(PassBuilder &builder, const Tuning &tuning) {
    const OptimizationLevel levels[] = {OptimizationLevel::O0, OptimizationLevel::O1,
                                        OptimizationLevel::O2, OptimizationLevel::O3};
    const OptimizationLevel sizes[] = {levels[tuning.level], OptimizationLevel::Os,
                                       OptimizationLevel::Oz};
    return builder.buildPerModuleDefaultPipeline(sizes[tuning.size_level]);
}

bool bridge_optimise(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *pipeline,
                     const Tuning *tuning, PassWatcher watcher, Sink log) {
    PipelineTuningOptions options;
    options.LoopUnrolling = options.LoopInterleaving = tuning->unroll_loops;
    options.LoopVectorization = tuning->vectorise_loops;
    options.SLPVectorization = tuning->vectorise_lines;
    options.MergeFunctions = tuning->merge_functions;
    PassInstrumentationCallbacks callbacks;
    OptNoneInstrumentation skip_optnone(false);
    skip_optnone.registerCallbacks(callbacks);
    LastPass last;
    callbacks.registerBeforeNonSkippedPassCallback([&last](StringRef type, const Any &unit) {
        const Function *function = function_of(type, unit);
        last.pass = type;
        last.function = function ? function->getName() : "";
    });
    if (watcher.after)
        watch(callbacks, watcher);

    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager graphs;
    ModuleAnalysisManager modules;
    PassBuilder builder(reinterpret_cast<TargetMachine *>(machine), options, {}, &callbacks);
    for (const PassPlugin &plugin : plugins)
        plugin.registerPassBuilderCallbacks(builder);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(graphs);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, graphs, modules);
    ModulePassManager passes;
    if (!pipeline) {
        passes = default_pipeline(builder, *tuning);
    } else if (Error error = builder.parsePassPipeline(passes, pipeline)) {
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
