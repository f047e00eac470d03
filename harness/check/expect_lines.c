// `maps` and `unmapped`: the expectations about a source line.
#include "base/files.h"
#include "base/text.h"
#include "check/expect.h"

enum { PLACES_SHOWN = 6 };

static const Source *named_source(const Build *build, const char *name) {
    g_autofree char *tail = g_strconcat("/", name, NULL);
    const GPtrArray *included = build->compilation->dependencies;
    g_autofree char *folder = g_path_get_dirname(build->test->fixture->path);
    g_autofree char *beside = g_canonicalize_filename(name, folder);
    if (strings_contain(included, beside) || g_str_equal(beside, build->test->fixture->path))
        return locator_open(build->locator, beside);
    for (guint i = 0; i < included->len; i++)
        if (g_str_has_suffix(included->pdata[i], tail))
            return locator_open(build->locator, included->pdata[i]);
    for (guint i = 0; i < build->program->files->len; i++) {
        const ProgramFile *file = build->program->files->pdata[i];
        if (g_str_equal(file->path, name) || g_str_has_suffix(file->path, tail))
            return locator_source(build->locator, file);
    }
    // Only a built-in compiler tells all that it included.
    return build->settings->compiler ? locator_open(build->locator, beside) : NULL;
}

// The lines of an `.ll` or `.spvasm` module are those of the file that it was made from.
static const Source *default_source(const Build *build) {
    const Source *fixture = build->settings->source;
    for (Cursor at = {.program = build->program}; source_is_assembly(fixture) && cursor_next(&at);)
        if (instruction_has_line(at.instruction))
            return locator_source(build->locator, at.instruction->frame->file);
    return fixture;
}

static bool find_line(Build *build, const Directive *directive, Place *place) {
    place->source = directive->file ? named_source(build, directive->file) : default_source(build);
    g_autoptr(GError) error = NULL;
    if (!place->source && directive->file)
        error_set(&error, ERROR_INPUT, "\"%s\" is no readable file that this case includes",
                  directive->file);
    else if (!place->source)
        error_set(&error, ERROR_INPUT, "the file that the module's lines refer to cannot be read");
    else if (source_find(place->source, directive->text, &place->line, &error))
        return true;
    expectation_fail(build, CHECK_DIRECTIVE, directive, "%s", error->message);
    return false;
}

static bool is_on(const Build *build, const Instruction *instruction, Place wanted) {
    if (!instruction_has_line(instruction))
        return false;
    const Place place =
        locator_place(build->locator, instruction->frame->file, instruction->frame->line);
    return place.source == wanted.source && place.line == wanted.line;
}

static bool has_op(const Instruction *instruction, const Directive *directive) {
    return (instruction->ops & directive->bits) == directive->bits;
}

static bool has_frames(const Frame *frame, const GPtrArray *functions) {
    for (guint i = 0; functions && i < functions->len; i++, frame = frame->caller)
        if (!frame || !g_str_equal(frame->function, functions->pdata[i]))
            return false;
    return true;
}

static char *describe(const Build *build, const Instruction *instruction) {
    GString *text = g_string_new(instruction->mnemonic);
    if (!instruction_has_line(instruction))
        return g_string_free(g_string_append(text, " has no line"), FALSE);
    const Frame *frame = instruction->frame;
    const Place place = locator_place(build->locator, frame->file, frame->line);
    g_autofree char *name = g_path_get_basename(place.path);
    g_string_append_printf(text, " at %s:%u", name, place.line);
    if (place.source)
        g_string_append_printf(text, " `%s`", source_line_code(place.source, place.line));
    for (; frame && *frame->function; frame = frame->caller)
        g_string_append_printf(text, " %s %s", frame == instruction->frame ? "in" : "<",
                               frame->function);
    return g_string_free(text, FALSE);
}

// Lists the instructions that have the directive's op, or with `line`, those that are on it.
static void append_instructions(const Build *build, Finding *finding, const char *heading,
                                const Directive *directive, const Place *line) {
    g_autoptr(GPtrArray) found = strings_new();
    for (Cursor at = {.program = build->program}; cursor_next(&at) && found->len <= PLACES_SHOWN;) {
        if (line ? is_on(build, at.instruction, *line) : has_op(at.instruction, directive)) {
            g_autofree char *text = describe(build, at.instruction);
            strings_add_once(found, text);
        }
    }
    finding_append(finding, "%s%s", heading, found->len == 0 ? " none" : "");
    for (guint i = 0; i < found->len; i++)
        finding_append(finding, "  %s", i < PLACES_SHOWN ? (const char *)found->pdata[i] : "…");
}

static void append_blame(const Build *build, Finding *finding, const Directive *directive) {
    g_autofree char *start = case_command(build->test, "blame");
    g_autoptr(GString) command = g_string_new(start);
    if (directive->file) {
        shell_append(command, "--file");
        shell_append(command, directive->file);
    }
    if (*directive->text == '-' && !strstr(start, " -- "))
        shell_append(command, "--");
    shell_append(command, directive->text);
    finding_append(finding, "find the pass: %s", command->str);
}

static void explain_maps(Build *build, const Directive *directive, Place line, bool has_the_op) {
    const Program *program = build->program;
    const char *op = directive->bits ? op_class_names[g_bit_nth_lsf(directive->bits, -1)] : NULL;
    g_autofree char *chain = directive->words ? strings_join(directive->words, " < ") : NULL;
    Finding *finding = expectation_fail(build, CHECK_MAPS, directive,
                                        "no %s%sinstruction maps to \"%s\" (line %u)%s%s",
                                        op ? op : "", op ? " " : "", directive->text, line.line,
                                        chain ? " in " : "", chain ? chain : "");
    if (build->settings->debug == DEBUG_NONE) {
        finding_append(finding, "this case has `debug: none`: scope the directive with [!none]");
        return;
    }
    if (chain && !program->has_inline_chains)
        finding_append(finding, "this %s has no inline chain, so `in` cannot hold",
                       program->description);
    append_instructions(build, finding, "instructions on that line:", directive, &line);
    if (op && !has_the_op) {
        g_autofree char *heading = g_strdup_printf("%s instructions:", op);
        append_instructions(build, finding, heading, directive, NULL);
    }
    append_blame(build, finding, directive);
}

void expect_maps(Build *build, const Directive *directive) {
    Place line = {0};
    if (!find_line(build, directive, &line))
        return;
    bool has_the_op = false;
    for (Cursor at = {.program = build->program}; cursor_next(&at);) {
        if (!has_op(at.instruction, directive) || !is_on(build, at.instruction, line))
            continue;
        if (has_frames(at.instruction->frame, directive->words))
            return;
        has_the_op = true;
    }
    explain_maps(build, directive, line, has_the_op);
}

void expect_unmapped(Build *build, const Directive *directive) {
    Place line = {0};
    if (!find_line(build, directive, &line))
        return;
    for (Cursor at = {.program = build->program}; cursor_next(&at);) {
        if (is_on(build, at.instruction, line)) {
            Finding *finding = expectation_fail(build, CHECK_UNMAPPED, directive,
                                                "\"%s\" (line %u) should have no instruction",
                                                directive->text, line.line);
            append_instructions(build, finding, "instructions on that line:", directive, &line);
            return;
        }
    }
}
