#include "compilers/spirv/job.h"

#include <glslang/build_info.h>

#include "base/text.h"
#include "bridge/glslang.h"

enum {
    TAKES_SHADERS = TAKES_GLSL | TAKES_HLSL,
    TAKES_ALL = TAKES_SHADERS | TAKES_ASSEMBLY,
    FRONT_END_SWITCHES = JOB_PRESERVE_BINDINGS - 1,
};

// glslangValidator's and spirv-opt's names for them.
static const struct {
    const char *flag;
    uint32_t bit;
    uint32_t inputs; // that it applies to
} flags[] = {
    {"--auto-map-bindings", GLSLANG_MAP_BINDINGS, TAKES_SHADERS},
    {"--amb", GLSLANG_MAP_BINDINGS, TAKES_SHADERS},
    {"--auto-map-locations", GLSLANG_MAP_LOCATIONS, TAKES_SHADERS},
    {"--aml", GLSLANG_MAP_LOCATIONS, TAKES_SHADERS},
    {"--hlsl-enable-16bit-types", GLSLANG_16_BIT_TYPES, TAKES_HLSL},
    {"--keep-uncalled", GLSLANG_KEEP_UNCALLED, TAKES_SHADERS},
    {"--relaxed-errors", GLSLANG_RELAXED, TAKES_SHADERS},
    {"-w", GLSLANG_NO_WARNINGS, TAKES_SHADERS},
    {"--preserve-bindings", JOB_PRESERVE_BINDINGS, TAKES_ALL},
    {"-Os", JOB_FOR_SIZE, TAKES_ALL},
};

const char *glslang_version(void) {
    return G_STRINGIFY(GLSLANG_VERSION_MAJOR) "." G_STRINGIFY(
        GLSLANG_VERSION_MINOR) "." G_STRINGIFY(GLSLANG_VERSION_PATCH);
}

const char *spirv_tools_version(void) {
    const char *version = spvSoftwareVersionString();
    return version + (*version == 'v');
}

// Why the flag cannot be honoured, or NULL.
static char *take_flag(SpirvJob *job, const char *flag) {
    const char *names[G_N_ELEMENTS(flags) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        names[i] = flags[i].flag;
    const int index = word_index(flag, names);
    if (index < 0)
        return word_unknown("flag for glslang and spirv-opt", flag, names);
    if (!(flags[index].inputs & job->input))
        return g_strdup_printf(
            "%s is for %s, and does nothing to this file: remove it, or scope it", flag,
            flags[index].inputs == TAKES_HLSL ? "HLSL" : "GLSL and HLSL");
    if (flags[index].bit == JOB_FOR_SIZE && (job->settings->pipeline || job->settings->opt == 0))
        return g_strdup(job->settings->pipeline
                            ? "-Os does nothing beside `pipeline:`: list it there"
                            : "-Os does nothing at `opt: 0`: scope it, as in `[!O0] flags: -Os`");
    job->switches |= flags[index].bit;
    return NULL;
}

bool spirv_job_init(SpirvJob *job, Compilation *compilation, SpirvInput input) {
    const Settings *settings = compilation->settings;
    *job = (SpirvJob){
        .compilation = compilation,
        .settings = settings,
        .input = input,
        .step_start = g_get_monotonic_time(),
        .command = g_string_new("(cd"),
    };
    spvParseTargetEnv(settings->arch, &job->environment);
    shell_append(job->command, settings->root);
    g_string_append(job->command, " && t=$(mktemp) && trap 'rm \"$t\"' EXIT &&");
    for (guint i = 0; i < settings->flags->len; i++) {
        g_autofree char *refusal = take_flag(job, settings->flags->pdata[i]);
        if (refusal) {
            findings_add(compilation->compiled->findings, CHECK_DIRECTIVE,
                         source_path(settings->source), 0, "%s", refusal);
            return false;
        }
    }
    return true;
}

void spirv_job_append_front_flags(const SpirvJob *job) {
    uint32_t left = job->switches & FRONT_END_SWITCHES;
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        if (left & flags[i].bit)
            shell_append(job->command, flags[i].flag);
        left &= ~flags[i].bit;
    }
}

void spirv_job_clear(SpirvJob *job) {
    if (!job->command)
        return;
    g_string_append(job->command, " && spirv-dis \"$t\")");
    g_ptr_array_add(job->compilation->compiled->commands, g_string_free(job->command, FALSE));
    g_clear_pointer(&job->module, g_bytes_unref);
}

// The observer's own time is no part of the next step.
void spirv_job_step(SpirvJob *job, Stage stage, const char *name, GBytes *module) {
    const Artifact code = {.format = &spirv_format,
                           .bytes = module,
                           .environment = job->settings->arch,
                           .skip_validation = true};
    observer_pass(
        job->compilation->observer,
        &(PassEvent){
            .stage = stage,
            .name = name,
            .seconds = (double)(g_get_monotonic_time() - job->step_start) / G_USEC_PER_SEC,
            .code = module ? &code : NULL,
        });
    job->step_start = g_get_monotonic_time();
}
