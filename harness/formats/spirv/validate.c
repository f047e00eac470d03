#include "formats/spirv/validate.h"

#include "base/text.h"
#include "formats/spirv/set_aside.h"

// Vulkan's optional features, each with words of the message that its absence gives.
static const struct {
    SpirvAllowance bit;
    const char *name;
    const char *telling;
} features[] = {
    {SPIRV_UNIFORM_STANDARD_LAYOUT, "uniformBufferStandardLayout", "uniform buffer layout"},
    {SPIRV_WORKGROUP_SCALAR_LAYOUT, "workgroupMemoryExplicitLayoutScalarBlockLayout",
     "in Workgroup storage class"},
    {SPIRV_SCALAR_LAYOUT, "scalarBlockLayout", "layout rules"},
    {SPIRV_LOCAL_SIZE_ID, "maintenance4", "LocalSizeId"},
};

// Old validators hold debug info to rules that the specification does not have.
static const char *const mistaken_debug_rules[] = {
    "DebugTypePointer: expected operand Base Type",
    "DebugTypeQualifier: expected operand Base Type",
    "DebugTypeArray: Component Count",
    "is not a valid debug type",
};

static bool declares(const SpirvModule *module, SpvOp opcode, uint32_t word, uint32_t value) {
    for (uint32_t i = 0; i < module->count && !module->records[i].function; i++)
        if (module->records[i].opcode == opcode && spirv_word(&module->records[i], word) == value)
            return true;
    return false;
}

// A library, and a shader for OpenGL, never reach a Vulkan driver.
static bool is_for_vulkan(const SpirvModule *module) {
    for (uint32_t i = 0; i < module->count && !module->records[i].function; i++) {
        const SpirvRecord *record = &module->records[i];
        if (record->opcode == SpvOpModuleProcessed &&
            g_str_has_prefix(spirv_string(record, 1), "client opengl"))
            return false;
    }
    return !module->is_kernel && !declares(module, SpvOpCapability, 1, SpvCapabilityLinkage);
}

static char *environment_for(const SpirvModule *module, const char *asked,
                             const SpirvValidator *validator) {
    if (asked && !(module->is_kernel && g_str_has_prefix(asked, "vulkan")))
        return g_strdup(asked);
    return is_for_vulkan(module) ? g_strdup(validator->latest_vulkan)
                                 : g_strdup_printf("spv1.%u", spirv_minor_version(module));
}

// Allows one more feature each time that the validator misses it.
static char *run_with_features(SpirvValidation *validation, GBytes *module, GError **error) {
    for (;;) {
        char *why = spirv_validator_run(validation, module, error);
        size_t i = 0;
        while (why && i < G_N_ELEMENTS(features) &&
               (validation->allowed & features[i].bit || !strstr(why, features[i].telling)))
            i++;
        if (!why || i == G_N_ELEMENTS(features))
            return why;
        validation->allowed |= features[i].bit;
        g_free(why);
    }
}

// No extension has changed the rules of control flow, or of arithmetic on the core's types.
static bool holds_whatever_is_unknown(const char *why) {
    return g_regex_match_simple("does not dominate|\\b(Selection|Loop|Header block|Back-edge)\\b|"
                                "= Op([FIUS](Add|Sub|Mul|Div|Rem|Mod|Negate)|Phi|FunctionCall) ",
                                why, G_REGEX_RAW, 0) &&
           !strstr(why, "has not been defined") && !strstr(why, "requires ");
}

static bool is_mistaken_debug_rule(const char *why) {
    for (size_t i = 0; i < G_N_ELEMENTS(mistaken_debug_rules); i++)
        if (strstr(why, mistaken_debug_rules[i]))
            return true;
    return false;
}

// For a module that the linked validator has rejected whole.
static void judge_rest(const SpirvModule *module, SpirvValidation *validation, bool all_debug_info,
                       SpirvVerdict *verdict) {
    g_auto(SpirvRest) rest = spirv_set_aside(module, all_debug_info);
    if (!rest.module)
        return;
    g_free(verdict->invalid);
    verdict->invalid = run_with_features(validation, rest.module, NULL);
    if (verdict->invalid && !all_debug_info && is_mistaken_debug_rule(verdict->invalid)) {
        judge_rest(module, validation, true, verdict);
    } else if (rest.unknown && !(verdict->invalid && holds_whatever_is_unknown(verdict->invalid))) {
        g_clear_pointer(&verdict->invalid, g_free);
        verdict->unvalidated =
            g_strdup_printf("%s does not know %s", validation->validator->name, rest.unknown);
    }
}

static bool is_integer(const SpirvModule *module, const SpirvRecord *value) {
    return spirv_definition(module, value->type)->opcode == SpvOpTypeInt;
}

static bool fits_operand(const SpirvModule *module, const SpirvRecord *record, uint32_t word) {
    enum { LOCAL_FLAGS = SPIRV_EXT_OPERANDS + 6, GLOBAL_FLAGS = SPIRV_EXT_OPERANDS + 8 };
    const SpirvRecord *operand = spirv_operand(module, record, word);
    const bool is_first = word == SPIRV_EXT_OPERANDS;
    switch (spirv_debug_opcode(record)) {
    case SPIRV_DEBUG(Line):
        return is_first ? spirv_debug_opcode(operand) == SPIRV_DEBUG(Source)
                        : is_integer(module, operand);
    case SPIRV_DEBUG(FunctionDefinition):
        return is_first ? spirv_debug_opcode(operand) == SPIRV_DEBUG(Function)
                        : operand == record->function;
    case SPIRV_DEBUG(TypeFunction):
        return is_first || operand->opcode == SpvOpTypeVoid || spirv_debug_opcode(operand) >= 0;
    case SPIRV_DEBUG(GlobalVariable):
        return word == GLOBAL_FLAGS ? is_integer(module, operand) : operand->result != 0;
    case SPIRV_DEBUG(LocalVariable):
        return word == LOCAL_FLAGS ? is_integer(module, operand) : operand->result != 0;
    default:
        return operand->result != 0;
    }
}

// `blocks` is how many of its function's have started.
static char *debug_objection(const SpirvModule *module, const SpirvRecord *record,
                             uint32_t blocks) {
    if (spirv_debug_opcode(record) == SPIRV_DEBUG(FunctionDefinition) && blocks != 1)
        return g_strdup_printf("DebugFunctionDefinition %%%u is not in its function's first block",
                               record->result);
    for (uint32_t word = SPIRV_EXT_OPERANDS; word < record->count; word++)
        if (!fits_operand(module, record, word))
            return g_strdup_printf("the debug instruction %%%u uses %%%u, which is %s",
                                   record->result, record->words[word],
                                   spirv_operand(module, record, word)->result == 0
                                       ? "not defined"
                                       : "not the kind of thing that it takes there");
    return NULL;
}

// Rules of the specification that some validators miss, or crash on.
static char *own_objection(const SpirvModule *module) {
    enum { SOURCE_FILE_WORD = 3 };
    uint32_t blocks = 0;
    for (uint32_t i = 0; i < module->count; i++) {
        const SpirvRecord *record = &module->records[i];
        blocks = record->opcode == SpvOpFunctionEnd ? 0 : blocks + (record->opcode == SpvOpLabel);
        if (record->opcode == SpvOpDecorate && record->count == 4 &&
            record->words[2] == SpvDecorationArrayStride && record->words[3] == 0)
            return g_strdup_printf("%%%u has an ArrayStride of 0", record->words[1]);
        if (record->opcode == SpvOpSource && record->count > SOURCE_FILE_WORD &&
            spirv_operand(module, record, SOURCE_FILE_WORD)->opcode != SpvOpString)
            return g_strdup("the file of an OpSource is no OpString");
        char *why =
            record->role == SPIRV_DEBUG_SHADER ? debug_objection(module, record, blocks) : NULL;
        if (why)
            return why;
    }
    return NULL;
}

// False if that validator cannot tell.
static bool judge_with(const SpirvValidator *validator, const SpirvModule *module,
                       SpirvQuestion question, SpirvVerdict *verdict) {
    g_autofree char *environment = environment_for(module, question.environment, validator);
    if (!validator->program &&
        (!spirv_version_known(module->words[1]) || !spirv_environment_known(environment)))
        return false;
    SpirvValidation validation = {validator, environment,
                                  question.before_legalising ? SPIRV_BEFORE_LEGALISING : 0};
    if (declares(module, SpvOpExecutionModeId, 2, SpvExecutionModeLocalSizeId))
        validation.allowed |= SPIRV_LOCAL_SIZE_ID;
    g_autoptr(GBytes) bytes = spirv_module_bytes(module);
    g_autoptr(GError) error = NULL;
    g_autofree char *why = run_with_features(&validation, bytes, &error);
    if (validator->program && (error || (why && spirv_message_means_newer(why))))
        return false;
    verdict->invalid = g_steal_pointer(&why);
    if (validator->program)
        verdict->validator = validator->name;
    else if (verdict->invalid)
        judge_rest(module, &validation, false, verdict);
    verdict->needs = validation.allowed;
    return true;
}

SpirvVerdict spirv_judge(const SpirvModule *module, SpirvQuestion question) {
    SpirvVerdict verdict = {0};
    const SpirvValidator *linked = spirv_linked_validator();
    const SpirvValidator *installed =
        question.uses_installed_tools ? spirv_installed_validator() : NULL;
    if (!(installed && judge_with(installed, module, question, &verdict)) &&
        !judge_with(linked, module, question, &verdict))
        verdict.unvalidated =
            spirv_version_known(module->words[1])
                ? g_strdup_printf("%s does not know %s", linked->name, question.environment)
                : g_strdup_printf("%s does not know SPIR-V 1.%u", linked->name,
                                  spirv_minor_version(module));
    if (!verdict.invalid && (verdict.invalid = own_objection(module)))
        g_clear_pointer(&verdict.unvalidated, g_free);
    return verdict;
}

SpirvVerdict spirv_judge_bytes(GBytes *bytes, SpirvQuestion question) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SpirvModule) module = spirv_module_parse(bytes, &error);
    return module ? spirv_judge(module, question)
                  : (SpirvVerdict){.invalid = g_strdup(error->message)};
}

void spirv_verdict_clear(SpirvVerdict *verdict) {
    g_clear_pointer(&verdict->invalid, g_free);
    g_clear_pointer(&verdict->unvalidated, g_free);
}

void spirv_add_needed_features(const SpirvVerdict *verdict, GPtrArray *names) {
    // The scalar layout allows all that the other does.
    const uint32_t spare = verdict->needs & SPIRV_SCALAR_LAYOUT ? SPIRV_UNIFORM_STANDARD_LAYOUT : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (verdict->needs & ~spare & features[i].bit)
            strings_add_once(names, features[i].name);
}

bool spirv_validate(const Artifact *artifact, GError **error) {
    g_auto(SpirvVerdict) verdict =
        spirv_judge_bytes(artifact->bytes, (SpirvQuestion){.environment = artifact->environment});
    return !verdict.invalid || error_set(error, ERROR_INPUT, "%s", verdict.invalid);
}
