#include "build/build.h"

#include "base/text.h"
#include "base/turns.h"
#include "compilers/compiler.h"
#include "model/coverage.h"
#include "passes/trace.h"
#include "source/stage.h"

static Locator *start_locator(const Settings *settings) {
    g_autoptr(GPtrArray) roots = strings_new();
    g_ptr_array_add(roots, g_strdup(settings->root));
    g_ptr_array_add(roots, g_path_get_dirname(source_path(settings->source)));
    for (guint i = 0; i < settings->includes->len; i++)
        strings_add_once(roots, settings->includes->pdata[i]);
    Locator *locator = locator_new(strings_vector(roots), settings->languages);
    locator_set_main(locator, settings->source);
    if (settings->compiler)
        locator_set_compiled_here(locator, settings->defines);
    return locator;
}

static Program *read_back(Build *build, const Artifact *artifact) {
    g_autoptr(GError) error = NULL;
    Program *program = artifact_read(artifact, &error);
    if (!program)
        findings_add(
            build->findings, error_kind(error) == ERROR_MACHINE ? CHECK_MACHINE : CHECK_INVALID,
            build_path(build), 0, "the compiler's output cannot be read: %s", error->message);
    else
        coverage_measure(program, build->settings.debug);
    return program;
}

static bool has_refusal(const GPtrArray *findings) {
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->check == CHECK_DEVICE && finding->severity == SEVERITY_ERROR)
            return true;
    }
    return false;
}

static bool device_admits(GPtrArray *kernels, const Settings *settings) {
    g_autoptr(GPtrArray) findings = findings_new();
    interface_free(interface_new(kernels, settings, findings));
    return !has_refusal(findings);
}

static void run_compiler(Build *build, const BuildOptions *options) {
    const Settings *settings = &build->settings;
    g_autoptr(Trace) trace = trace_new(&(TraceOptions){
        .dump_dir = options->dump_dir,
        .case_id = settings->id,
        .record_changes = options->kinds & output_bit(OUTPUT_PASSES),
        .only_passes = settings->only_passes,
        .time_passes = options->time_passes,
    });
    const uint32_t texts = output_bit(OUTPUT_ASSEMBLY) | output_bit(OUTPUT_LOG);
    const bool only_assembly =
        settings->only_assembly && !(options->kinds & ~texts) && !options->observer;
    const Compilation compilation = {
        .settings = settings,
        .observer = options->observer ? options->observer : trace_observer(trace),
        .wants_ir = options->kinds & output_bit(OUTPUT_IR),
        .wants_assembly = options->kinds & output_bit(OUTPUT_ASSEMBLY),
        .only_assembly = only_assembly,
        .admits = only_assembly ? NULL : device_admits,
    };
    build->compiled =
        interface_check_plane(settings, build->findings) ? compile(compilation) : compiled_new();
    g_ptr_array_extend_and_steal(build->findings, build->compiled->findings);
    build->compiled->findings = findings_new();
    trace_finish(trace, build->compiled, build_path(build), build->findings);
    build->pass_changes = trace_changes(trace);
    build->pass_times = trace_times(trace);
}

static void check_target(Build *build) {
    const Settings *settings = &build->settings;
    const Program *program = build->program;
    if (!program->triple ||
        target_fits(settings->target, settings->arch, program->triple, program->cpu))
        return;
    Finding *finding = findings_add(build->findings, CHECK_TARGET, build_path(build), 0,
                                    "the case is for %s-%s, and the artifact for %s%s%s",
                                    settings->target->name, settings->arch, program->triple,
                                    program->cpu ? " " : "", program->cpu ? program->cpu : "");
    const char *arch = NULL;
    const Target *target = target_of_module(program->triple, program->cpu, &arch);
    if (target && target_fits(target, arch, program->triple, program->cpu))
        finding_append(finding, "give the compiler {arch}, or write `targets: %s:%s`", target->name,
                       arch);
}

// `compute` is also the stage of a shader that states none.
static void check_stage(Build *build) {
    const char *wanted = build->settings.stage;
    if (!wanted || (g_str_equal(wanted, "compute") && !shader_stage_of(build_path(build))))
        return;
    const char *other = NULL;
    for (guint i = 0; i < build->program->kernels->len; i++) {
        const char *stage = ((const Kernel *)build->program->kernels->pdata[i])->stage;
        if (g_strcmp0(stage, wanted) == 0)
            return;
        other = stage ? stage : other;
    }
    if (other)
        findings_add(build->findings, CHECK_TARGET, build_path(build), 0,
                     "the case is for the %s stage, and the artifact for %s\n"
                     "give the compiler {stage}, or write `stage: %s`",
                     wanted, other, other);
}

static void check_runnable(Build *build) {
    g_autofree char *refusal =
        device_refuse_code(&build->settings.device, build->program->triple, build->program->cpu);
    if (refusal)
        findings_add(build->findings, CHECK_DEVICE, build_path(build), 0, "%s", refusal);
}

static void read_compiled(Build *build, uint32_t kinds) {
    const Compiled *compiled = build->compiled;
    Artifact artifact = compiled->artifact;
    artifact.plane = build->settings.plane;
    artifact.path = artifact.path ? artifact.path : build_path(build);
    artifact.skip_variables =
        build->settings.debug != DEBUG_FULL && !(kinds & output_bit(OUTPUT_DEBUG));
    if (compiled->kernels)
        build->interface = interface_new(compiled->kernels, &build->settings, build->findings);
    if (!artifact.bytes || !(build->program = read_back(build, &artifact)))
        return;
    if (compiled->validated)
        build->program->unvalidated = NULL;
    check_target(build);
    check_stage(build);
    check_runnable(build);
    if (build->interface)
        interface_complete(build->interface, build->program->kernels, build->findings);
    else if (!build->program->invalid)
        build->interface =
            interface_new(build->program->kernels, &build->settings, build->findings);
    if (has_refusal(build->findings))
        g_clear_pointer(&build->program, program_free);
}

static Build *build_start(const Settings *settings) {
    Build *build = g_new(Build, 1);
    *build = (Build){*settings, .locator = start_locator(settings), .findings = findings_new()};
    return build;
}

Build *build_new(const Settings *settings, const BuildOptions *options) {
    Build *build = build_start(settings);
    if (options->full_debug && !settings->keep_debug)
        build->settings.debug = DEBUG_FULL;
    if (options->timeout_seconds > 0)
        build->settings.timeout_seconds = options->timeout_seconds;
    run_compiler(build, options);
    turn_pass();
    read_compiled(build, options->kinds);
    return build;
}

Build *build_from_artifact(const Settings *settings, const Artifact *artifact) {
    Build *build = build_empty(settings);
    g_autoptr(GPtrArray) refusals = findings_new();
    build->program = read_back(build, artifact);
    if (build->program && !build->program->invalid)
        build->interface = interface_new(build->program->kernels, &build->settings, refusals);
    return build;
}

Build *build_empty(const Settings *settings) {
    Build *build = build_start(settings);
    build->compiled = compiled_new();
    return build;
}

bool build_is_sound(const Build *build) {
    if (settings_expect_error(&build->settings))
        return !findings_fail(build->findings);
    return build->was_valid || (build->program && !build->program->invalid);
}

json_t *build_kernels(Build *build) {
    if (!build->kernels)
        build->kernels = build->interface ? interface_json(build->interface) : json_array();
    return build->kernels;
}

const Liveness *build_liveness(Build *build) {
    if (!build->liveness)
        build->liveness = liveness_new(build->program);
    return build->liveness;
}

void build_free(Build *build) {
    g_clear_pointer(&build->liveness, liveness_free);
    for (size_t kind = 0; kind < OUTPUT_TOTAL; kind++)
        g_free(build->outputs[kind]);
    g_free(build->pass_changes);
    g_clear_pointer(&build->by_line, g_hash_table_unref);
    json_decref(build->pass_times);
    json_decref(build->kernels);
    g_clear_pointer(&build->interface, interface_free);
    g_clear_pointer(&build->program, program_free);
    g_ptr_array_unref(build->findings);
    locator_free(build->locator);
    compiled_free(build->compiled);
    g_free(build);
}
