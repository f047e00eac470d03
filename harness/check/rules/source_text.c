// `source-text`: embedded text or a checksum differs from the file, or a SPIR-V module that embeds
// its source leaves out an include.
#include "base/text.h"
#include "check/rules/context.h"

static uint32_t first_different_line(const ProgramFile *file, const Source *source) {
    g_autofree char *embedded = text_decode(file->text, strlen(file->text), file->path, NULL);
    const char *text = source_text(source);
    uint32_t line = 1;
    for (size_t i = 0; embedded && text[i] && text[i] == embedded[i]; i++)
        line += text[i] == '\n';
    return line;
}

static void check_file(RuleContext *context, const ProgramFile *file) {
    const Source *source = locator_open(context->input->locator, file->path);
    if (!g_hash_table_contains(context->stale, file) ||
        g_hash_table_contains(context->templates, source))
        return;
    const bool text = embedded_text_differs(file, source);
    const Place place = {.path = source_path(source),
                         .line = text ? first_different_line(file, source) : 0};
    Finding *finding = rule_report(context, place, "the %s of %s differs from the file",
                                   text ? "embedded text" : "checksum", path_name(place.path));
    if (finding)
        finding_append(finding, "the rules that read the source skip this file");
}

static void check_includes(RuleContext *context) {
    g_autoptr(GHashTable) embedded = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *files = context->program->files;
    for (guint i = 0; i < files->len; i++) {
        const ProgramFile *file = files->pdata[i];
        if (file->text && *file->text)
            g_hash_table_add(embedded, (char *)path_name(file->path));
    }
    for (guint i = 0; g_hash_table_size(embedded) > 0 && i < context->includes->len; i++) {
        const char *path = context->includes->pdata[i];
        const Source *source = locator_open(context->input->locator, path);
        if (!g_hash_table_contains(embedded, path_name(path)) && (!source || *source_text(source)))
            rule_report(context, (Place){0}, "the module embeds its source but leaves out %s",
                        path_name(path));
    }
}

void rule_source_text(RuleContext *context) {
    for (guint i = 0; i < context->program->files->len; i++)
        check_file(context, context->program->files->pdata[i]);
    if (context->program->embeds_includes)
        check_includes(context);
}
