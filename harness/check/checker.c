#include "check/checker.h"

#include "base/turns.h"
#include "build/listing.h"
#include "cache/case_inputs.h"
#include "check/expect.h"
#include "check/rules.h"
#include "check/unstable.h"
#include "check/verdict.h"
#include "golden/compare.h"
#include "golden/outputs.h"
#include "golden/toolchain.h"
#include "suite/discovery.h"

void checker_reset(Checker *checker) {
    g_clear_pointer(&checker->undebugged_id, g_free);
    g_clear_pointer(&checker->undebugged, program_free);
    g_clear_pointer(&checker->undebugged_inputs, inputs_free);
}

// Takes `inputs`, which may be NULL.
static void remember(Checker *checker, Build *build, Inputs *inputs) {
    checker_reset(checker);
    checker->undebugged_inputs = inputs;
    checker->undebugged_id = g_strdup(build->settings.id);
    checker->undebugged = g_steal_pointer(&build->program);
}

static Inputs *start_recording(const Checker *checker) {
    return checker->cache ? inputs_start() : NULL;
}

static Build *build_case(const Checker *checker, const Case *test, const BuildOptions *options) {
    if (checker->cache)
        case_inputs_before(test);
    Build *build = build_new(case_settings(test), options);
    if (checker->cache)
        case_inputs_after(test, build);
    return build;
}

static const Program *undebugged_program(Checker *checker, const Case *test) {
    const Case *twin = case_undebugged(test);
    if (!twin || case_settings(test)->allowed & check_bit(CHECK_DEBUG_CHANGES_CODE))
        return NULL;
    if (g_strcmp0(checker->undebugged_id, twin->id) != 0) {
        const BuildOptions options = {.timeout_seconds = checker->options.build.timeout_seconds};
        Inputs *inputs = start_recording(checker);
        g_autoptr(Build) build = build_case(checker, twin, &options);
        inputs_finish(inputs);
        remember(checker, build, inputs);
    }
    if (checker->undebugged_inputs)
        inputs_note_all(checker->undebugged_inputs);
    return checker->undebugged;
}

// OpLine and generated text have no place for them, and a module may never have had any.
static bool wants_variables(const Build *build) {
    const Settings *settings = &build->settings;
    const Format *format = build->compiled->artifact.format;
    const bool opline =
        !settings->target->is_processor &&
        (settings->spirv_debug == SPIRV_DEBUG_OPLINE || !settings->device.non_semantic_info);
    return settings->debug == DEBUG_FULL && !settings->keep_debug && !opline &&
           !(format && format->is_source);
}

void checker_run_rules(Build *build, const Program *undebugged) {
    const Settings *settings = &build->settings;
    if (!build->program)
        return;
    const RuleInput input = {
        .program = build->program,
        .locator = build->locator,
        .path = source_path(settings->source),
        .debug = settings->debug == DEBUG_NONE ? DEBUG_UNWANTED : DEBUG_WANTED,
        .wants_variables = wants_variables(build),
        .unoptimized = settings->opt == 0 && !settings->pipeline,
        .includes = build->compiled->lists_includes ? build->compiled->dependencies : NULL,
        .defines = settings->defines,
        .undebugged = undebugged,
    };
    rules_run(&input, build->findings);
    verdict_weigh_rules(settings, build->findings);
}

Build *checker_build(Checker *checker, const Case *test, const BuildOptions *options) {
    Build *build = build_case(checker, test, options);
    checker_run_rules(build, build->program ? undebugged_program(checker, test) : NULL);
    return build;
}

static void dump_with_symbols(const Build *build, const BuildOptions *options) {
    g_autoptr(Build) raised = build_new(&build->settings, options);
    const Finding *trouble = findings_find(raised->findings, CHECK_DUMP);
    if (trouble)
        findings_add(build->findings, CHECK_DUMP, trouble->file, 0, "%s", trouble->message)
            ->severity = trouble->severity;
}

static void check_stability(const CheckOptions *options, const Case *test, Build *build) {
    const guint before = build->findings->len;
    unstable_check(test, build, options->repeat);
    // Other warnings fail a run through the `lines` golden. No golden can hold this one.
    if (build->findings->len > before)
        ((Finding *)build->findings->pdata[before])->severity = SEVERITY_ERROR;
    verdict_weigh_rules(&build->settings, build->findings);
}

static void check_includes(const Config *config, Build *build) {
    const GPtrArray *includes = build->compiled->dependencies;
    for (guint i = 0; i < includes->len; i++) {
        uint32_t line = 0;
        if (discovery_role(config, includes->pdata[i], &line) == FILE_WITH_IDLE_DIRECTIVES)
            discovery_report_idle(includes->pdata[i], line, build->findings);
    }
}

static uint64_t checks_that_ran(const CheckOptions *options, const Build *build) {
    const bool refused_as_expected =
        settings_expect_error(&build->settings) && !findings_fail(build->findings);
    uint64_t ran =
        refused_as_expected || (build->program ? !build->program->invalid : build_succeeded(build))
            ? UINT64_MAX
            : 0;
    if (!options->compare_goldens)
        ran &= ~check_bit(CHECK_GOLDEN);
    return options->repeat > 0 ? ran : ran & ~check_bit(CHECK_UNSTABLE);
}

// All that does not depend on the goldens.
static Checked compile_and_check(Checker *checker, const Case *test) {
    const CheckOptions *options = &checker->options;
    const uint32_t goldens = options->compare_goldens ? case_settings(test)->goldens : 0;
    BuildOptions wanted = options->build;
    wanted.kinds = expectations_kinds(case_settings(test)) | goldens;
    wanted.dump_dir = wanted.full_debug ? NULL : wanted.dump_dir;
    wanted.full_debug = false;
    Build *build = checker_build(checker, test, &wanted);
    if (options->build.full_debug && options->build.dump_dir)
        dump_with_symbols(build, &options->build);
    if (options->repeat > 0 && build->program)
        check_stability(options, test, build);
    check_includes(test->fixture->config, build);
    expectations_check(build);
    const Checked checked = {build, .ran = checks_that_ran(options, build)};
    const uint32_t kinds = build_is_sound(build) ? goldens : 0;
    for (OutputKind kind = 0; kind < OUTPUT_TOTAL; kind++)
        if (kinds & output_bit(kind))
            build_output(build, kind);
    return checked;
}

static CaseResult *conclude(const CheckOptions *options, const Case *test, const Checked *checked) {
    Build *build = checked->build;
    CaseResult *result = verdict_begin(test);
    if (options->compare_goldens)
        case_compare_goldens(test, build, result);
    verdict_apply_known_bugs(&build->settings, checked->ran, build->findings);
    verdict_conclude(result, build->findings, test->fixture->config->root);
    json_array_extend(result->kernels, build_kernels(build));
    result->pass_times = json_incref(build->pass_times);
    return result;
}

// A listing shows the findings about goldens too, so one is kept only where there are none.
static CaseResult *check_from_cache(const Checker *checker, const Case *test, Build **built) {
    Checked checked = {0};
    // Goldens of format 1 are compared with the program, which the cache does not keep.
    if (!checker->cache || toolchain_has_old_format(test->fixture->config) ||
        !cache_get(checker->cache, test, &checked))
        return NULL;
    g_autoptr(Build) build = checked.build;
    g_autoptr(CaseResult) result = conclude(&checker->options, test, &checked);
    result->listing = checked.listing;
    result->cached = true;
    if (checker->options.listing && (!result->listing || result->differences->len > 0))
        return NULL;
    if (!checker->options.listing)
        g_clear_pointer(&result->listing, g_free);
    *built = g_steal_pointer(&build);
    return g_steal_pointer(&result);
}

static char *listing_of(const Build *build) {
    return listing_new(&(ListingInput){build->program, build->locator, build->settings.root,
                                       build_path(build), build->findings});
}

CaseResult *checker_check(Checker *checker, const Case *test, Build **built) {
    CaseResult *result = check_from_cache(checker, test, built);
    if (result)
        return result;
    g_autoptr(Inputs) inputs = start_recording(checker);
    Checked checked = compile_and_check(checker, test);
    Build *build = *built = checked.build;
    turn_pass();
    g_autoptr(GVariant) findings = inputs ? findings_pack(build->findings) : NULL;
    // The goldens are no inputs: each run reads them afresh.
    inputs_pause(inputs);
    result = conclude(&checker->options, test, &checked);
    inputs_resume(inputs);
    result->listing = checker->options.listing ? listing_of(build) : NULL;
    inputs_finish(inputs);
    checked.listing = result->differences->len == 0 ? result->listing : NULL;
    if (inputs && !findings_are_transient(build->findings))
        cache_put(checker->cache, test, &checked, findings, inputs);
    if (test->axes.debug == DEBUG_NONE)
        remember(checker, build, g_steal_pointer(&inputs));
    return result;
}
