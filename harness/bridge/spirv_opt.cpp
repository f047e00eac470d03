#include "bridge/spirv_opt.h"

#include <spirv-tools/optimizer.hpp>

static bool prepare(spvtools::Optimizer &passes, const SpirvOptimiser &optimiser) {
    passes.SetMessageConsumer([log = optimiser.log](spv_message_level_t level, const char *,
                                                    const spv_position_t &, const char *message) {
        SinkStream(log) << (level <= SPV_MSG_ERROR ? "error: " : "warning: ") << message << "\n";
    });
    std::vector<std::string> flags;
    for (const char *const *flag = optimiser.flags; *flag; flag++)
        flags.emplace_back(*flag);
    return passes.RegisterPassesFromFlags(flags);
}

bool bridge_spirv_pass_names(const SpirvOptimiser *optimiser, Sink names) {
    spvtools::Optimizer passes(optimiser->environment);
    if (!prepare(passes, *optimiser))
        return false;
    for (const char *name : passes.GetPassNames())
        SinkStream(names) << name << "\n";
    return true;
}

bool bridge_spirv_optimise(const SpirvOptimiser *optimiser, const uint32_t *words, size_t count,
                           Sink output) {
    spvtools::Optimizer passes(optimiser->environment);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_bindings(optimiser->preserve_bindings);
    std::vector<uint32_t> result;
    if (!prepare(passes, *optimiser) || !passes.Run(words, count, &result, options))
        return false;
    output.write(output.data, reinterpret_cast<const char *>(result.data()),
                 result.size() * sizeof(uint32_t));
    return true;
}

bool bridge_spirv_validate(spv_const_context context, spv_const_validator_options options,
                           spv_const_binary binary, Sink why) {
    spv_diagnostic diagnostic = nullptr;
    bool valid = false;
    try {
        valid = spvValidateWithOptions(context, options, binary, &diagnostic) == SPV_SUCCESS;
        if (diagnostic)
            SinkStream(why) << diagnostic->error;
    } catch (const std::exception &thrown) {
        SinkStream(why) << "the validator threw an exception on it: " << thrown.what();
    }
    spvDiagnosticDestroy(diagnostic);
    return valid;
}
