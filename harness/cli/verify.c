#include <stdio.h>

#include "base/text.h"
#include "check/rules.h"
#include "cli/command.h"
#include "cli/pick.h"
#include "cli/programs.h"
#include "cli/source_roots.h"
#include "interface/interface.h"
#include "model/result.h"
#include "suite/config_devices.h"

typedef struct Verification {
    GStrv roots;
    GStrv allow;
    char *target;
    char *device;
    gboolean unoptimized;
    gboolean no_debug;
    gboolean json;

    bool allowed[CHECK_TOTAL];
    Config *config;         // of the working directory, if there is a device
    const GPtrArray *parts; // of the file that is being read
    json_t *findings;
    json_t *notes;
    json_t *unreadable;
    size_t checked;
    ExitCode failure;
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
static void note(void *data, const char *path, const char *message) {
    const Verification *run = data;
    json_array_append_new(run->notes, json_pack("{so so}", "artifact", json_text(path), "message",
                                                json_text(message)));
    if (run->json)
        return;
    g_autofree char *line = g_strdup_printf("%s: note: %s\n", path, message);
    print_safely(line);
}

static void note_unchecked(Verification *run, const char *path, const Program *program,
                           Locator *locator) {
    if (program->validator) {
        g_autofree char *message = g_strconcat("judged by ", program->validator, NULL);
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

static void fail(Verification *run, const char *path, const GError *error) {
    fflush(stdout);
    const ExitCode code = command_fail(error);
    run->failure = MAX(run->failure, code);
    json_array_append_new(run->unreadable, json_text(path));
}

// The length of the part's name up to the container that it is in, such as a library's member.
static size_t holder_length(const Part *part) {
    const char *end = part->name ? g_strrstr(part->name, ": ") : NULL;
    return end ? (size_t)(end - part->name) : 0;
}

// A driver takes whichever program of a container it can run.
static bool has_runnable_sibling(const Verification *run, const Part *part, const Device *device) {
    const size_t length = holder_length(part);
    for (guint i = 0; part->name && i < run->parts->len; i++) {
        const Part *other = run->parts->pdata[i];
        g_autofree char *refusal = device_refuse_code(device, other->triple, other->cpu);
        if (other != part && other->triple && !refusal && holder_length(other) == length &&
            strncmp(other->name, part->name, length) == 0)
            return true;
    }
    return false;
}

static void note_unjudged(Verification *run, const char *title, const GPtrArray *kernels) {
    bool hides_arguments = false;
    bool hides_cube = false;
    for (guint i = 0; i < kernels->len; i++) {
        const Kernel *kernel = kernels->pdata[i];
        hides_arguments |= kernel->hides_arguments;
        hides_cube |= !kernel->lacks_cube && kernel->cube_dim[0] == UNKNOWN;
    }
    if (kernels->len == 0)
        note(run, title, "it has no kernel for the device to judge");
    if (hides_arguments)
        note(run, title, "it lists no arguments, so the device did not judge its bindings");
    if (hides_cube)
        note(run, title, "the launch decides a kernel's cube, so the device did not judge that");
}

static void judge_with(Verification *run, const Device *device, const Part *part,
                       const Program *program, GPtrArray *findings) {
    g_autofree char *title = part_title(part);
    g_autofree char *refusal = device_refuse_code(device, program->triple, program->cpu);
    if (refusal && has_runnable_sibling(run, part, device))
        note(run, title, "the device would run another of these programs, and did not judge this");
    else if (refusal)
        findings_add(findings, CHECK_DEVICE, title, 0, "%s", refusal);
    if (refusal)
        return;
    note_unjudged(run, title, program->kernels);
    interface_judge(program->kernels, device, title, findings);
}

static void judge_for_device(Verification *run, const Part *part, const char *title,
                             const Program *program, GPtrArray *findings) {
    Device device;
    g_autoptr(GError) error = NULL;
    if (program->invalid)
        note(run, title, "it is not valid, so the device did not judge it");
    else if (device_for_program(run->config, run->device, program, &device, &error))
        judge_with(run, &device, part, program, findings);
    else
        fail(run, title, error);
}

static void on_program(void *data, const Part *part, const char *title, const Program *program,
                       const GError *error) {
    Verification *run = data;
    if (!program) {
        fail(run, title, error);
        return;
    }
    g_autoptr(Locator) locator = source_roots_locator(run->roots, part->path);
    g_autoptr(GPtrArray) findings = findings_new();
    rules_run(&(RuleInput){.program = program,
                           .locator = locator,
                           .path = title,
                           .debug = run->no_debug ? DEBUG_UNWANTED : DEBUG_WANTED,
                           .unoptimized = run->unoptimized},
              findings);
    if (run->device)
        judge_for_device(run, part, title, program, findings);
    record(run, title, findings);
    note_unchecked(run, title, program, locator);
    run->checked++;
}

// An unreadable artifact does not stop the others.
static ExitCode verify_all(Verification *run, char *const *paths, int count) {
    g_autoptr(json_t) findings = run->findings = json_array();
    g_autoptr(json_t) notes = run->notes = json_array();
    g_autoptr(json_t) unreadable = run->unreadable = json_array();
    const ProgramWalk walk = {run->target, {.uses_installed_tools = true}, on_program, note, run};
    for (int i = 0; i < count; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GPtrArray) parts = programs_pick(&walk, paths[i], &error);
        run->parts = parts;
        if (parts)
            programs_walk(&walk, parts);
        else
            fail(run, paths[i], error);
    }
    const size_t found = json_array_size(findings);
    if (run->json) {
        g_autoptr(json_t) object = json_pack("{si sO sO sO}", "format", RESULT_FORMAT, "findings",
                                             findings, "notes", notes, "unreadable", unreadable);
        json_dumpf(object, stdout, JSON_INDENT(2));
        putchar('\n');
    } else if (run->checked > 0) {
        printf("%zu finding%s in %zu artifact%s\n", found, found == 1 ? "" : "s", run->checked,
               run->checked == 1 ? "" : "s");
    }
    if (run->failure != EXIT_PASSED)
        return run->failure;
    return found > 0 ? EXIT_FAILED : EXIT_PASSED;
}

// A slip in its name is told once, before any artifact is read.
static bool find_device(Verification *run, GError **error) {
    Device device;
    device_init(&device, 1);
    return !run->device ||
           ((run->config = pick_config(error)) &&
            config_apply_device_or_profile(run->config, run->device, &device, error));
}

ExitCode command_verify(int argc, char **argv) {
    Verification run = {0};
    const GOptionEntry entries[] = {
        SOURCE_ROOT_OPTION(&run.roots),
        TARGET_OPTION(&run.target),
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &run.device,
         "Also what this device, or this Vulkan profile, would refuse", "NAME"},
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
        "Checks the debug info of any compiler's output against its sources, with no suite.\n"
        "Exits 1 on any finding, and 2 if an artifact cannot be read.",
        entries);
    g_autoptr(GError) error = NULL;
    const bool ready = command_parse(context, &argc, &argv, 1, G_MAXINT, &error) &&
                       source_roots_check(run.roots, &error) && read_allowed(&run, &error) &&
                       find_device(&run, &error);
    const ExitCode code = ready ? verify_all(&run, argv + 1, argc - 1) : command_fail(error);
    g_strfreev(run.roots);
    g_strfreev(run.allow);
    g_free(run.target);
    g_free(run.device);
    g_clear_pointer(&run.config, config_free);
    return code;
}
