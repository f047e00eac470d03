#include "formats/spirv/assembler.h"

#include "base/text.h"
#include "bridge/libspirv.h"
#include "source/module_header.h"

GBytes *spirv_assemble(const char *text, const char *environment, GError **error) {
    spv_target_env known = SPV_ENV_UNIVERSAL_1_6;
    if (environment && !spvParseTargetEnv(environment, &known))
        known = SPV_ENV_UNIVERSAL_1_6;
    spv_context context = spvContextCreate(known);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    GBytes *module = NULL;
    if (spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) == SPV_SUCCESS) {
        const int minor = spirv_assembly_version(text);
        if (minor >= 0)
            binary->code[1] = 0x10000U | (uint32_t)minor << 8;
        module = g_bytes_new(binary->code, binary->wordCount * sizeof *binary->code);
    } else if (diagnostic) {
        error_set(error, ERROR_INPUT, "%zu:%zu: error: %s", diagnostic->position.line + 1,
                  diagnostic->position.column + 1, diagnostic->error);
    } else {
        error_set(error, ERROR_INPUT, "1:1: error: the assembler failed");
    }
    spvDiagnosticDestroy(diagnostic);
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return module;
}

GBytes *spirv_binary_of(GBytes *bytes, const char *environment, GError **error) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    // A binary has a zero byte in its second word.
    if (size == 0 || memchr(data, '\0', size) || !g_strstr_len(data, (gssize)size, "OpCapability"))
        return g_bytes_ref(bytes);
    g_autofree char *text = text_decode(data, size, "the assembly", error);
    GBytes *module = text ? spirv_assemble(text, environment, error) : NULL;
    if (!module)
        g_prefix_error(error, "SPIR-V assembly, at ");
    return module;
}
