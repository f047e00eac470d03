#include "source/module_header.h"

static bool code_has(const Source *source, const char *text) {
    for (uint32_t line = 1; line <= source_line_count(source); line++)
        if (strstr(source_line_code(source, line), text))
            return true;
    return false;
}

// The first quoted text after `key`, or NULL.
static char *quoted_after(const Source *source, const char *key) {
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        const char *at = strstr(source_line_code(source, line), key);
        const char *quote = at ? strchr(at + strlen(key), '"') : NULL;
        if (quote)
            return g_strndup(quote + 1, strcspn(quote + 1, "\""));
    }
    return NULL;
}

static DebugLevel debug_level(const Source *source, const char *full, const char *lines) {
    return code_has(source, full) ? DEBUG_FULL : code_has(source, lines) ? DEBUG_LINES : DEBUG_NONE;
}

ModuleHeader spirv_assembly_header(const Source *source) {
    return (ModuleHeader){.debug = debug_level(source, "NonSemantic.Shader.DebugInfo", "OpLine ")};
}

ModuleHeader llvm_ir_header(const Source *source) {
    return (ModuleHeader){debug_level(source, "FullDebug", "!DICompileUnit"),
                          quoted_after(source, "target triple"),
                          quoted_after(source, "\"target-cpu\"")};
}
