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

int spirv_assembly_version(const char *text) {
    g_autoptr(GRegex) regex =
        g_regex_new("\\A(?:\\s*+;.*+)*?\\s*+;[ \\t]*version[ \\t]*:[ \\t]*1\\.(\\d{1,2})\\b",
                    G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *minor =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return minor ? (int)g_ascii_strtoll(minor, NULL, 10) : -1;
}

ModuleHeader spirv_assembly_header(const Source *source) {
    const int minor = spirv_assembly_version(source_text(source));
    return (ModuleHeader){debug_level(source, "NonSemantic.Shader.DebugInfo", "OpLine "),
                          minor >= 0 ? g_strdup("spirv") : NULL,
                          minor >= 0 ? g_strdup_printf("1.%d", minor) : NULL};
}

ModuleHeader llvm_ir_header(const Source *source) {
    return (ModuleHeader){debug_level(source, "FullDebug", "!DICompileUnit"),
                          quoted_after(source, "target triple"),
                          quoted_after(source, "\"target-cpu\"")};
}
