#include "golden/outputs.h"

#include "base/files.h"
#include "base/text.h"
#include "directive/reader.h"
#include "golden/debug_text.h"
#include "golden/golden.h"
#include "golden/lines_text.h"
#include "golden/log_text.h"

static char *code_output(const Build *build) {
    return build->program ? program_code(build->program) : NULL;
}

static char *lines_output(const Build *build) {
    return build->program ? lines_text(build->program, build->locator, build->findings) : NULL;
}

static char *interface_output(const Build *build) {
    g_autofree char *kernels = build->interface ? interface_text(build->interface) : NULL;
    const char *layout = build->program ? build->program->layout->str : "";
    return kernels ? g_strconcat(kernels, *layout ? "\n" : "", layout, NULL) : NULL;
}

static char *debug_output(const Build *build) {
    return build->program ? debug_text(build->program, build->locator, build->settings.root) : NULL;
}

static char *assembly_output(const Build *build) {
    const Artifact *artifact = &build->compiled->artifact;
    if (build->compiled->assembly || !artifact->bytes)
        return g_strdup(build->compiled->assembly);
    g_autoptr(GBytes) text =
        artifact->format->print ? artifact->format->print(artifact) : g_bytes_ref(artifact->bytes);
    return text ? text_decode(g_bytes_get_data(text, NULL), g_bytes_get_size(text), "", NULL)
                : NULL;
}

static char *ir_output(const Build *build) {
    return g_strdup(build->compiled->ir);
}

static char *log_output(const Build *build) {
    g_autofree char *compiler = compiled_log(build->compiled);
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
    return g_strdup(build->pass_changes);
}

static char *(*const makers[OUTPUT_TOTAL])(const Build *) = {
#define X(id, name, make) [OUTPUT_##id] = (make),
    OUTPUT_KINDS(X)
#undef X
};

// The length of the longest of the sorted directives that the text starts with, or 0.
static size_t directive_at(const char *text, const GPtrArray *directives) {
    size_t longest = 0;
    guint low = 0;
    // Those that start with the first `length` bytes of the text begin at `low`.
    for (size_t length = 1; text[length - 1]; length++) {
        for (guint high = directives->len; low < high;) {
            const guint middle = low + (high - low) / 2;
            if (strncmp(directives->pdata[middle], text, length) < 0)
                low = middle + 1;
            else
                high = middle;
        }
        if (low == directives->len || strncmp(directives->pdata[low], text, length) != 0)
            break;
        longest = ((const char *)directives->pdata[low])[length] ? longest : length;
    }
    return longest;
}

char *text_without_directives(const char *text, const Source *source) {
    g_autofree char *marker = g_strconcat(source_language(source)->comment, "@", NULL);
    if (!strstr(text, marker))
        return g_strdup(text);
    g_autoptr(GPtrArray) directives = strings_new();
    for (uint32_t line = 1; line <= source_line_count(source); line++)
        if (directive_on_line(source, line))
            g_ptr_array_add(directives, g_strstrip(g_strdup(source_line_text(source, line))));
    strings_sort(directives);
    GString *rest = g_string_new(NULL);
    for (const char *at; (at = strstr(text, marker));) {
        const size_t length = directive_at(at, directives);
        g_string_append_len(rest, text, at - text + (length == 0));
        text = at + MAX(length, 1);
    }
    return g_string_free(g_string_append(rest, text), FALSE);
}

static char *normalize(const char *raw, const Build *build, OutputKind kind) {
    const GPtrArray *normalizers = build->settings.normalizers;
    g_autofree char *own = text_without_directives(raw, build->settings.source);
    if (kind == OUTPUT_ASSEMBLY)
        return g_steal_pointer(&own);
    g_autofree char *placeless = path_strip_folder(own, build->settings.root);
    char *text = golden_clean(placeless);
    for (guint i = 0; normalizers && i < normalizers->len; i++) {
        const Normalizer *normalizer = normalizers->pdata[i];
        if (!(normalizer->kinds & output_bit(kind)))
            continue;
        g_autoptr(GError) error = NULL;
        g_autofree char *replaced =
            g_regex_replace(normalizer->pattern, text, -1, 0, normalizer->replacement, 0, &error);
        if (error) {
            findings_add(build->findings, CHECK_DIRECTIVE, normalizer->origin.file,
                         normalizer->origin.line, "normalize: %s", error->message);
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
        const char *text = kinds & output_bit(kind) ? build_output(build, kind) : NULL;
        if (text && headings)
            g_string_append_printf(out, "==> %s %s <==\n", build->settings.id, output_names[kind]);
        if (text)
            g_string_append(out, text);
    }
}
