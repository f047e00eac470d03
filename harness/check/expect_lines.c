// `maps` and `unmapped`: the expectations about a source line.
#include "base/files.h"
#include "base/text.h"
#include "build/lines.h"
#include "check/expect.h"
#include "formats/symbols.h"

enum { PLACES_SHOWN = 6 };

bool expectation_line(Build *build, const Directive *directive, LineText line, Place *place) {
    g_autoptr(GError) error = NULL;
    place->source = build_find_source(build, line.file, &error);
    if (place->source && source_find(place->source, line.text, &place->line, &error))
        return true;
    expectation_fail(build, CHECK_DIRECTIVE, directive, "%s", error->message);
    return false;
}

static bool has_op(const Instruction *instruction, const Directive *directive) {
    const Mapping *mapping = &directive->value.mapping;
    return (instruction->ops & mapping->op) == mapping->op;
}

static bool has_frames(const Frame *frame, const GPtrArray *functions) {
    for (guint i = 0; i < functions->len; i++, frame = frame->caller)
        if (!frame || !symbol_name_matches(frame->function, functions->pdata[i]))
            return false;
    return true;
}

static char *describe(const Build *build, const Instruction *instruction) {
    GString *text = g_string_new(instruction->mnemonic);
    if (!instruction_has_line(instruction))
        return g_string_free(g_string_append(text, " has no line"), FALSE);
    const Frame *frame = instruction->frame;
    const Place place = locator_place(build->locator, frame->file, frame->line);
    g_string_append_printf(text, " at %s:%u", path_name(place.path), place.line);
    if (place.source)
        g_string_append_printf(text, " `%s`", source_line_code(place.source, place.line));
    for (; build->program->has_inline_chains && frame && *frame->function; frame = frame->caller)
        g_string_append_printf(text, " %s %s", frame == instruction->frame ? "in" : "<",
                               frame->function);
    return g_string_free(text, FALSE);
}

static void append_instructions(const Build *build, Finding *finding, const char *heading,
                                const GPtrArray *instructions) {
    g_autoptr(GPtrArray) found = strings_new();
    for (guint i = 0; i < instructions->len && found->len <= PLACES_SHOWN; i++) {
        g_autofree char *text = describe(build, instructions->pdata[i]);
        strings_add_once(found, text);
    }
    finding_append(finding, "%s%s", heading, found->len == 0 ? " none" : "");
    for (guint i = 0; i < found->len; i++)
        finding_append(finding, "  %s", i < PLACES_SHOWN ? (const char *)found->pdata[i] : "…");
}

static void append_line(Build *build, Finding *finding, Place line) {
    g_autoptr(GPtrArray) instructions = build_instructions_on(build, line, true);
    append_instructions(build, finding,
                        build_line_is_in_doubt(build, line)
                            ? "`#line` leaves it in doubt which of these are on that line:"
                            : "instructions on that line:",
                        instructions);
}

static void append_op(const Build *build, Finding *finding, const Directive *directive,
                      const char *op) {
    g_autoptr(GPtrArray) instructions = g_ptr_array_new();
    for (Cursor at = {.program = build->program}; cursor_next(&at);)
        if (has_op(at.instruction, directive))
            g_ptr_array_add(instructions, (Instruction *)at.instruction);
    g_autofree char *heading = g_strdup_printf("%s instructions:", op);
    append_instructions(build, finding, heading, instructions);
}

static void append_blame(const Build *build, Finding *finding, const Directive *directive) {
    const Mapping *mapping = &directive->value.mapping;
    g_autofree char *start = shell_karat("blame", build->settings.id);
    g_autoptr(GString) command = g_string_new(start);
    if (mapping->line.file) {
        shell_append(command, "--file");
        shell_append(command, mapping->line.file);
    }
    if (*mapping->line.text == '-' && !strstr(start, " -- "))
        shell_append(command, "--");
    shell_append(command, mapping->line.text);
    finding_append(finding, "find the pass: %s", command->str);
}

static void explain_maps(Build *build, const Directive *directive, Place line, bool has_the_op) {
    const Mapping *mapping = &directive->value.mapping;
    const Program *program = build->program;
    const char *op = mapping->op ? op_class_names[g_bit_nth_lsf(mapping->op, -1)] : NULL;
    g_autofree char *chain = mapping->frames ? strings_join(mapping->frames, " < ") : NULL;
    Finding *finding = expectation_fail(build, CHECK_MAPS, directive,
                                        "no %s%sinstruction maps to \"%s\" (line %u)%s%s",
                                        op ? op : "", op ? " " : "", mapping->line.text, line.line,
                                        chain ? " in " : "", chain ? chain : "");
    if (build->settings.debug == DEBUG_NONE) {
        finding_append(finding, "this case has `debug: none`: scope the directive with [!none]");
        return;
    }
    if (chain && !program->has_inline_chains)
        finding_append(finding, "this %s has no inline chain, so `in` cannot hold",
                       program->description);
    append_line(build, finding, line);
    if (op && !has_the_op)
        append_op(build, finding, directive, op);
    if (build->settings.id)
        append_blame(build, finding, directive);
}

void expect_maps(Build *build, const Directive *directive) {
    const Mapping *mapping = &directive->value.mapping;
    Place line = {0};
    if (!expectation_line(build, directive, directive->value.mapping.line, &line))
        return;
    bool has_the_op = false;
    g_autoptr(GPtrArray) instructions = build_instructions_on(build, line, false);
    for (guint i = 0; i < instructions->len; i++) {
        const Instruction *instruction = instructions->pdata[i];
        if (!has_op(instruction, directive))
            continue;
        const Frame *users = locator_user_frame(build->locator, instruction->frame);
        if (!mapping->frames || (build->program->has_inline_chains &&
                                 (has_frames(instruction->frame, mapping->frames) ||
                                  has_frames(users, mapping->frames))))
            return;
        has_the_op = true;
    }
    explain_maps(build, directive, line, has_the_op);
}

void expect_unmapped(Build *build, const Directive *directive) {
    Place line = {0};
    if (!expectation_line(build, directive, directive->value.mapping.line, &line))
        return;
    g_autoptr(GPtrArray) instructions = build_instructions_on(build, line, true);
    if (instructions->len == 0)
        return;
    Finding *finding = expectation_fail(build, CHECK_UNMAPPED, directive,
                                        "\"%s\" (line %u) should have no instruction",
                                        directive->value.mapping.line.text, line.line);
    append_line(build, finding, line);
}
