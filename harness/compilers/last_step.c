#include "compilers/last_step.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

bool last_step_is_ready(const Target *target, GError **error) {
    for (const char *const *program = target->last_step->programs; *program; program++) {
        g_autofree char *found = g_find_program_in_path(*program);
        if (!found)
            return error_set(error, ERROR_MACHINE,
                             "the target %s needs %s, which is not on the PATH: get it from %s",
                             target->name, *program, target->last_step->source);
    }
    return true;
}

char *last_step_version(const char *program) {
    g_autoptr(Process) process =
        process_run(&(Command){.arguments = (const char *[]){program, "--version", NULL},
                               .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                               .output_limit = MEBIBYTE},
                    NULL);
    const char *mark = process ? strstr(process->output->str, ", V") : NULL;
    return mark ? g_strndup(mark + strlen(", V"), strcspn(mark + strlen(", V"), "\n")) : NULL;
}

static bool fail(const Compilation *compilation, Check check, const char *message) {
    findings_add(compilation->compiled->findings, check, source_path(compilation->settings->source),
                 0, "%s", message);
    return false;
}

// None of the other ends is a refusal that `error:` may expect.
static bool judge(Compilation *compilation, const Process *process, const char *program) {
    g_string_append(compilation->compiled->logs[STAGE_BACK_END], process->output->str);
    if (process_succeeded(process))
        return true;
    g_autofree char *end = process_end_text(process->end, process->code);
    g_autofree char *summary = g_strdup_printf("%s %s", program, end);
    if (process->end == PROCESS_EXITED)
        return compilation_fail(compilation, summary);
    return fail(compilation, process->end == PROCESS_TIMED_OUT ? CHECK_TIMEOUT : CHECK_CRASH,
                summary);
}

static void note_command(const Compilation *compilation, const GPtrArray *words) {
    GString *line = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++)
        shell_append(line, words->pdata[i]);
    g_ptr_array_add(compilation->compiled->commands, g_string_free(line, FALSE));
}

static Process *run_words(const Settings *settings, const GPtrArray *words, const char *folder,
                          GError **error) {
    return process_run(&(Command){.arguments = strings_vector(words),
                                  .folder = folder,
                                  .timeout_seconds = settings->timeout_seconds,
                                  .output_limit = MEBIBYTE},
                       error);
}

// Only the program knows which imports it supplies itself, and linked code has the truer figures.
static Process *run_step(const Settings *settings, GPtrArray *words, const char *folder,
                         GError **error) {
    const LastStep *step = settings->target->last_step;
    g_autoptr(Process) linked = run_words(settings, words, folder, error);
    if (!linked || process_succeeded(linked) ||
        !strstr(linked->output->str, step->unlinked_message))
        return g_steal_pointer(&linked);
    strings_add_once(words, step->unlinked_option);
    return run_words(settings, words, folder, error);
}

// Without an error, a failure has its finding.
static GBytes *run_in(Compilation *compilation, const char *folder, GError **error) {
    const Settings *settings = compilation->settings;
    const LastStep *step = settings->target->last_step;
    const char *input = step->from->backend(settings->arch, settings->plane).file_name;
    g_autofree char *input_path = g_build_filename(folder, input, NULL);
    g_autofree char *output_path = g_build_filename(folder, step->file_name, NULL);
    g_autoptr(GPtrArray) words = strings_new();
    step->command(words, settings->arch, settings->opt, settings->debug, input);
    size_t size = 0;
    const void *data = g_bytes_get_data(compilation->compiled->artifact.bytes, &size);
    if (!file_write(input_path, data, size, error))
        return NULL;
    g_autoptr(Process) process = run_step(settings, words, folder, error);
    note_command(compilation, words);
    return process && judge(compilation, process, words->pdata[0])
               ? file_read(output_path, MAX_ARTIFACT_BYTES, "an artifact", error)
               : NULL;
}

bool last_step_run(Compilation *compilation) {
    const Target *target = compilation->settings->target;
    g_autoptr(GError) error = NULL;
    g_autoptr(Scratch) scratch = last_step_is_ready(target, &error) ? scratch_new(&error) : NULL;
    GBytes *bytes = scratch ? run_in(compilation, scratch->path, &error) : NULL;
    if (!bytes)
        return error && fail(compilation, CHECK_MACHINE, error->message);
    Artifact *artifact = &compilation->compiled->artifact;
    g_bytes_unref(artifact->bytes);
    artifact->bytes = bytes;
    artifact->format = target->format;
    return true;
}
