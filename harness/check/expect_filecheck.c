// `filecheck`: LLVM's own FileCheck, with the fixture's CHECK lines, over one of the outputs.
#include "base/bounds.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "check/expect.h"
#include "golden/outputs.h"

static Process *run_filecheck(const Build *build, const FileCheck *filecheck, const char *code,
                              const char *folder, GError **error) {
    const char *checks = source_text(build->settings.source);
    g_autofree char *code_path = g_build_filename(folder, output_names[filecheck->kind], NULL);
    g_autofree char *input = g_strconcat("--input-file=", output_names[filecheck->kind], NULL);
    g_autofree char *checks_path = g_build_filename(folder, "checks", NULL);
    if (!file_write(code_path, code, strlen(code), error) ||
        !file_write(checks_path, checks, strlen(checks), error))
        return NULL;
    g_autofree char *list = strings_join(filecheck->prefixes, ",");
    g_autofree char *prefixes = g_strconcat("--check-prefixes=", list, NULL);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    const char *const fixed[] = {(KARAT_LLVM_BINDIR "/FileCheck"), "checks", input, prefixes,
                                 "--dump-input=never"};
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        g_ptr_array_add(arguments, (char *)fixed[i]);
    g_ptr_array_extend(arguments, (GPtrArray *)filecheck->options, NULL, NULL);
    return process_run(
        &(Command){
            .arguments = strings_vector(arguments),
            .environment = (const char *[]){"FILECHECK_OPTS=", NULL},
            .folder = folder,
            .timeout_seconds = build->settings.timeout_seconds,
            .output_limit = MAX_SOURCE_BYTES,
        },
        error);
}

void expect_filecheck(Build *build, const Directive *directive) {
    const FileCheck *filecheck = &directive->value.filecheck;
    const char *code = filecheck->prefixes->len > 0
                           ? expectation_output(build, CHECK_FILECHECK, directive, filecheck->kind)
                           : NULL;
    if (!code)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(Scratch) scratch = scratch_new(&error);
    g_autoptr(Process) process =
        scratch ? run_filecheck(build, filecheck, code, scratch->path, &error) : NULL;
    if (!process) {
        expectation_fail(build, CHECK_MACHINE, directive, "%s", error->message);
        return;
    }
    if (process_succeeded(process))
        return;
    // Status 1 is a mismatch. Any other means that the CHECK lines themselves are at fault.
    const Check check =
        process->end == PROCESS_EXITED && process->code == 1 ? CHECK_FILECHECK : CHECK_DIRECTIVE;
    const char *output = process->output->str;
    g_autofree char *place = g_strconcat(build_path(build), ":", NULL);
    g_autofree char *words = text_replace(output, "checks:", place);
    g_autofree char *prefixes = strings_join(filecheck->prefixes, ", ");
    Finding *finding =
        expectation_fail(build, check, directive, "FileCheck rejects the %s, for %s\n%s",
                         output_names[filecheck->kind], prefixes, words);
    if (g_str_has_prefix(output, "checks:")) {
        g_free(finding->file);
        finding->file = g_strdup(build_path(build));
        finding->line = (uint32_t)g_ascii_strtoull(output + strlen("checks:"), NULL, 10);
    }
}
