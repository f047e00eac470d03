// `karat blame`.
#include "passes/blame.h"

#include <stdio.h>

#include "base/files.h"
#include "build/lines.h"
#include "cli/blame_variable.h"
#include "cli/each_case.h"
#include "cli/pick.h"
#include "run/channels.h"

enum {
    INSTRUCTIONS_SHOWN = 8,
    SLOWDOWN = 20, // from reading the code after every pass; the case's time limit grows by as much
};

typedef struct Question {
    char *file;     // an include, or NULL
    char *text;     // NULL for every line
    char *variable; // in place of a line, or NULL
    const Case *first;
} Question;

typedef struct Answer {
    Build *build;
    const Blame *blame;
    GString *out;
} Answer;

static void append_place(GString *out, Place place) {
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path =
        g_path_is_absolute(place.path) ? path_relative(place.path, here) : g_strdup(place.path);
    g_string_append_printf(out, "%s:%u", path, place.line);
    if (place.source)
        g_string_append_printf(out, ": %s", source_line_code(place.source, place.line));
    g_string_append_c(out, '\n');
}

static void append_instructions(GString *out, const char *heading, const GPtrArray *texts) {
    if (texts->len > 0)
        g_string_append_printf(out, "    %s:\n", heading);
    for (guint i = 0; i < MIN(texts->len, INSTRUCTIONS_SHOWN); i++)
        g_string_append_printf(out, "        %s\n", (const char *)texts->pdata[i]);
    if (texts->len > INSTRUCTIONS_SHOWN)
        g_string_append_printf(out, "        ... and %u more\n", texts->len - INSTRUCTIONS_SHOWN);
}

static void append_loss(const Answer *answer, const Followed *followed) {
    GString *out = answer->out;
    const Loss *loss = &followed->loss;
    g_string_append_printf(out, "    lost its last instruction in %s (%s, pass %u)\n",
                           followed->pass, stage_names[followed->stage], followed->lost_at);
    append_instructions(out, "before", loss->before);
    append_instructions(out, loss->kind == LOSS_UNKNOWN ? "new after it" : "after", loss->after);
    if (loss->kind == LOSS_DELETED) {
        g_string_append(out,
                        "    the work was deleted: the pass made no instruction in its place\n");
    } else if (loss->kind == LOSS_INLINED) {
        g_string_append(out,
                        "    the work lives on: the call was inlined, and this is its call site\n");
    } else if (loss->kind == LOSS_UNKNOWN) {
        g_string_append(out, "    cannot tell whether the work was deleted or lives on\n");
    } else if (loss->moved_to.line == 0) {
        g_string_append(out, "    the work lives on with no line\n");
    } else {
        g_string_append(out, "    the work lives on under ");
        append_place(out, locator_place(answer->build->locator,
                                        &(ProgramFile){.path = loss->moved_to.path},
                                        loss->moved_to.line));
    }
}

static void append_line(const Answer *answer, Place line, bool brief) {
    GString *out = answer->out;
    g_autoptr(GPtrArray) kept = build_instructions_on(answer->build, line, false);
    for (guint i = 0; i < kept->len; i++)
        kept->pdata[i] = (char *)((const Instruction *)kept->pdata[i])->text;
    const Followed *followed =
        kept->len > 0 ? NULL : blame_find(answer->blame, answer->build->locator, line);
    if (brief && kept->len == 0 && !followed)
        return;
    append_place(out, line);
    if (kept->len > 0) {
        g_string_append_printf(out, "    keeps %u instruction%s\n", kept->len,
                               kept->len == 1 ? "" : "s");
        if (!brief)
            append_instructions(out, "in the output", kept);
    } else if (!followed) {
        g_string_append(out, "    never had an instruction: the front end gave it none\n");
    } else if (followed->instructions > 0) {
        g_string_append(out, "    had an instruction after the last pass, and lost it when the "
                             "output was written\n");
    } else {
        append_loss(answer, followed);
    }
}

static void append_lines(const Answer *answer, const Question *question, Build *build) {
    g_autoptr(GError) error = NULL;
    const Source *source = build_find_source(build, question->file, &error);
    uint32_t line = 0;
    if (!source || (question->text && !source_find(source, question->text, &line, &error))) {
        findings_add(build->findings, CHECK_DIRECTIVE, build_path(build), 0, "%s", error->message);
        return;
    }
    if (line != 0)
        append_line(answer, (Place){source, line, .path = source_path(source)}, false);
    for (uint32_t each = 1; line == 0 && each <= source_line_count(source); each++)
        if (*source_line_code(source, each))
            append_line(answer, (Place){source, each, .path = source_path(source)}, true);
}

static Build *print_case(void *data, const Case *test, GString *out) {
    const Question *question = data;
    g_string_append_printf(out, "%s==> %s <==\n",
                           g_str_equal(test->id, question->first->id) ? "" : "\n", test->id);
    if (question->variable)
        return blame_variable(case_settings(test), question->variable, out);
    g_autoptr(Blame) blame = blame_new();
    Build *build =
        build_new(case_settings(test), &(BuildOptions){.observer = blame_observer(blame)});
    const char *why = NULL;
    const char *breaker = blame_breaker(blame, &why);
    if (breaker && (!build->program || build->program->invalid))
        g_string_append_printf(out, "the module is invalid since %s: %s\n", breaker, why);
    if (build->program)
        append_lines(&(Answer){build, blame, out}, question, build);
    return build;
}

// A case with no debug info has no line to follow, but may have an invalid module.
static GPtrArray *cases_with_lines(const GPtrArray *cases) {
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++)
        if (((const Case *)cases->pdata[i])->axes.debug != DEBUG_NONE)
            g_ptr_array_add(kept, cases->pdata[i]);
    if (kept->len == 0) {
        fputs("karat: warning: with `debug: none` no instruction has a line\n", stderr);
        g_ptr_array_extend(kept, (GPtrArray *)cases, NULL, NULL);
    }
    return kept;
}

// Those at `debug: full`. If there are none, the others are raised to it.
static GPtrArray *cases_with_variables(const GPtrArray *cases) {
    GPtrArray *kept = g_ptr_array_new();
    for (int level = DEBUG_FULL; level >= DEBUG_NONE && kept->len == 0; level--)
        for (guint i = 0; i < cases->len; i++)
            if (((const Case *)cases->pdata[i])->axes.debug == (DebugLevel)level)
                g_ptr_array_add(kept, cases->pdata[i]);
    return kept;
}

ExitCode command_blame(int argc, char **argv) {
    g_autofree char *file = NULL;
    g_autofree char *target = NULL;
    g_autofree char *variable = NULL;
    const GOptionEntry entries[] = {
        {"variable", 0, 0, G_OPTION_ARG_FILENAME, (void *)&variable,
         "Name the pass that took this variable's last location", "NAME"},
        {"file", 0, 0, G_OPTION_ARG_FILENAME, (void *)&file, "Look for the line in this include",
         "FILE"},
        {"target", 0, 0, G_OPTION_ARG_FILENAME, (void *)&target, "Only this target", "TARGET"},
        {0},
    };
    g_autoptr(GOptionContext) context = command_options(
        "blame", "FIXTURE|CASE [TEXT]",
        "Follows the one line with TEXT, or every line, through the passes, and names the pass\n"
        "that took its last instruction. Also names the pass that left a SPIR-V module invalid.",
        entries);
    pick_add_options(context);
    g_autoptr(GError) error = NULL;
    g_autoptr(Pick) pick = command_parse(context, &argc, &argv, 1, 2, &error)
                               ? pick_cases(argv[1], target, &error)
                               : NULL;
    if (!pick)
        return command_fail(error);
    if (variable && (file || argv[2])) {
        error_set(&error, ERROR_INPUT, "--variable takes the place of a line's text and --file");
        return command_fail(error);
    }
    g_autoptr(GPtrArray) cases =
        variable ? cases_with_variables(pick->cases) : cases_with_lines(pick->cases);
    Question question = {file, argv[2], variable, cases->pdata[0]};
    return print_each_case(
        pick->config, cases,
        &(CasePrinter){print_case, &question, .channels = channels_read(), .repeats = SLOWDOWN});
}
