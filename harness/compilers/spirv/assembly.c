// SPIR-V assembly as a fixture.
#include "base/text.h"
#include "compilers/spirv/job.h"
#include "formats/spirv/assembler.h"
#include "source/module_header.h"

static void note_command(const SpirvJob *job, const char *text, const char *name) {
    const int minor = spirv_assembly_version(text);
    g_autofree char *stated = minor >= 0 ? g_strdup_printf("spv1.%d", minor) : NULL;
    g_string_append_printf(job->command, " spirv-as --target-env %s -o \"$t\"",
                           stated ? stated : job->settings->arch);
    shell_append(job->command, name);
}

static bool compile_assembly(Compilation *compilation) {
    const Settings *settings = compilation->settings;
    g_auto(SpirvJob) job = {0};
    if (!spirv_job_init(&job, compilation, TAKES_ASSEMBLY))
        return false;
    g_autofree char *name = compile_path(settings, source_path(settings->source));
    const char *text = source_text(settings->source);
    note_command(&job, text, name);
    g_autoptr(GError) error = NULL;
    job.module = spirv_assemble(text, settings->arch, &error);
    if (job.module)
        return spirv_job_finish(&job, "spirv-as");
    g_string_append_printf(compilation->compiled->logs[STAGE_FRONT_END], "%s:%s\n", name,
                           error->message);
    return compilation_fail(compilation, NULL);
}

const Compiler spirv_assembly_compiler = {"builtin-spvasm", &spirv_format,
                                          .compile = compile_assembly};
