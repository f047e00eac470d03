#include "build/lines.h"

#include "base/files.h"
#include "base/path_join.h"
#include "base/text.h"

static const Source *named_source(const Build *build, const char *name) {
    const GPtrArray *included = build->compiled->dependencies;
    g_autofree char *folder = g_path_get_dirname(build_path(build));
    g_autofree char *beside = path_join(name, folder);
    if (g_hash_table_contains(build->compiled->included, beside) ||
        g_str_equal(beside, build_path(build)))
        return locator_open(build->locator, beside);
    for (guint i = 0; i < included->len; i++)
        if (path_has_tail(included->pdata[i], name))
            return locator_open(build->locator, included->pdata[i]);
    for (guint i = 0; i < build->program->files->len; i++) {
        const ProgramFile *file = build->program->files->pdata[i];
        if (path_has_tail(file->path, name))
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

typedef struct Placed {
    const Instruction *instruction;
    const Frame *frame;
} Placed;

static void add_placed(GHashTable *by_line, Placed placed) {
    void *key = GUINT_TO_POINTER(placed.frame->line);
    GArray *all = g_hash_table_lookup(by_line, key);
    if (!all) {
        all = g_array_new(FALSE, FALSE, sizeof(Placed));
        g_hash_table_insert(by_line, key, all);
    }
    g_array_append_val(all, placed);
}

static GHashTable *index_by_line(const Build *build) {
    GHashTable *by_line = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (Cursor at = {.program = build->program}; cursor_next(&at);) {
        const Frame *users = locator_user_frame(build->locator, at.instruction->frame);
        if (instruction_has_line(at.instruction))
            add_placed(by_line, (Placed){at.instruction, at.instruction->frame});
        if (users && users != at.instruction->frame && users->line != 0)
            add_placed(by_line, (Placed){at.instruction, users});
    }
    return by_line;
}

static bool is_in_file(const Build *build, const Frame *frame, Place line, const char *name,
                       bool in_doubt) {
    if (!name)
        return locator_source(build->locator, frame->file) == line.source;
    // Compilers differ on the escapes in a name, and so on its folders.
    return path_has_tail(frame->file->path, in_doubt ? path_name(name) : name);
}

static void add_numbered(const Build *build, Place line, Numbering numbering, bool in_doubt,
                         GPtrArray *found) {
    const uint32_t number = (uint32_t)numbering.number;
    const LineMap *map = locator_line_map(build->locator, line.source);
    const GArray *all = g_hash_table_lookup(build->by_line, GUINT_TO_POINTER(number));
    if (!in_doubt && line_map_physical(map, numbering.file, number) != line.line)
        return;
    for (guint i = 0; all && i < all->len; i++) {
        const Placed placed = g_array_index(all, Placed, i);
        if (is_in_file(build, placed.frame, line, numbering.file, in_doubt))
            g_ptr_array_add(found, (Instruction *)placed.instruction);
    }
}

static void add_all_with_lines(const Program *program, GPtrArray *found) {
    for (Cursor at = {.program = program}; cursor_next(&at);)
        if (instruction_has_line(at.instruction))
            g_ptr_array_add(found, (Instruction *)at.instruction);
}

GPtrArray *build_instructions_on(Build *build, Place line, bool in_doubt) {
    if (!build->by_line)
        build->by_line = index_by_line(build);
    GPtrArray *found = g_ptr_array_new();
    g_autoptr(GArray) numberings =
        line_map_numberings(locator_line_map(build->locator, line.source), line.line);
    for (guint i = 0; i < numberings->len; i++) {
        const Numbering numbering = g_array_index(numberings, Numbering, i);
        if (numbering.number != UNKNOWN)
            add_numbered(build, line, numbering, in_doubt, found);
        else if (in_doubt)
            add_all_with_lines(build->program, found);
    }
    return found;
}

bool build_line_is_in_doubt(Build *build, Place line) {
    g_autoptr(GPtrArray) surely = build_instructions_on(build, line, false);
    g_autoptr(GPtrArray) perhaps = build_instructions_on(build, line, true);
    return perhaps->len > surely->len;
}
