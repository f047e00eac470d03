#include "check/build.h"

#include "base/text.h"
#include "check/rules.h"
#include "check/verdict.h"

static Trace *start_trace(const Case *test, const BuildOptions *options) {
    const Directive *golden = case_directive(test, DIRECTIVE_GOLDEN);
    return trace_new(&(TraceOptions){
        .dump_dir = options->dump_dir,
        .case_id = test->id,
        .record_changes = options->kinds & 1U << OUTPUT_PASSES,
        .only_passes = golden ? strings_vector(golden->words) : NULL,
        .time_passes = options->time_passes,
    });
}

static Locator *start_locator(const Settings *settings) {
    g_autoptr(GPtrArray) roots = strings_new();
    g_ptr_array_add(roots, g_strdup(settings->root));
    g_ptr_array_add(roots, g_path_get_dirname(source_path(settings->source)));
    for (guint i = 0; i < settings->includes->len; i++)
        strings_add_once(roots, settings->includes->pdata[i]);
    Locator *locator = locator_new(strings_vector(roots));
    locator_set_main(locator, settings->source);
    return locator;
}

static Program *read_back(Build *build, const Artifact *artifact) {
    g_autoptr(GError) error = NULL;
    Program *program = artifact_read(artifact, &error);
    if (!program)
        findings_add(build->findings, CHECK_INVALID, build->test->fixture->path, 0,
                     "the compiler's output cannot be read: %s", error->message);
    return program;
}

static bool is_refused(const Build *build) {
    for (guint i = 0; i < build->findings->len; i++) {
        const Finding *finding = build->findings->pdata[i];
        if (finding->check == CHECK_DEVICE && finding->severity == SEVERITY_ERROR)
            return true;
    }
    return false;
}

// What can be told from the IR, before a back end fails on it in its own words.
static bool examine_module(Build *build, LLVMModuleRef module, bool keep_text) {
    if (keep_text) {
        g_autoptr(Program) program = read_back(
            build, &(Artifact){.format = FORMAT_LLVM, .module = module, .skip_validation = true});
        build->ir = program ? program_code(program) : NULL;
    }
    g_autoptr(GPtrArray) kernels = llvm_kernels(module);
    build->interface = interface_new(kernels, build->settings, build->findings);
    return !is_refused(build);
}

static void compile(Build *build, const BuildOptions *options) {
    Compilation *compilation = build->compilation;
    if (!interface_check_plane(build->settings, build->findings) || !compile_front(compilation))
        return;
    if (compilation->module &&
        !examine_module(build, compilation->module, options->kinds & 1U << OUTPUT_IR))
        return;
    if (!compile_back(compilation) || !(build->program = read_back(build, &compilation->artifact)))
        return;
    if (build->interface)
        interface_complete(build->interface, build->program->kernels, build->findings);
    else if (!build->program->invalid)
        build->interface = interface_new(build->program->kernels, build->settings, build->findings);
    if (is_refused(build))
        g_clear_pointer(&build->program, program_free);
}

static Build *build_start(const Case *test, const BuildOptions *options) {
    Build *build = g_new0(Build, 1);
    build->test = test;
    build->settings = case_settings(test);
    if (options->full_debug && !build->settings->keep_debug)
        build->settings->debug = DEBUG_FULL;
    if (options->timeout_seconds > 0)
        build->settings->timeout_seconds = options->timeout_seconds;
    build->trace = start_trace(test, options);
    build->compilation = compilation_new(
        build->settings, options->observer ? options->observer : trace_observer(build->trace));
    build->locator = start_locator(build->settings);
    build->findings = g_ptr_array_ref(build->compilation->findings);
    return build;
}

Build *build_new(const Case *test, const BuildOptions *options) {
    Build *build = build_start(test, options);
    compile(build, options);
    trace_finish(build->trace, build->compilation, build->findings);
    return build;
}

Build *build_from_artifact(const Case *test, const Artifact *artifact) {
    Build *build = build_start(test, &(BuildOptions){0});
    g_autoptr(GPtrArray) refusals = findings_new();
    build->program = read_back(build, artifact);
    if (build->program && !build->program->invalid)
        build->interface = interface_new(build->program->kernels, build->settings, refusals);
    return build;
}

void build_free(Build *build) {
    for (size_t kind = 0; kind < OUTPUT_TOTAL; kind++)
        g_free(build->outputs[kind]);
    g_free(build->ir);
    g_clear_pointer(&build->interface, interface_free);
    g_clear_pointer(&build->program, program_free);
    g_ptr_array_unref(build->findings);
    locator_free(build->locator);
    compilation_free(build->compilation);
    trace_free(build->trace);
    settings_free(build->settings);
    g_free(build);
}

void build_run_rules(Build *build, const Program *undebugged) {
    const Settings *settings = build->settings;
    if (!build->program)
        return;
    const bool includes_known = !settings->compiler && settings->language != LANGUAGE_OTHER &&
                                !source_is_assembly(settings->source);
    const RuleInput input = {
        .program = build->program,
        .locator = build->locator,
        .path = source_path(settings->source),
        .debug = settings->debug == DEBUG_NONE ? DEBUG_UNWANTED : DEBUG_WANTED,
        .unoptimized = settings->opt == 0 && !settings->pipeline,
        .includes = includes_known ? build->compilation->dependencies : NULL,
        .defines = settings->defines,
        .undebugged = undebugged,
    };
    rules_run(&input, build->findings);
    if (build->program->unvalidated)
        findings_add(build->findings, CHECK_INVALID, input.path, 0, "could not validate it: %s",
                     build->program->unvalidated)
            ->severity = SEVERITY_WARNING;
    verdict_weigh_rules(build->test, build->findings);
}
