#include "build/lines.h"

#include "base/text.h"

static const Source *named_source(const Build *build, const char *name) {
    g_autofree char *tail = g_strconcat("/", name, NULL);
    const GPtrArray *included = build->compiled->dependencies;
    g_autofree char *folder = g_path_get_dirname(build_path(build));
    g_autofree char *beside = g_canonicalize_filename(name, folder);
    if (strings_contain(included, beside) || g_str_equal(beside, build_path(build)))
        return locator_open(build->locator, beside);
    for (guint i = 0; i < included->len; i++)
        if (g_str_has_suffix(included->pdata[i], tail))
            return locator_open(build->locator, included->pdata[i]);
    for (guint i = 0; i < build->program->files->len; i++) {
        const ProgramFile *file = build->program->files->pdata[i];
        if (g_str_equal(file->path, name) || g_str_has_suffix(file->path, tail))
            return locator_source(build->locator, file);
    }
    return build->compiled->lists_includes ? NULL : locator_open(build->locator, beside);
}

// The lines of an `.ll` or `.spvasm` module are those of the file that it was made from.
static const Source *default_source(const Build *build) {
    const Source *fixture = build->settings.source;
    for (Cursor at = {.program = build->program};
         source_language(fixture)->read_header && cursor_next(&at);)
        if (instruction_has_line(at.instruction))
            return locator_source(build->locator, at.instruction->frame->file);
    return fixture;
}

const Source *build_find_source(const Build *build, const char *name, GError **error) {
    const Source *source = name ? named_source(build, name) : default_source(build);
    if (!source && name)
        error_set(error, ERROR_INPUT, "\"%s\" is no readable file that this case includes", name);
    else if (!source)
        error_set(error, ERROR_INPUT, "the file that the module's lines refer to cannot be read");
    return source;
}

bool build_is_on_line(const Build *build, const Instruction *instruction, Place wanted) {
    if (!instruction_has_line(instruction))
        return false;
    const Place place =
        locator_place(build->locator, instruction->frame->file, instruction->frame->line);
    return place.source == wanted.source && place.line == wanted.line;
}
