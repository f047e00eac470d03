// Each check, failing through the real binary.
#include "tests/e2e/samples.h"

TEST(a_missing_golden_fails_and_run_writes_none) {
    put_glsl("");
    assert_has(karat(1, "run"), "[missing-golden]");
    ck_assert(!exists("golden"));
    assert_has(karat(0, "update"), "created " SPIRV_GOLDEN ".code");
    ck_assert_str_eq(karat(0, "run"), "1 passed, 0 failed\n");
    assert_has(karat(0, "update"), "0 files changed");
}

TEST(a_changed_golden_fails_with_a_diff_and_both_commands) {
    put_glsl("");
    karat(0, "update");
    edit(SPIRV_GOLDEN ".code", "OpFMul", "OpFAdd");
    const char *report = karat(1, "run");
    assert_has(report, SPIRV_GOLDEN ".code:");
    assert_has(report, "\n-    %FMul1 = OpFAdd");
    assert_has(report, "\n+    %FMul1 = OpFMul");
    assert_has(report, "repeat: karat run k.comp@spirv-vulkan1.2.p32.O2.lines\n");
    assert_has(report, "accept: karat update k.comp@spirv-vulkan1.2.p32.O2.lines\n");
    assert_lacks(report, "\033");
    assert_has(karat(1, "run --color always"), "\033[31m-");
    karat(0, "run --no-golden");
    karat(0, "run --bless k.comp@spirv-vulkan1.2.p32.O2.lines");
    karat(0, "run");
}

static const char *const stale_goldens[] = {
    "golden/gone.comp/spirv-vulkan1.2.p32.O2.lines.code",
    "golden/k.comp/spirv-vulkan1.2.p32.O0.lines.code",
    SPIRV_GOLDEN ".log",
};

TEST_EACH(a_golden_that_no_case_owns_fails_until_it_is_pruned, stale_goldens) {
    put_glsl("");
    karat(0, "update");
    put(stale_goldens[row], "old\n");
    put("golden/k.comp/README.md", "no golden\n");
    assert_has(karat(1, "run"), "[stale-golden]");
    assert_has(karat(0, "update"), "--prune");
    assert_has(karat(0, "update --prune --dry-run"), "would have deleted");
    ck_assert(exists(stale_goldens[row]));
    karat(0, "update --prune");
    ck_assert(!exists(stale_goldens[row]) && exists("golden/k.comp/README.md"));
    karat(0, "run");
}

TEST(prune_keeps_the_goldens_of_a_fixture_that_it_cannot_read) {
    put_glsl("");
    karat(0, "update");
    const char *before = goldens();
    put_glsl("//@ opt: fast\n");
    karat(1, "update --prune");
    assert_exit(0, sh("rm fixtures/k.comp"));
    karat(2, "update --prune");
    ck_assert_str_eq(goldens(), before);
}

static const char *const empty_selections[] = {
    "run nothing.cl", "run k.comp nothing.cl", "run '*.cl'",   "run --target amdgpu",
    "list nothing",   "update nothing",        "run --failed", "show nothing.cl",
};

TEST_EACH(an_empty_selection_is_wrong_usage, empty_selections) {
    put_glsl("");
    assert_has(karat(2, "%s", empty_selections[row]), "no case is selected");
}

static const struct {
    const char *directives;
    const char *message;
} failures[] = {
    {"//@ mpas: \"x * x\"", "k.cl:2: error: unknown directive 'mpas'; did you mean 'maps'?"},
    {"// @maps: \"x * x\"", "k.cl:2: error: this looks like a directive"},
    {"//@ debug: ful", "did you mean 'full'?"},
    {"//@[amdgup] maps: \"x * x\"", "did you mean 'amdgpu'?"},
    {"//@[nvptx] maps: \"x * x\"", "[directive]"},
    {"//@ debug: none\n//@ golden: lines", "has no `lines` or `debug` golden"},
    {"//@ maps: \"no such text\"", "[directive]"},
    {"//@ maps: \"pos\"", "uint pos = get_global_id(0);"},
    {"//@ maps: \"x * x\" op store", "global_store_b32 at k.cl:10"},
    {"//@ maps: \"x * x\" in k",
     "find the pass: karat blame k.cl@amdgpu-gfx1201.p32.O2.lines 'x * x'"},
    {"//@ maps: \"x * x\" in square < k < main", "[maps]"},
    {"//@ maps: \"other.h\":\"x * x\"", "no readable file"},
    {"//@ unmapped: \"x * x\"", "[unmapped]"},
    {"//@ contains: \"v_sqrt\"", "[contains]"},
    {"//@ contains: \"no such text\" in lines", "[contains]"},
    {"//@ absent: /v_mul_f\\d+/", "[absent]"},
    {"//@ count: 2 \"v_mul_f32\"", "1 time, not 2"},
    {"//@ error: \"refused\"", "it was accepted"},
    {"//@ error: \"other words\"\n#error refused", "refused, but not with"},
    {"//@ error: \"wanted words\"\nint broken = ;", "[error]"},
    {"//@ budget: vgprs<=1", "[budget]"},
    {"//@ budget: registers<=99", "[directive]"},
    {"//@ filecheck: CHECK\n// CHECK: s_endpgm\n// CHECK: v_mul_f32", "k.cl:4: error: FileCheck"},
    {"//@ filecheck: NOWHERE", "FileCheck"},
    {"//@ known-bug: maps it is mended\n//@ maps: \"x * x\"", "[known-bug]"},
    {"//@ known-bug: absent some cause\n//@ absent: \"v_mul\"\n//@ contains: \"v_sqrt\"",
     "[contains]"},
    {"//@ entry: kk", "unknown entry 'kk'"},
    {"//@ pipeline: no-such-pass", "[compile]"},
    {"//@ flags: -mllvm -no-such-option", "[compile]"},
    {"constant int broken = ;", "k.cl:2: error: expected expression [compile]"},
};

TEST_EACH(a_failure_is_reported_and_never_accepted, failures) {
    put_opencl(format("//@ targets: amdgpu\n%s\n", failures[row].directives));
    assert_has(karat(1, "run --no-golden"), failures[row].message);
    assert_has(karat(1, "update"), failures[row].message);
    ck_assert(!exists("golden/k.cl"));
}

TEST(a_known_bug_passes_while_it_fails) {
    put_glsl("//@ known-bug: absent the multiply stays\n//@ absent: \"OpFMul\"\n");
    karat(0, "update");
    assert_has(karat(0, "run --json out.json"), "1 known bug");
    ck_assert_str_eq(json_text_at(case_in("out.json", "k.comp"), "status"), "known-bug");
}

static const char *const searched_kinds[] = {"code", "lines", "interface", "ir", "log", "passes"};

TEST_EACH(contains_cannot_match_its_own_directive, searched_kinds) {
    const char *directives =
        format("//@ debug: full\n//@ contains: \"own_needle\" in %s\n", searched_kinds[row]);
    put_opencl(directives);
    assert_has(karat(1, "run --no-golden"), "0 passed, 3 failed");
    put_glsl(directives);
    assert_has(karat(1, "run --no-golden k.comp"), "0 passed, 1 failed");
}

static const char *const optimisation_levels[] = {"0", "2"};

TEST_EACH(an_invalid_module_fails, optimisation_levels) {
    copy_in("fixtures/modules", "fixtures");
    edit("fixtures/square.spvasm", "OpFMul %float", "OpFMul %int");
    edit("fixtures/square.ll", "fmul float %value, %value", "fmul float %square, %value");
    edit("fixtures/square.spvasm", "opt: 0 2", format("opt: %s", optimisation_levels[row]));
    const char *report = karat(1, "update");
    assert_has(report, "0 passed, 8 failed");
    ck_assert_uint_eq(count_of(report, "[invalid]"), 8);
    ck_assert(!exists("golden/square.ll") && !exists("golden/square.spvasm"));
}

TEST(debug_info_must_be_there_just_when_it_is_asked_for) {
    put_script_suite("");
    put("fixtures/silent.gen", "printf 'void k() {\\n  store(1);\\n}\\n'\n");
    assert_has(karat(1, "update silent.gen"), "[no-lines]");
    put("fixtures/stray.gen",
        "//@ debug: none\nprintf '#line 2\\nvoid k() {\\n  store(1);\\n}\\n'\n");
    assert_has(karat(1, "update stray.gen"), "[stray-debug]");
}

TEST(a_wrong_hlsl_entry_is_no_empty_kernel) {
    copy_in("fixtures/control/switch.hlsl", "fixtures/k.hlsl");
    edit("fixtures/k.hlsl", "void main()", "void other()");
    assert_has(karat(1, "update"), "no entry point 'main'");
}

TEST(a_new_warning_fails_through_the_lines_golden) {
    put_script_suite("");
    const char *script = "\nprintf '#line 1\\nvoid k() { store(1); }\\n'\n";
    put("fixtures/k.gen", format("//@ allow: not-code%s", script));
    assert_lacks(karat(0, "update"), "warning");
    put("fixtures/k.gen", format("// no directive%s", script));
    assert_has(karat(1, "run"), "in its warnings");
    assert_has(karat(0, "update"), "[not-code]");
    karat(0, "run");
    put("fixtures/k.gen", format("//@ deny: all%s", script));
    karat(1, "update");
}

TEST(repeat_finds_output_that_varies) {
    put_script_suite("");
    put_script("steady", "1");
    put("fixtures/varies.gen",
        "//@ deny: unstable\nprintf '#line 2\\nvoid k() { store(%s); }\\n' $$\n");
    karat(0, "run --no-golden");
    const char *report = karat(1, "run --no-golden --repeat 2");
    assert_has(report, "[unstable]");
    assert_has(report, "1 passed, 1 failed");
    put_opencl("//@ debug: none full\n");
    put_glsl("");
    karat(0, "update k.cl k.comp --repeat 1");
}

TEST(one_run_shows_every_failure) {
    put_glsl("//@ contains: \"first\"\n//@ contains: \"second\"\n");
    put_opencl("//@ nonsense: 1\n//@ opt: 9\n");
    const char *report = karat(1, "run");
    for (const char *const *place =
             (const char *[]){"k.comp:1:", "k.comp:2:", "k.cl:1:", "k.cl:2:", NULL};
         *place; place++)
        assert_has(report, format("fixtures/%s error: ", *place));
}
