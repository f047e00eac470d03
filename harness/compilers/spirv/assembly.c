// SPIR-V assembly, through SPIRV-Tools' assembler.
#include "base/text.h"
#include "compilers/spirv/job.h"

static GBytes *assemble(const SpirvJob *job, const char *name) {
    const char *text = source_text(job->settings->source);
    spv_context context = spvContextCreate(job->environment);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    GBytes *module = NULL;
    if (spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) == SPV_SUCCESS)
        module = g_bytes_new(binary->code, binary->wordCount * sizeof *binary->code);
    else if (diagnostic)
        g_string_append_printf(job->compilation->compiled->logs[STAGE_FRONT_END],
                               "%s:%zu:%zu: error: %s\n", name, diagnostic->position.line + 1,
                               diagnostic->position.column + 1, diagnostic->error);
    spvDiagnosticDestroy(diagnostic);
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return module;
}

static bool compile_assembly(Compilation *compilation) {
    const Settings *settings = compilation->settings;
    g_auto(SpirvJob) job = {0};
    if (!spirv_job_init(&job, compilation))
        return false;
    g_autofree char *name = compile_path(settings, source_path(settings->source));
    g_string_append_printf(job.command, " spirv-as --target-env %s -o \"$t\"", settings->arch);
    shell_append(job.command, name);
    job.module = assemble(&job, name);
    return job.module ? spirv_job_finish(&job, "spirv-as") : compilation_fail(compilation, NULL);
}

const Compiler spirv_assembly_compiler = {"builtin-spvasm", &spirv_format,
                                          .compile = compile_assembly};
