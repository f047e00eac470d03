#include "bridge/glslang.h"

#include <cstring>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>
#include <map>

using namespace glslang;

namespace {

struct Includer final : TShader::Includer {
    const GlslangInput &input;

    explicit Includer(const GlslangInput &given) : input(given) {
    }
    IncludeResult *includeLocal(const char *name, const char *includer, size_t depth) override {
        const GlslangFile file = input.include(input.data, name, includer, depth);
        return new IncludeResult(file.name ? file.name : "", file.text, strlen(file.text), nullptr);
    }
    IncludeResult *includeSystem(const char *name, const char *, size_t depth) override {
        return includeLocal(name, nullptr, depth);
    }
    void releaseInclude(IncludeResult *result) override {
        delete result;
    }
};

EShMessages messages_for(uint32_t switches) {
    const auto when = [switches](uint32_t bit, int flags) { return switches & bit ? flags : 0; };
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): it is a set of flags
    return EShMessages(EShMsgSpvRules | EShMsgVulkanRules |
                       when(GLSLANG_HLSL, EShMsgReadHlsl | EShMsgHlslOffsets) |
                       when(GLSLANG_DEBUG, EShMsgDebugInfo) |
                       when(GLSLANG_16_BIT_TYPES, EShMsgHlslEnable16BitTypes) |
                       when(GLSLANG_KEEP_UNCALLED, EShMsgKeepUncalled) |
                       when(GLSLANG_RELAXED, EShMsgRelaxedErrors) |
                       when(GLSLANG_NO_WARNINGS, EShMsgSuppressWarnings));
}

EShLanguage stage_named(const char *extension) {
    static const std::map<std::string, EShLanguage> stages = {
        {"vert", EShLangVertex},      {"tesc", EShLangTessControl}, {"tese", EShLangTessEvaluation},
        {"geom", EShLangGeometry},    {"frag", EShLangFragment},    {"comp", EShLangCompute},
        {"rgen", EShLangRayGen},      {"rint", EShLangIntersect},   {"rahit", EShLangAnyHit},
        {"rchit", EShLangClosestHit}, {"rmiss", EShLangMiss},       {"rcall", EShLangCallable},
        {"task", EShLangTask},        {"mesh", EShLangMesh}};
    return stages.at(extension);
}

void write(Sink sink, const char *text) {
    sink.write(sink.data, text, strlen(text));
}

} // namespace

bool bridge_glslang_compile(const GlslangInput *input, Sink module, Sink log) {
    static const bool initialised = InitializeProcess();
    const EShMessages messages = messages_for(input->switches);
    const bool non_semantic = input->switches & GLSLANG_NON_SEMANTIC;
    const EShLanguage stage = stage_named(input->stage);
    TShader shader(stage);
    shader.setStringsWithLengthsAndNames(&input->file.text, nullptr, &input->file.name, 1);
    shader.setPreamble(input->preamble);
    shader.setEntryPoint(input->entry);
    shader.setSourceEntryPoint(input->entry);
    shader.setDebugInfo(non_semantic);
    shader.setAutoMapBindings(input->switches & GLSLANG_MAP_BINDINGS);
    shader.setAutoMapLocations(input->switches & GLSLANG_MAP_LOCATIONS);
    shader.setEnvInput(input->switches & GLSLANG_HLSL ? EShSourceHlsl : EShSourceGlsl, stage,
                       EShClientVulkan, 100);
    shader.setEnvClient(EShClientVulkan,
                        EShTargetClientVersion(EShTargetVulkan_1_0 | input->vulkan_minor << 12));
    shader.setEnvTarget(EShTargetSpv,
                        EShTargetLanguageVersion(EShTargetSpv_1_0 | input->spirv_minor << 8));
    Includer includer(*input);
    const bool parsed =
        initialised && shader.parse(GetDefaultResources(), 100, false, messages, includer);
    write(log, shader.getInfoLog());
    if (!parsed)
        return false;

    TProgram program;
    program.addShader(&shader);
    const bool linked = program.link(messages) && program.mapIO();
    write(log, program.getInfoLog());
    if (!linked)
        return false;

#if GLSLANG_VERSION_MAJOR < 14
    // Old releases give HLSL's buffers a decoration that SPIR-V 1.4 has dropped.
    if (input->spirv_minor >= 4)
        program.getIntermediate(stage)->setUseStorageBuffer();
#endif
    SpvOptions options;
    options.generateDebugInfo = input->switches & GLSLANG_DEBUG;
    options.emitNonSemanticShaderDebugInfo = non_semantic;
    options.emitNonSemanticShaderDebugSource = non_semantic;
    std::vector<unsigned> words;
    spv::SpvBuildLogger logger;
    GlslangToSpv(*program.getIntermediate(stage), words, &logger, &options);
    write(log, logger.getAllMessages().c_str());
    module.write(module.data, reinterpret_cast<const char *>(words.data()),
                 words.size() * sizeof(unsigned));
    return true;
}
