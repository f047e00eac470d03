#include "formats/spirv/validator.h"

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "bridge/spirv_opt.h"

enum { TIMEOUT_SECONDS = 60, OUTPUT_LIMIT = 1 << 24 };

static const struct {
    SpirvAllowance bit;
    const char *flag;
    void (*set)(spv_validator_options options, bool value);
} allowances[] = {
    {SPIRV_UNIFORM_STANDARD_LAYOUT, "--uniform-buffer-standard-layout",
     spvValidatorOptionsSetUniformBufferStandardLayout},
    {SPIRV_WORKGROUP_SCALAR_LAYOUT, "--workgroup-scalar-block-layout",
     spvValidatorOptionsSetWorkgroupScalarBlockLayout},
    {SPIRV_SCALAR_LAYOUT, "--scalar-block-layout", spvValidatorOptionsSetScalarBlockLayout},
    {SPIRV_LOCAL_SIZE_ID, "--allow-localsizeid", spvValidatorOptionsSetAllowLocalSizeId},
    {SPIRV_BEFORE_LEGALISING, "--before-hlsl-legalization",
     spvValidatorOptionsSetBeforeHlslLegalization},
};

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

bool spirv_environment_known(const char *environment) {
    spv_target_env known = SPV_ENV_UNIVERSAL_1_0;
    return spvParseTargetEnv(environment, &known);
}

bool spirv_version_known(uint32_t header_word) {
    const uint32_t minor = header_word >> 8 & 0xFF;
    g_autofree char *name = g_strdup_printf("spv1.%u", minor);
    // The tools match by prefix, and would take 1.10 for 1.1.
    return minor < 10 && spirv_environment_known(name);
}

static void append_to_string(void *string, const char *text, size_t size) {
    g_string_append_len(string, text, (gssize)size);
}

// Names in the message cost a pass over the module, so they are optional.
static bool run_linked(const SpirvValidation *validation, GBytes *module, bool with_names,
                       GString *why) {
    spv_target_env environment = SPV_ENV_UNIVERSAL_1_0;
    spvParseTargetEnv(validation->environment, &environment);
    spv_context context = spvContextCreate(environment);
    spv_validator_options options = spvValidatorOptionsCreate();
    for (size_t i = 0; i < G_N_ELEMENTS(allowances); i++)
        allowances[i].set(options, validation->allowed & allowances[i].bit);
    spvValidatorOptionsSetFriendlyNames(options, with_names);
    spv_const_binary_t binary = {g_bytes_get_data(module, NULL),
                                 g_bytes_get_size(module) / sizeof(uint32_t)};
    const Sink sink = {.write = append_to_string, .data = g_string_truncate(why, 0)};
    const bool valid = bridge_spirv_validate(context, options, &binary, sink);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return valid;
}

// The tools have no list of them, but warn of one that they do not know.
bool spirv_extension_known(const SpirvRecord *extension) {
    const uint32_t two_words = 2U << SpvWordCountShift;
    const uint32_t start[] = {SpvMagicNumber,
                              0x10000,
                              0,
                              1,
                              0,
                              two_words | SpvOpCapability,
                              SpvCapabilityShader,
                              two_words | SpvOpCapability,
                              SpvCapabilityLinkage};
    const uint32_t end[] = {3U << SpvWordCountShift | SpvOpMemoryModel, SpvAddressingModelLogical,
                            SpvMemoryModelGLSL450};
    GByteArray *words =
        g_byte_array_append(g_byte_array_new(), (const guint8 *)start, sizeof start);
    g_byte_array_append(words, (const guint8 *)extension->words, extension->count * sizeof *start);
    g_byte_array_append(words, (const guint8 *)end, sizeof end);
    g_autoptr(GBytes) module = g_byte_array_free_to_bytes(words);
    g_autoptr(GString) message = g_string_new(NULL);
    run_linked(&(SpirvValidation){.environment = "spv1.6"}, module, false, message);
    return !strstr(message->str, "unrecognized extension");
}

static Process *run_program(const char *const *arguments, GError **error) {
    return process_run(&(Command){.arguments = arguments,
                                  .timeout_seconds = TIMEOUT_SECONDS,
                                  .output_limit = OUTPUT_LIMIT},
                       error);
}

static char *rejection(const SpirvValidator *validator, const Process *process) {
    const char *output = process->output->str;
    const char *words = strstr(output, "error: ");
    if (process->end == PROCESS_EXITED && words) {
        words += strlen("error: ");
        // It counts instructions, and calls them lines.
        if (g_str_has_prefix(words, "line ") && strstr(words, ": "))
            words = strstr(words, ": ") + strlen(": ");
        return g_strchomp(g_strdup(words));
    }
    g_autofree char *end = process_end_text(process->end, process->code);
    return g_strchomp(g_strdup_printf("%s %s\n%s", validator->name, end, output));
}

static char *run_installed(const SpirvValidation *validation, GBytes *module, GError **error) {
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *path = scratch ? g_build_filename(scratch->path, "module.spv", NULL) : NULL;
    if (!path || !file_write(path, g_bytes_get_data(module, NULL), g_bytes_get_size(module), error))
        return NULL;
    const char *arguments[G_N_ELEMENTS(allowances) + 5] = {
        validation->validator->program, "--target-env", validation->environment, path};
    for (size_t i = 0, count = 4; i < G_N_ELEMENTS(allowances); i++)
        if (validation->allowed & allowances[i].bit)
            arguments[count++] = allowances[i].flag;
    g_autoptr(Process) process = run_program(arguments, error);
    return !process || process_succeeded(process) ? NULL
                                                  : rejection(validation->validator, process);
}

char *spirv_validator_run(const SpirvValidation *validation, GBytes *module, GError **error) {
    if (validation->validator->program)
        return run_installed(validation, module, error);
    g_autoptr(GString) why = g_string_new(NULL);
    if (run_linked(validation, module, false, why))
        return NULL;
    if (!spirv_message_means_newer(why->str))
        run_linked(validation, module, true, why);
    return g_strchomp(g_strdup(why->len > 0 ? why->str : "the validator failed"));
}

const SpirvValidator *spirv_linked_validator(void) {
    static SpirvValidator linked = {.name = "the linked SPIRV-Tools"};
    if (!linked.latest_vulkan)
        linked.latest_vulkan = spirv_environment_known("vulkan1.4") ? "vulkan1.4" : "vulkan1.3";
    return &linked;
}

// "2023.1" from "SPIRV-Tools v2023.1 unknown hash".
static char *version_in(const char *text) {
    text += strcspn(text, "0123456789");
    return g_strndup(text, strspn(text, "0123456789."));
}

static void find_installed(SpirvValidator *installed) {
    g_autofree char *program = g_find_program_in_path("spirv-val");
    g_autoptr(Process) process =
        program ? run_program((const char *const[]){program, "--version", NULL}, NULL) : NULL;
    if (!process || !process_succeeded(process))
        return;
    g_autofree char *version = version_in(process->output->str);
    g_autofree char *linked = version_in(spvSoftwareVersionString());
    if (strverscmp(version, linked) > 0)
        *installed = (SpirvValidator){
            .program = g_steal_pointer(&program),
            .name = g_strconcat("spirv-val ", version, NULL),
            .latest_vulkan = strstr(process->output->str, "Vulkan 1.4") ? "vulkan1.4" : "vulkan1.3",
        };
}

const SpirvValidator *spirv_installed_validator(void) {
    static SpirvValidator installed;
    static bool looked;
    if (!looked)
        find_installed(&installed);
    looked = true;
    return installed.program ? &installed : NULL;
}
