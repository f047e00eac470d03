// From a front end's SPIR-V to the artifact.
#include "base/text.h"
#include "base/turns.h"
#include "bridge/spirv_opt.h"
#include "compilers/spirv/job.h"
#include "formats/spirv/validate.h"

static bool is_valid(SpirvJob *job, bool before_legalising, char **why) {
    g_auto(SpirvVerdict) verdict =
        spirv_judge_bytes(job->module, (SpirvQuestion){.environment = job->settings->arch,
                                                       .before_legalising = before_legalising});
    spirv_job_step(job, STAGE_VALIDATOR, "spirv-val", NULL);
    *why = g_steal_pointer(&verdict.invalid);
    return !*why;
}

// HLSL needs legalising only where it passes resources around, so `opt: 0` mostly stays as it is.
static bool needs_legalising(SpirvJob *job) {
    g_autofree char *why = NULL;
    return job->input == TAKES_HLSL && (job->settings->opt > 0 || !is_valid(job, false, &why));
}

static GPtrArray *pass_flags(SpirvJob *job) {
    const Settings *settings = job->settings;
    GPtrArray *flags = strings_new();
    g_auto(GStrv) listed = g_strsplit_set(settings->pipeline ? settings->pipeline : "", ", \t", -1);
    for (char **pass = listed; *pass; pass++)
        if (**pass && !word_equal(settings->pipeline, "none"))
            g_ptr_array_add(flags, g_strconcat(**pass == '-' ? "" : "--", *pass, NULL));
    if (settings->pipeline)
        return flags;
    if (needs_legalising(job))
        g_ptr_array_add(flags, g_strdup("--legalize-hlsl"));
    if (settings->opt > 0 && job->is_specialised)
        g_ptr_array_add(flags, g_strdup("--fold-spec-const-op-composite"));
    if (settings->opt > 0)
        g_ptr_array_add(flags, g_strdup(job->switches & JOB_FOR_SIZE ? "-Os" : "-O"));
    return flags;
}

static SpirvOptimiser optimiser_for(const SpirvJob *job, const char *const *flags, GString *log) {
    return (SpirvOptimiser){job->environment, flags, job->switches & JOB_PRESERVE_BINDINGS,
                            sink_into(log)};
}

static GBytes *run_passes(const SpirvOptimiser *optimiser, GBytes *module) {
    size_t size = 0;
    const uint32_t *words = g_bytes_get_data(module, &size);
    g_autoptr(GString) output = g_string_new(NULL);
    if (!bridge_spirv_optimise(optimiser, words, size / sizeof *words, sink_into(output)))
        return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&output));
}

// A flag such as -O stands for many passes. Any other keeps its own arguments.
static GPtrArray *single_passes(const SpirvJob *job, const GPtrArray *flags, GString *log) {
    GPtrArray *passes = strings_new();
    for (guint i = 0; i < flags->len; i++) {
        const char *const one[] = {flags->pdata[i], NULL};
        const SpirvOptimiser optimiser = optimiser_for(job, one, log);
        g_autoptr(GString) listed = g_string_new(NULL);
        bridge_spirv_pass_names(&optimiser, sink_into(listed));
        g_auto(GStrv) names = g_strsplit(g_strchomp(listed->str), "\n", -1);
        if (g_strv_length(names) == 1)
            g_ptr_array_add(passes, g_strdup(one[0]));
        for (char **name = names; *name && names[1]; name++)
            g_ptr_array_add(passes, g_strconcat("--", *name, NULL));
    }
    return passes;
}

// For the observer alone: the artifact always comes from one run of all the passes.
static void watch_passes(SpirvJob *job, const GPtrArray *flags) {
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(GPtrArray) passes = single_passes(job, flags, log);
    g_autoptr(GBytes) module = g_bytes_ref(job->module);
    job->step_start = g_get_monotonic_time();
    for (guint i = 0; i < passes->len; i++) {
        const char *const one[] = {passes->pdata[i], NULL};
        const SpirvOptimiser optimiser = optimiser_for(job, one, log);
        GBytes *next = run_passes(&optimiser, module);
        if (!next)
            return;
        g_bytes_unref(module);
        module = next;
        const char *name = one[0] + strspn(one[0], "-");
        g_autofree char *bare = g_strndup(name, strcspn(name, "="));
        spirv_job_step(job, STAGE_OPTIMISER, bare, module);
    }
}

static void note_command(const SpirvJob *job, const GPtrArray *flags) {
    g_autoptr(GString) step = g_string_new(NULL);
    g_string_printf(step, "spirv-opt --target-env=%s --skip-validation%s", job->settings->arch,
                    job->switches & JOB_PRESERVE_BINDINGS ? " --preserve-bindings" : "");
    for (guint i = 0; i < flags->len; i++)
        shell_append(step, flags->pdata[i]);
    g_string_append_printf(job->command, " && %s \"$t\" -o \"$t\"", step->str);
    g_string_append(step, " \"$input\" -o /dev/null");
    observer_checkpoint(job->compilation->observer, "spv", job->module, step->str);
}

// spirv-opt's own words do not say that it is the one that is too old.
static bool fail_optimiser(const SpirvJob *job) {
    g_auto(SpirvVerdict) verdict =
        spirv_judge_bytes(job->module, (SpirvQuestion){.environment = job->settings->arch});
    if (verdict.unvalidated)
        g_string_append_printf(job->compilation->compiled->logs[STAGE_OPTIMISER],
                               "note: the module has what is newer than the linked SPIRV-Tools %s: "
                               "build karat with a newer one, or use an external compiler\n",
                               spirv_tools_version());
    return compilation_fail(job->compilation, NULL);
}

static bool optimise(SpirvJob *job, const GPtrArray *flags, const char *front_end) {
    Compilation *compilation = job->compilation;
    // The optimiser crashes on a bad module.
    g_autofree char *why = NULL;
    if (!is_valid(job, job->input == TAKES_HLSL, &why)) {
        g_string_append_printf(compilation->compiled->logs[STAGE_VALIDATOR], "error: %s\n", why);
        findings_add(compilation->compiled->findings, CHECK_INVALID,
                     source_path(job->settings->source), 0,
                     "the validator rejects the module that %s wrote\n%s", front_end, why);
        return false;
    }
    note_command(job, flags);
    if (observer_wants_passes(compilation->observer))
        watch_passes(job, flags);
    const SpirvOptimiser optimiser =
        optimiser_for(job, strings_vector(flags), compilation->compiled->logs[STAGE_OPTIMISER]);
    GBytes *optimised = run_passes(&optimiser, job->module);
    if (!optimised)
        return fail_optimiser(job);
    g_bytes_unref(job->module);
    job->module = optimised;
    return true;
}

bool spirv_job_finish(SpirvJob *job, const char *front_end) {
    Compilation *compilation = job->compilation;
    turn_pass();
    if (!job->settings->keep_debug) {
        g_autoptr(GBytes) whole = job->module;
        job->module = spirv_lower_debug_level(whole, job->settings->debug);
    }
    g_autoptr(GBytes) general = g_bytes_ref(job->module);
    if (!spirv_specialise(compilation, &job->module))
        return false;
    job->is_specialised = job->module != general;
    spirv_job_step(job, STAGE_FRONT_END, front_end, job->module);
    observer_bytes(compilation->observer, "input.spv", job->module);
    g_autoptr(GPtrArray) flags = pass_flags(job);
    if (flags->len > 0 && !optimise(job, flags, front_end))
        return false;
    observer_bytes(compilation->observer, "module.spv", job->module);
    compilation->compiled->artifact = (Artifact){.format = &spirv_format,
                                                 .bytes = g_steal_pointer(&job->module),
                                                 .environment = job->settings->arch};
    return true;
}
