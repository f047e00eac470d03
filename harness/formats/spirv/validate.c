#include "formats/spirv/validate.h"

#include "formats/format.h"

bool spirv_message_means_newer(const char *message) {
    // Extensions take their numbers from this range, so one outside it is plain corruption.
    enum { FIRST_NUMBER = 4096, LAST_NUMBER = 16383, LAST_LANGUAGE = 63 };
    if (!g_str_has_prefix(message, "Invalid "))
        return false;
    if (strstr(message, "extended instruction import") || strstr(message, "invalid mask component"))
        return true;
    const char *colon = strstr(message, "operand: ");
    colon = colon ? colon : strstr(message, "opcode: ");
    if (!colon)
        return false;
    const uint64_t number = g_ascii_strtoull(strchr(colon, ' '), NULL, 10);
    return strstr(message, "source language") ? number <= LAST_LANGUAGE
                                              : number >= FIRST_NUMBER && number <= LAST_NUMBER;
}

static bool universal_environment(uint32_t version, spv_target_env *environment) {
    const uint32_t minor = version >> 8 & 0xFF;
    g_autofree char *name = g_strdup_printf("spv1.%u", minor);
    // The tools match by prefix, and would take 1.10 for 1.1.
    return minor < 10 && spvParseTargetEnv(name, environment);
}

bool spirv_version_known(uint32_t version) {
    spv_target_env environment = SPV_ENV_UNIVERSAL_1_0;
    return universal_environment(version, &environment);
}

static bool declares_kernel(const uint32_t *words, size_t count) {
    const uint32_t capability = 2U << SpvWordCountShift | SpvOpCapability;
    for (size_t at = SPIRV_HEADER_WORDS; at + 1 < count && words[at] == capability; at += 2)
        if (words[at + 1] == SpvCapabilityKernel)
            return true;
    return false;
}

// NULL if it is valid. Names in the message cost a pass over the module, so they are optional.
static char *run_validator(spv_const_binary binary, spv_target_env environment, SpirvRules rules,
                           bool with_names) {
    spv_context context = spvContextCreate(environment);
    spv_validator_options options = spvValidatorOptionsCreate();
    // These are optional features of Vulkan, which the offline device has.
    spvValidatorOptionsSetScalarBlockLayout(options, true);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options, true);
    spvValidatorOptionsSetAllowLocalSizeId(options, true);
    spvValidatorOptionsSetBeforeHlslLegalization(options, rules == SPIRV_RULES_HLSL);
    spvValidatorOptionsSetFriendlyNames(options, with_names);
    spv_diagnostic diagnostic = NULL;
    char *message = NULL;
    if (spvValidateWithOptions(context, options, binary, &diagnostic) != SPV_SUCCESS)
        message = g_strchomp(g_strdup(diagnostic ? diagnostic->error : "the validator failed"));
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return message;
}

static SpirvVerdict too_new(char **why, const char *cause) {
    *why = g_strdup_printf("the module is newer than SPIRV-Tools %s: %s",
                           spvSoftwareVersionString(), cause);
    return SPIRV_TOO_NEW;
}

SpirvVerdict spirv_judge(GBytes *module, const char *environment, SpirvRules rules, char **why) {
    const size_t size = g_bytes_get_size(module);
    if (size < SPIRV_HEADER_WORDS * sizeof(uint32_t) || size % sizeof(uint32_t) != 0) {
        *why = g_strdup("the module is cut");
        return SPIRV_INVALID;
    }
    // A copy is aligned.
    g_autofree uint32_t *words = g_memdup2(g_bytes_get_data(module, NULL), size);
    spv_const_binary_t binary = {words, size / sizeof(uint32_t)};
    spv_target_env chosen = SPV_ENV_UNIVERSAL_1_0;
    if (words[0] == SpvMagicNumber && !universal_environment(words[1], &chosen))
        return too_new(why, "its version of SPIR-V is unknown");
    if (environment && g_str_has_prefix(environment, "vulkan") &&
        declares_kernel(words, binary.wordCount))
        environment = NULL;
    if (environment && !spvParseTargetEnv(environment, &chosen))
        return too_new(why, "its environment is unknown");

    g_autofree char *message = run_validator(&binary, chosen, rules, false);
    if (!message)
        return SPIRV_VALID;
    if (spirv_message_means_newer(message))
        return too_new(why, message);
    *why = run_validator(&binary, chosen, rules, true);
    return SPIRV_INVALID;
}

bool spirv_validate(const Artifact *artifact, GError **error) {
    g_autofree char *why = NULL;
    return spirv_judge(artifact->bytes, artifact->environment, SPIRV_RULES_FINAL, &why) ==
               SPIRV_VALID ||
           error_set(error, ERROR_INPUT, "%s", why);
}
