// `karat import-lit`.
#include <errno.h>
#include <stdio.h>

#include "base/files.h"
#include "base/text.h"
#include "check/checker.h"
#include "cli/command.h"
#include "directive/reader.h"
#include "lit/translate.h"
#include "run/workers.h"
#include "suite/discovery.h"

typedef struct Import {
    bool dry_run;
    uint32_t imported;
    uint32_t unchanged;
    uint32_t left;
} Import;

static Config *config_of_folder(const char *folder) {
    Config *config = config_empty(folder);
    g_free(config->fixtures);
    config->fixtures = g_strdup(folder);
    return config;
}

// They go at the end, where they move no line that a CHECK line could count on.
static GString *lines_of(const GPtrArray *directives, const Source *source, bool first) {
    size_t size = 0;
    const char *data = g_bytes_get_data(source_bytes(source), &size);
    const char *end = memmem(data, size, "\r\n", 2) ? "\r\n" : "\n";
    GString *text = g_string_new(first && data[size - 1] != '\n' ? end : "");
    g_string_append(text, first ? end : "");
    for (guint i = 0; i < directives->len; i++)
        g_string_append_printf(text, "%s@%s%s", source_language(source)->comment,
                               (const char *)directives->pdata[i], end);
    return text;
}

static bool append_to(const char *path, const GString *text, GError **error) {
    FILE *file = fopen(path, "abe");
    bool written = file && fputs(text->str, file) >= 0;
    if (file && fclose(file) != 0)
        written = false;
    return written ||
           error_set(error, ERROR_MACHINE, "cannot write %s: %s", path, g_strerror(errno));
}

static bool would_be_sound(const Config *config, const Source *source, const GString *more,
                           GError **error) {
    g_autofree char *text = g_strconcat(source_text(source), more->str, NULL);
    Source *longer =
        source_from_text(source_path(source), source_language(source), text, strlen(text), error);
    g_autoptr(Fixture) fixture =
        longer ? fixture_from_source(config, path_name(source_path(source)), longer) : NULL;
    const Finding *first =
        fixture && fixture->findings->len > 0 ? fixture->findings->pdata[0] : NULL;
    return first ? error_set(error, ERROR_INPUT, "line %u: %.*s", first->line,
                             (int)strcspn(first->message, "\n"), first->message)
                 : fixture != NULL;
}

static json_t *try_case(void *checker, const Case *test) {
    g_autoptr(Build) build = NULL;
    g_autoptr(CaseResult) result = checker_check(checker, test, &build);
    return findings_to_json(result->findings);
}

static bool note_failures(void *directives, const CaseEnd *end) {
    if (end->reply)
        findings_from_json(end->findings, end->reply);
    const char *variant = end->test->axes.variant;
    for (guint i = 0; i < end->findings->len; i++) {
        const Finding *finding = end->findings->pdata[i];
        if (finding->severity == SEVERITY_ERROR && finding->check != CHECK_DIRECTIVE &&
            finding->check != CHECK_MACHINE)
            g_ptr_array_add(directives,
                            g_strdup_printf("%s%s%s known-bug: %s lit expects a failure",
                                            *variant ? "[" : "", variant, *variant ? "]" : "",
                                            check_names[finding->check]));
    }
    return true;
}

// XFAIL does not say what fails, and a `known-bug` must, so the cases are tried.
static bool add_known_bugs(const Config *config, const Source *source, GError **error) {
    g_autoptr(Fixture) fixture = fixture_load(config, path_name(source_path(source)));
    g_autoptr(GPtrArray) directives = strings_new();
    Checker checker = {0};
    g_autoptr(Workers) workers = workers_new(
        config,
        &(WorkerOptions){.count = 1, .memory_mebibytes = -1, .job = {try_case, .data = &checker}});
    if (!workers_run(workers, fixture->cases, note_failures, directives, error))
        return false;
    if (directives->len == 0)
        g_ptr_array_add(directives, g_strdup(" known-bug: filecheck lit expects a failure"));
    g_autoptr(GString) text = lines_of(directives, source, false);
    return append_to(source_path(source), text, error);
}

static bool has_directives(const Source *source) {
    g_autoptr(GPtrArray) directives = directives_in_any_comment(source, source_path(source));
    return directives->len > 0;
}

static void say(const char *format, ...) G_GNUC_PRINTF(1, 2);

static void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(text);
    fputs(printable, stdout);
}

static bool import_test(Import *import, const char *name, const Source *source, const LitTest *test,
                        GError **error) {
    g_autofree char *folder = g_path_get_dirname(source_path(source));
    g_autoptr(Config) config = config_of_folder(folder);
    g_autoptr(GPtrArray) directives = lit_translate(test, source, error);
    g_autoptr(GString) text = directives ? lines_of(directives, source, true) : NULL;
    if (!text || !would_be_sound(config, source, text, error))
        return false;
    if (!import->dry_run && (!append_to(source_path(source), text, error) ||
                             (test->expects_failure && !add_known_bugs(config, source, error))))
        return false;
    say("%s %s: %u RUN line%s", import->dry_run ? "would import" : "imported", name,
        test->runs->len, test->runs->len == 1 ? "" : "s");
    if (test->conditionals > 0)
        say("; not the %u under %%if, which lit runs only with that tool", test->conditionals);
    say("\n");
    for (guint i = 0; import->dry_run && i < directives->len; i++)
        say("    %s@%s\n", source_language(source)->comment, (const char *)directives->pdata[i]);
    import->imported++;
    return true;
}

// In a folder, a file that is no lit test is passed over.
static bool import_file(Import *import, const char *name, bool named, GError **error) {
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    g_autoptr(Source) source = source_load(path, NULL, named ? error : NULL);
    if (!source || (!named && !strstr(source_text(source), "RUN:")))
        return !named;
    if (has_directives(source)) {
        import->unchanged++;
        return true;
    }
    g_autoptr(GError) reason = NULL;
    g_autoptr(LitTest) test = lit_test_read(source, &reason);
    if (test && test->runs->len == 0)
        error_set(&reason, ERROR_INPUT, "it has no RUN line that always runs");
    if (!reason && import_test(import, name, source, test, &reason))
        return true;
    if (error_kind(reason) != ERROR_INPUT)
        return error_set(error, error_kind(reason), "%s", reason->message);
    say("left %s: %s\n", name, reason->message);
    import->left++;
    return true;
}

static bool import_operand(Import *import, const char *operand, GError **error) {
    if (!g_file_test(operand, G_FILE_TEST_IS_DIR))
        return import_file(import, operand, true, error);
    g_autofree char *folder = g_canonicalize_filename(operand, NULL);
    g_autoptr(Config) config = config_of_folder(folder);
    g_autoptr(GPtrArray) files = discovery_list_files(config, error);
    for (guint i = 0; files && i < files->len; i++) {
        g_autofree char *name = g_build_filename(operand, files->pdata[i], NULL);
        if (!import_file(import, name, false, error))
            return false;
    }
    return files != NULL;
}

ExitCode command_import_lit(int argc, char **argv) {
    gboolean dry_run = FALSE;
    const GOptionEntry entries[] = {
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &dry_run, "Print the directives, and change no file",
         NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = command_options(
        "import-lit", "PATH...",
        "Adds to lit tests the directives that their RUN lines mean, and changes nothing else.\n"
        "A file with a line that karat cannot express is left whole, and the exit code is 1.",
        entries);
    g_autoptr(GError) error = NULL;
    if (!command_parse(context, &argc, &argv, 1, INT_MAX, &error))
        return command_fail(error);
    Import import = {.dry_run = dry_run};
    for (int i = 1; i < argc; i++)
        if (!import_operand(&import, argv[i], &error))
            return command_fail(error);
    if (import.imported + import.unchanged + import.left == 0) {
        error_set(&error, ERROR_INPUT, "no file there has a RUN line");
        return command_fail(error);
    }
    printf("%u %s, %u had directives already, %u left.\n", import.imported,
           dry_run ? "to import" : "imported", import.unchanged, import.left);
    return import.left > 0 ? EXIT_FAILED : EXIT_PASSED;
}
