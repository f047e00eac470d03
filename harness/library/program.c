#include "base/files.h"
#include "base/text.h"
#include "check/checker.h"
#include "check/expect.h"
#include "golden/outputs.h"
#include "library/library.h"
#include "report/terminal.h"

struct KaratProgram {
    // A compiled program has a suite and a fixture. One that was read has only settings.
    Config *config;
    Fixture *fixture;
    Source *source;
    char *folder;
    Settings *settings;
    Build *build;
    GPtrArray *instructions;
};

void karat_program_free(KaratProgram *program) {
    if (!program)
        return;
    g_clear_pointer(&program->instructions, g_ptr_array_unref);
    g_clear_pointer(&program->build, build_free);
    g_clear_pointer(&program->fixture, fixture_free);
    g_clear_pointer(&program->config, config_free);
    g_clear_pointer(&program->settings, settings_free);
    g_clear_pointer(&program->source, source_free);
    g_free(program->folder);
    g_free(program);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(KaratProgram, karat_program_free)

// True if there is no finding from the `first` on.
static bool report(const GPtrArray *findings, guint first, char **error) {
    if (first == findings->len)
        return true;
    g_autofree char *text = NULL;
    size_t size = 0;
    const Terminal terminal = {.stream = open_memstream(&text, &size), .verbosity = 1};
    for (guint i = first; terminal.stream && i < findings->len; i++)
        terminal_finding(&terminal, findings->pdata[i], NULL);
    if (terminal.stream)
        fclose(terminal.stream);
    return library_fail(error, "%s", text ? text : "there are findings");
}

static KaratProgram *finish(KaratProgram **program, char **error) {
    const Build *build = (*program)->build;
    if (!build->program) {
        report(build->findings, 0, error);
        return NULL;
    }
    (*program)->instructions = g_ptr_array_new();
    for (Cursor at = {.program = build->program}; cursor_next(&at);)
        g_ptr_array_add((*program)->instructions, (Instruction *)at.instruction);
    return g_steal_pointer(program);
}

static KaratProgram *refuse(const GError *cause, char **error) {
    library_fail(error, "%s", cause->message);
    return NULL;
}

KaratProgram *karat_program_read(const void *bytes, size_t size, const char *source, uint32_t flags,
                                 char **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) copy = g_bytes_new(bytes, size);
    g_autofree char *path = g_canonicalize_filename(source ? source : "program", NULL);
    const Artifact artifact = {format_detect(copy, &cause), copy,
                               .source_path = source ? path : NULL};
    if (!artifact.format)
        return refuse(cause, error);
    g_autoptr(KaratProgram) program = g_new0(KaratProgram, 1);
    program->source =
        source ? source_load(path, NULL, &cause) : source_from_text(path, NULL, "", 0, &cause);
    if (!program->source)
        return refuse(cause, error);
    Settings *settings = program->settings = settings_default(program->source, target_host());
    settings->root = program->folder = g_get_current_dir();
    settings->opt = flags & KARAT_UNOPTIMIZED ? 0 : DEFAULT_OPT_LEVEL;
    settings->debug = flags & KARAT_NO_DEBUG ? DEBUG_NONE : DEBUG_LINES;
    program->build = build_from_artifact(settings, &artifact);
    checker_run_rules(program->build, NULL);
    return finish(&program, error);
}

static const Case *one_case(const Fixture *fixture, const char *tags, GError **error) {
    g_autofree char *text =
        tags && *tags ? g_strdup_printf("[%s] allow: all", tags) : g_strdup("allow: all");
    g_autoptr(Directive) scope = directive_parse(text, (Origin){0}, error);
    g_autoptr(GPtrArray) keys = strings_new();
    const Case *found = NULL;
    guint count = 0;
    for (guint i = 0; scope && i < fixture->cases->len; i++) {
        const Case *test = fixture->cases->pdata[i];
        g_ptr_array_add(keys, g_strdup(test->key));
        if (scope_holds(scope, &test->axes, fixture->layers))
            found = test, count++;
    }
    g_autofree char *list = strings_join(keys, ", ");
    if (scope && count != 1)
        error_set(error, ERROR_INPUT, "the tags must leave one case of %s, not %u; it has %s",
                  fixture->name, count, list);
    return count == 1 ? found : NULL;
}

KaratProgram *karat_program_compile(const char *fixture, const char *tags, char **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = g_canonicalize_filename(fixture, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(KaratProgram) program = g_new0(KaratProgram, 1);
    if (!(program->config = config_load(folder, &cause)))
        return refuse(cause, error);
    g_autofree char *name = path_relative(path, program->config->fixtures);
    program->fixture = fixture_load(program->config, name);
    if (!report(program->fixture->findings, 0, error))
        return NULL;
    const Case *test = one_case(program->fixture, tags, &cause);
    if (!test)
        return refuse(cause, error);
    Checker checker = {0};
    program->build = checker_build(&checker, test, &(BuildOptions){.kinds = output_bit(OUTPUT_IR)});
    checker_reset(&checker);
    return finish(&program, error);
}

bool karat_program_verify(const KaratProgram *program, char **error) {
    return report(program->build->findings, 0, error);
}

bool karat_program_expect(KaratProgram *program, const char *expectation, char **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(Directive) directive = directive_parse(expectation, (Origin){0}, &cause);
    if (!directive)
        return library_fail(error, "%s", cause->message);
    GPtrArray *findings = program->build->findings;
    const guint before = findings->len;
    if (directive->scope->len > 0 || !expectation_check(program->build, directive))
        return library_fail(error,
                            "'%s' is no expectation of a program, such as `maps` or `count`, "
                            "or it has a scope",
                            expectation);
    const bool holds = report(findings, before, error);
    g_ptr_array_set_size(findings, (gint)before);
    return holds;
}

const char *karat_program_text(KaratProgram *program, const char *kind, char **error) {
    const int index = word_index(kind, output_names);
    const char *text = index >= 0 ? build_output(program->build, (OutputKind)index) : NULL;
    if (!text)
        library_fail(error, "this program has no text of the kind '%s'", kind);
    return text;
}

size_t karat_program_instruction_count(const KaratProgram *program) {
    return program->instructions->len;
}

static const Instruction *instruction_at(const KaratProgram *program, size_t index) {
    return index < program->instructions->len ? program->instructions->pdata[index] : NULL;
}

const char *karat_program_instruction(const KaratProgram *program, size_t index) {
    return instruction_at(program, index) ? instruction_at(program, index)->text : NULL;
}

bool karat_program_frame(const KaratProgram *program, size_t index, size_t depth,
                         KaratFrame *frame) {
    const Instruction *instruction = instruction_at(program, index);
    const Frame *found = instruction ? instruction->frame : NULL;
    for (; found && depth > 0; depth--)
        found = found->caller;
    if (found)
        *frame = (KaratFrame){found->function, found->file->path, found->line, found->column};
    return found != NULL;
}
