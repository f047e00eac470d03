#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "check/rules.h"
#include "cli/command.h"
#include "cli/lines_query.h"
#include "cli/lines_variables.h"
#include "cli/programs.h"
#include "cli/report_file.h"
#include "cli/source_roots.h"
#include "model/result.h"
#include "report/html.h"

typedef struct LinesOptions {
    GStrv roots;
    char *at;
    char *address;
    char *html;
    char *target;
    gboolean json;
} LinesOptions;

// What has been shown of a file's programs.
typedef struct Listing {
    const LinesOptions *options;
    size_t programs;
    size_t rows;
    size_t instructions;
    size_t with_line;
    json_t *variables;
    GError *unanswered; // why the first program that could not be asked could not
    ExitCode failure;
} Listing;

// Instructions that differ only in their columns stand under one heading.
static void append_chain(GString *text, Locator *locator, const Cursor *row) {
    const Frame *innermost = row->instruction->frame;
    if (!innermost)
        g_string_append(text, "  (no line)\n");
    for (const Frame *frame = innermost; frame; frame = frame->caller) {
        const Place place = locator_place(locator, frame->file, frame->line);
        g_string_append(text, frame == innermost ? "  " : "  < ");
        if (place.line == 0)
            g_string_append(text, "(no line)");
        else
            g_string_append_printf(text, "%s:%u", path_shown(place.path), place.line);
        if (place.source && place.line != 0) {
            g_autofree char *line = g_strdup(source_line_text(place.source, place.line));
            g_string_append_printf(text, "  %s", g_strstrip(line));
        }
        if (*frame->function &&
            (innermost->caller || !g_str_equal(frame->function, row->function->name)))
            g_string_append_printf(text, "  [%s]", frame->function);
        g_string_append_c(text, '\n');
    }
}

static void append_share(GString *text, const Program *program) {
    size_t instructions = 0;
    size_t with_line = 0;
    program_count(program, &instructions, &with_line);
    // Rounded down, so that 100% means all.
    g_string_append_printf(text, "%zu of %zu instructions have a line (%zu%%)\n", with_line,
                           instructions, instructions > 0 ? with_line * 100 / instructions : 0);
}

static void print_text(const Program *program, Locator *locator, const GArray *rows,
                       const json_t *variables) {
    const bool offsets = program->has_offsets;
    g_autoptr(GString) text = g_string_new(NULL);
    const Cursor *previous = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const Cursor *row = &g_array_index(rows, Cursor, i);
        const bool starts = !previous || previous->function != row->function;
        if (starts)
            g_string_append_printf(text, "%s%s\n", previous ? "\n" : "", row->function->name);
        if (starts || !frames_on_same_lines(previous->instruction->frame, row->instruction->frame))
            append_chain(text, locator, row);
        g_string_append_printf(text, offsets ? "      0x%04" PRIx64 : "      %4" PRIu64,
                               row->instruction->address);
        g_string_append_printf(text, "  %s\n", row->instruction->text);
        previous = row;
    }
    g_string_append(text, previous ? "\n" : "");
    variables_append(text, variables, offsets);
    append_share(text, program);
    print_safely(text->str);
}

static json_t *row_json(const Cursor *row) {
    json_t *frames = json_array();
    for (const Frame *frame = row->instruction->frame; frame; frame = frame->caller)
        json_array_append_new(
            frames, json_pack("{so so sI sI}", "function", json_text(frame->function), "file",
                              json_text(frame->file->path), "line", (json_int_t)frame->line,
                              "column", (json_int_t)frame->column));
    return json_pack("{so sI so so}", "function", json_text(row->function->name), "address",
                     (json_int_t)row->instruction->address, "text",
                     json_text(row->instruction->text), "frames", frames);
}

// A row at a time, since a large module's rows would fill the memory as one JSON value.
static void print_json_rows(Listing *listing, const Part *part, const GArray *rows,
                            json_t *variables) {
    if (listing->programs == 0)
        printf("{\"format\": %d, \"rows\": [", RESULT_FORMAT);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++) {
        g_autoptr(json_t) row = row_json(&g_array_index(rows, Cursor, i));
        if (part->name)
            json_object_set_new(row, "program", json_text(part->name));
        json_append(g_string_assign(text, listing->rows + i > 0 ? ",\n" : "\n"), row, 0);
        fputs(text->str, stdout);
    }
    for (size_t i = 0; part->name && i < json_array_size(variables); i++)
        json_object_set_new(json_array_get(variables, i), "program", json_text(part->name));
    json_array_extend(listing->variables, variables);
}

static void print_json_end(const Listing *listing) {
    g_autoptr(GString) variables = g_string_new(NULL);
    if (listing->options->at || listing->options->address)
        json_append(g_string_append(variables, ", \"variables\": "), listing->variables, 0);
    printf("\n], \"instructions\": %zu, \"with_line\": %zu%s}\n", listing->instructions,
           listing->with_line, variables->str);
}

static void warn(const char *path, const char *what, const char *detail) {
    g_autofree char *line = g_strdup_printf("%s: note: %s%s\n", path, what, detail);
    g_autofree char *safe = text_printable(line);
    fputs(safe, stderr);
}

static GArray *select_rows(const LinesOptions *options, const Program *program, Locator *locator,
                           GError **error) {
    if (options->at)
        return rows_at_line(program, locator, options->at, error);
    return options->address ? rows_at_address(program, options->address, error) : rows_all(program);
}

static ExitCode write_page(const char *page, const char *path, const Program *program,
                           Locator *locator) {
    g_autoptr(GPtrArray) findings = findings_new();
    rules_run(&(RuleInput){.program = program, .locator = locator, .path = path}, findings);
    g_autoptr(GError) error = NULL;
    if (!report_file_check((ReportFile){"html", .path = page}, &error) ||
        !html_write_program(page, path, program, locator, findings, &error))
        return command_fail(error);
    return EXIT_PASSED;
}

static void list_rows(Listing *listing, const Part *part, const Program *program,
                      Locator *locator) {
    const LinesOptions *options = listing->options;
    g_autoptr(GArray) rows =
        select_rows(options, program, locator, listing->unanswered ? NULL : &listing->unanswered);
    if (!rows)
        return;
    g_autoptr(json_t) variables =
        options->at || options->address ? variables_at(program, rows) : json_array();
    if (options->json) {
        print_json_rows(listing, part, rows, variables);
    } else {
        g_autofree char *heading =
            g_strdup_printf("%s==> %s <==\n", listing->programs > 0 ? "\n" : "", part->name);
        print_safely(part->name ? heading : "");
        print_text(program, locator, rows, variables);
    }
    size_t instructions = 0;
    size_t with_line = 0;
    program_count(program, &instructions, &with_line);
    listing->instructions += instructions;
    listing->with_line += with_line;
    listing->rows += rows->len;
    listing->programs++;
}

static void on_program(void *data, const Part *part, const char *title, const Program *program,
                       const GError *error) {
    Listing *listing = data;
    fflush(stdout);
    if (!program) {
        listing->failure = command_fail(error);
        return;
    }
    if (program->invalid)
        warn(title, "it is not valid: ", program->invalid);
    if (program->unvalidated)
        warn(title, "could not validate it: ", program->unvalidated);
    g_autoptr(Locator) locator = source_roots_locator(listing->options->roots, part->path);
    if (listing->options->html)
        listing->failure = write_page(listing->options->html, part->path, program, locator);
    else
        list_rows(listing, part, program, locator);
}

static void on_note(G_GNUC_UNUSED void *data, const char *path, const char *message) {
    warn(path, message, "");
}

// A line that one program lacks is no error while another has it.
static ExitCode conclude(const Listing *listing, const char *path) {
    const LinesOptions *options = listing->options;
    const char *question = options->at ? options->at : options->address;
    if (options->json && listing->programs > 0)
        print_json_end(listing);
    if (listing->unanswered && listing->rows == 0)
        return command_fail(listing->unanswered);
    if (listing->failure != EXIT_PASSED || !question || listing->rows > 0)
        return listing->failure;
    warn(path, options->at ? "no instruction comes from " : "no instruction is at ", question);
    return EXIT_FAILED;
}

static ExitCode show(const LinesOptions *options, const char *path) {
    g_autoptr(json_t) variables = json_array();
    Listing listing = {options, .variables = variables};
    const bool wants_variables = options->at || options->address || options->html;
    const ProgramWalk walk = {
        options->target, {.skip_variables = !wants_variables}, on_program, on_note, &listing};
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) parts = programs_pick(&walk, path, &error);
    if (parts && options->html && parts->len > 1)
        error_set(&error, ERROR_INPUT,
                  "--html shows one program, and %s has %u: pick one, as with --target '%s'", path,
                  parts->len, ((const Part *)parts->pdata[0])->name);
    if (error)
        return command_fail(error);
    programs_walk(&walk, parts);
    const ExitCode code = conclude(&listing, path);
    g_clear_error(&listing.unanswered);
    return code;
}

static bool check_options(const LinesOptions *options, GError **error) {
    if (options->at && options->address)
        return error_set(error, ERROR_INPUT, "give --at or --address, not both");
    if (options->html && (options->at || options->address || options->json))
        return error_set(error, ERROR_INPUT,
                         "--html shows the whole artifact: leave out --at, --address and --json");
    return source_roots_check(options->roots, error);
}

ExitCode command_lines(int argc, char **argv) {
    LinesOptions options = {0};
    const GOptionEntry entries[] = {
        {"at", 0, 0, G_OPTION_ARG_FILENAME, &options.at,
         "Only what comes from the one line with TEXT, or from FILE:LINE", "TEXT"},
        {"address", 0, 0, G_OPTION_ARG_FILENAME, &options.address,
         "Only the instruction at A, with its line and callers", "A"},
        SOURCE_ROOT_OPTION(&options.roots),
        TARGET_OPTION(&options.target),
        {"json", 0, 0, G_OPTION_ARG_NONE, &options.json, "Print JSON", NULL},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &options.html,
         "Write a page with the source beside the instructions", "FILE"},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = command_options(
        "lines", "ARTIFACT",
        "Prints the instructions of any compiler's output under their source lines, and with --at\n"
        "or --address the variables there. Exits 1 if no instruction answers those.",
        entries);
    g_autoptr(GError) error = NULL;
    const bool ready =
        command_parse(context, &argc, &argv, 1, 1, &error) && check_options(&options, &error);
    const ExitCode code = ready ? show(&options, argv[1]) : command_fail(error);
    g_strfreev(options.roots);
    g_free(options.at);
    g_free(options.address);
    g_free(options.html);
    g_free(options.target);
    return code;
}
