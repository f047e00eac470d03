// `unknown-file`: a line names a file that is not there.
#include "check/rules/context.h"

// Compilers have names such as "<built-in>" for their own text, and a `#line` may name anything.
static bool should_exist(const RuleContext *context, const ProgramFile *file) {
    const char *name = path_name(file->path);
    return *name != '<' && !g_hash_table_contains(context->marked, name) &&
           !locator_is_system(context->input->locator, file);
}

static void check_file(RuleContext *context, const ProgramFile *file) {
    if (locator_source(context->input->locator, file) || !should_exist(context, file))
        return;
    Finding *finding =
        *file->path ? rule_report(context, (Place){0}, "a line names a file %s that is not there",
                                  path_name(file->path))
                    : rule_report(context, (Place){0}, "a line names no file");
    if (finding && *file->path)
        finding_append(finding, "its path is %s", file->path);
}

// The sources of an artifact that was built elsewhere need not be here.
void rule_unknown_file(RuleContext *context) {
    if (!locator_compiled_here(context->input->locator))
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < context->sites->len; i++) {
        const Frame *frame = g_array_index(context->sites, Site, i).frame;
        if (frame->line != 0 && g_hash_table_add(seen, (ProgramFile *)frame->file))
            check_file(context, frame->file);
    }
}
