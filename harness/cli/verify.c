#include <stdio.h>

#include "base/text.h"
#include "check/rules.h"
#include "cli/command.h"
#include "cli/source_roots.h"
#include "formats/format.h"
#include "model/result.h"

typedef struct Verification {
    GStrv roots;
    GStrv allow;
    gboolean unoptimized;
    gboolean no_debug;
    gboolean json;

    bool allowed[CHECK_TOTAL];
    json_t *findings;
    json_t *notes;
} Verification;

static bool read_allowed(Verification *run, GError **error) {
    g_autoptr(GPtrArray) rules = strings_new();
    for (Check check = 0; check < CHECK_TOTAL; check++)
        if (check_kind(check) != NOT_A_RULE)
            strings_add_once(rules, check_names[check]);
    g_autofree char *joined = run->allow ? g_strjoinv(",", run->allow) : g_strdup("");
    g_auto(GStrv) words = g_strsplit_set(joined, ", ", -1);
    for (size_t i = 0; words[i]; i++) {
        if (word_index(words[i], strings_vector(rules)) >= 0) {
            run->allowed[word_index(words[i], check_names)] = true;
        } else if (*words[i]) {
            g_autofree char *message = word_unknown("rule", words[i], strings_vector(rules));
            return error_set(error, ERROR_INPUT, "--allow: %s", message);
        }
    }
    return true;
}

// A note says what could not be checked, so that silence is never taken for a pass.
static void note(Verification *run, const char *path, const char *message) {
    json_array_append_new(run->notes, json_pack("{so so}", "artifact", json_text(path), "message",
                                                json_text(message)));
    if (run->json)
        return;
    g_autofree char *line = g_strdup_printf("%s: note: %s\n", path, message);
    print_safely(line);
}

static void note_unchecked(Verification *run, const char *path, const Program *program,
                           Locator *locator) {
    if (program->unvalidated) {
        g_autofree char *message =
            g_strconcat("could not validate it: ", program->unvalidated, NULL);
        note(run, path, message);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (Cursor at = {.program = program}; cursor_next(&at);) {
        for (const Frame *frame = at.instruction->frame; frame; frame = frame->caller) {
            if (frame->line == 0 || !g_hash_table_add(seen, (ProgramFile *)frame->file) ||
                locator_source(locator, frame->file))
                continue;
            g_autofree char *message = g_strdup_printf(
                "cannot read %s, so its lines were not checked; --source-root says where it is",
                frame->file->path);
            note(run, path, message);
        }
    }
}

static void print_finding(const Finding *finding, const char *path) {
    g_autoptr(GString) text = g_string_new(finding->file);
    if (finding->line != 0)
        g_string_append_printf(text, ":%u", finding->line);
    g_auto(GStrv) lines = g_strsplit(finding->message, "\n", -1);
    g_string_append_printf(text, ": %s: %s [%s]\n", severity_name(finding->severity), lines[0],
                           check_names[finding->check]);
    for (size_t i = 1; lines[i]; i++)
        g_string_append_printf(text, "    %s\n", lines[i]);
    if (!g_str_equal(finding->file, path))
        g_string_append_printf(text, "    in %s\n", path);
    print_safely(text->str);
}

static void record(Verification *run, const char *path, const GPtrArray *findings) {
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (run->allowed[finding->check])
            continue;
        if (!g_str_equal(finding->file, path)) {
            const char *shown = path_shown(finding->file);
            memmove(finding->file, shown, strlen(shown) + 1);
        }
        g_ptr_array_add(kept, finding);
        if (!run->json)
            print_finding(finding, path);
    }
    g_autoptr(json_t) objects = findings_to_json(kept);
    for (size_t i = 0; i < json_array_size(objects); i++)
        json_object_set_new(json_array_get(objects, i), "artifact", json_text(path));
    json_array_extend(run->findings, objects);
}

static bool verify(Verification *run, const char *path, GError **error) {
    g_autoptr(Program) program = artifact_read_file(path, error);
    if (!program)
        return false;
    g_autoptr(Locator) locator = source_roots_locator(run->roots, path);
    g_autoptr(GPtrArray) findings = findings_new();
    rules_run(&(RuleInput){.program = program,
                           .locator = locator,
                           .path = path,
                           .debug = run->no_debug ? DEBUG_UNWANTED : DEBUG_WANTED,
                           .unoptimized = run->unoptimized},
              findings);
    record(run, path, findings);
    note_unchecked(run, path, program, locator);
    return true;
}

// An unreadable artifact does not stop the others.
static ExitCode verify_all(Verification *run, char *const *paths, int count) {
    g_autoptr(json_t) findings = run->findings = json_array();
    g_autoptr(json_t) notes = run->notes = json_array();
    g_autoptr(json_t) unreadable = json_array();
    ExitCode failure = EXIT_PASSED;
    for (int i = 0; i < count; i++) {
        g_autoptr(GError) error = NULL;
        if (verify(run, paths[i], &error))
            continue;
        fflush(stdout);
        failure = command_fail(error);
        json_array_append_new(unreadable, json_text(paths[i]));
    }
    const size_t found = json_array_size(findings);
    const size_t checked = (size_t)count - json_array_size(unreadable);
    if (run->json) {
        g_autoptr(json_t) object = json_pack("{si sO sO sO}", "format", RESULT_FORMAT, "findings",
                                             findings, "notes", notes, "unreadable", unreadable);
        json_dumpf(object, stdout, JSON_INDENT(2));
        putchar('\n');
    } else if (checked > 0) {
        printf("%zu finding%s in %zu artifact%s\n", found, found == 1 ? "" : "s", checked,
               checked == 1 ? "" : "s");
    }
    if (failure != EXIT_PASSED)
        return failure;
    return found > 0 ? EXIT_FAILED : EXIT_PASSED;
}

ExitCode command_verify(int argc, char **argv) {
    Verification run = {0};
    const GOptionEntry entries[] = {
        SOURCE_ROOT_OPTION(&run.roots),
        {"unoptimized", 0, 0, G_OPTION_ARG_NONE, &run.unoptimized,
         "It was not optimised, so every load, store, call and condition needs a line", NULL},
        {"no-debug", 0, 0, G_OPTION_ARG_NONE, &run.no_debug,
         "It was built without debug info, and must have none", NULL},
        {"allow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &run.allow, "Drop these rules' findings",
         "RULES"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &run.json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = command_options(
        "verify", "ARTIFACT...",
        "Checks the debug info of any compiler's SPIR-V, LLVM IR, ELF or PTX against its sources,\n"
        "with no suite. Exits 1 on any finding, and 2 if an artifact cannot be read.",
        entries);
    g_autoptr(GError) error = NULL;
    const bool ready = command_parse(context, &argc, &argv, 1, G_MAXINT, &error) &&
                       source_roots_check(run.roots, &error) && read_allowed(&run, &error);
    const ExitCode code = ready ? verify_all(&run, argv + 1, argc - 1) : command_fail(error);
    g_strfreev(run.roots);
    g_strfreev(run.allow);
    return code;
}
