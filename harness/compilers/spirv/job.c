#include "compilers/spirv/job.h"

#include <glslang/build_info.h>

#include "base/text.h"
#include "bridge/glslang.h"

// glslangValidator's names for them.
static const struct {
    const char *flag;
    uint32_t bit;
} front_flags[] = {
    {"--auto-map-bindings", GLSLANG_MAP_BINDINGS},
    {"--amb", GLSLANG_MAP_BINDINGS},
    {"--hlsl-enable-16bit-types", GLSLANG_16_BIT_TYPES},
    {"--keep-uncalled", GLSLANG_KEEP_UNCALLED},
    {"--relaxed-errors", GLSLANG_RELAXED},
    {"-w", GLSLANG_NO_WARNINGS},
};

enum { FRONT_FLAG_TOTAL = G_N_ELEMENTS(front_flags) };

const char *glslang_version(void) {
    return G_STRINGIFY(GLSLANG_VERSION_MAJOR) "." G_STRINGIFY(
        GLSLANG_VERSION_MINOR) "." G_STRINGIFY(GLSLANG_VERSION_PATCH);
}

const char *spirv_tools_version(void) {
    const char *version = spvSoftwareVersionString();
    return version + (*version == 'v');
}

static bool take_flag(SpirvJob *job, const char *flag) {
    const char *names[FRONT_FLAG_TOTAL + 3] = {[FRONT_FLAG_TOTAL] = "--preserve-bindings", "-Os"};
    for (size_t i = 0; i < FRONT_FLAG_TOTAL; i++)
        names[i] = front_flags[i].flag;
    const int index = word_index(flag, names);
    if (index < 0) {
        g_autofree char *message = word_unknown("flag for glslang and spirv-opt", flag, names);
        findings_add(job->compilation->compiled->findings, CHECK_DIRECTIVE,
                     source_path(job->settings->source), 0, "%s", message);
        return false;
    }
    job->switches |= index < FRONT_FLAG_TOTAL ? front_flags[index].bit : 0;
    job->preserve_bindings |= index == FRONT_FLAG_TOTAL;
    job->for_size |= index == FRONT_FLAG_TOTAL + 1;
    return true;
}

bool spirv_job_init(SpirvJob *job, Compilation *compilation) {
    const Settings *settings = compilation->settings;
    *job = (SpirvJob){
        .compilation = compilation,
        .settings = settings,
        .is_hlsl = settings->compiler == &hlsl_compiler,
        .step_start = g_get_monotonic_time(),
        .command = g_string_new("(cd"),
    };
    spvParseTargetEnv(settings->arch, &job->environment);
    shell_append(job->command, settings->root);
    g_string_append(job->command, " && t=$(mktemp) && trap 'rm \"$t\"' EXIT &&");
    for (guint i = 0; i < settings->flags->len; i++)
        if (!take_flag(job, settings->flags->pdata[i]))
            return false;
    return true;
}

void spirv_job_append_front_flags(const SpirvJob *job) {
    for (size_t i = 0; i < FRONT_FLAG_TOTAL; i++)
        if (strings_contain(job->settings->flags, front_flags[i].flag))
            shell_append(job->command, front_flags[i].flag);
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
