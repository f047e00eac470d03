#include "check/outputs.h"

#include "base/files.h"
#include "base/text.h"
#include "check/golden.h"
#include "check/lines_text.h"
#include "check/log_text.h"

static char *code_output(const Build *build) {
    return build->program ? program_code(build->program) : NULL;
}

static char *lines_output(const Build *build) {
    return build->program ? lines_text(build->program, build->locator, build->findings) : NULL;
}

static char *interface_output(const Build *build) {
    return build->interface ? interface_text(build->interface) : NULL;
}

static char *ir_output(const Build *build) {
    return g_strdup(build->ir);
}

static char *log_output(const Build *build) {
    g_autofree char *compiler = compilation_log(build->compilation);
    g_autoptr(GString) log = g_string_new(compiler);
    for (guint i = 0; i < build->findings->len; i++) {
        const Finding *finding = build->findings->pdata[i];
        if (finding->check == CHECK_DEVICE)
            g_string_append_printf(log, "device: %s: %s\n", severity_name(finding->severity),
                                   finding->message);
    }
    return log_with_named_lines(log->str, build->locator);
}

static char *passes_output(const Build *build) {
    return trace_changes(build->trace);
}

static char *(*const makers[OUTPUT_TOTAL])(const Build *) = {
    [OUTPUT_CODE] = code_output,
    [OUTPUT_LINES] = lines_output,
    [OUTPUT_INTERFACE] = interface_output,
    [OUTPUT_IR] = ir_output,
    [OUTPUT_LOG] = log_output,
    [OUTPUT_PASSES] = passes_output,
};

char *text_without_directives(const char *text, const Source *source) {
    const char *marker = directive_marker(source);
    char *rest = g_strdup(text);
    for (uint32_t line = 1; line <= source_line_count(source) && strstr(rest, marker); line++) {
        g_autofree char *directive = g_strstrip(g_strdup(source_line_text(source, line)));
        if (g_str_has_prefix(directive, marker)) {
            g_autofree char *before = rest;
            rest = text_replace(before, directive, "");
        }
    }
    return rest;
}

static char *normalize(const char *raw, const Build *build, OutputKind kind) {
    const Config *config = build->test->fixture->config;
    g_autofree char *own = text_without_directives(raw, build->settings->source);
    g_autofree char *placeless = path_strip_folder(own, config->root);
    char *text = golden_clean(placeless);
    for (guint i = 0; i < config->normalizers->len; i++) {
        const Normalizer *normalizer = config->normalizers->pdata[i];
        if (!(normalizer->kinds & 1U << kind))
            continue;
        g_autoptr(GError) error = NULL;
        g_autofree char *replaced =
            g_regex_replace(normalizer->pattern, text, -1, 0, normalizer->replacement, 0, &error);
        if (error) {
            findings_add(build->findings, CHECK_DIRECTIVE, config->path, 0, "normalize: %s",
                         error->message);
            break;
        }
        g_free(text);
        text = golden_clean(replaced);
    }
    return text;
}

const char *build_output(Build *build, OutputKind kind) {
    if (!build->outputs[kind]) {
        g_autofree char *raw = makers[kind](build);
        build->outputs[kind] = raw ? normalize(raw, build, kind) : NULL;
    }
    return build->outputs[kind];
}

void build_append_outputs(Build *build, uint32_t kinds, bool headings, GString *out) {
    for (OutputKind kind = 0; kind < OUTPUT_TOTAL; kind++) {
        const char *text = kinds & 1U << kind ? build_output(build, kind) : NULL;
        if (text && headings)
            g_string_append_printf(out, "==> %s %s <==\n", build->test->id, output_names[kind]);
        if (text)
            g_string_append(out, text);
    }
}
