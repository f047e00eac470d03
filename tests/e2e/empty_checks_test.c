// A check that could never fail, or that nothing would read, is an error.
#include <unistd.h>

#include "tests/e2e/samples.h"

static const struct {
    const char *lines;
    const char *message;
} refused[] = {
    {"//@ debug: none\n//@ unmapped: \"x * x\"", "could never fail"},
    {"//@ debug: none\n//@ absent: \"x\" in lines", "could never fail"},
    {"//@ debug: none\n//@ count: 0 \"x\" in debug", "could never fail"},
    {"//@ flags: -g0\n//@ known-bug: no-lines\n//@ unmapped: \"x * x\"",
     "no instruction has a line"},
    {"//@ absent: \"!dbg\" in ir", "`in assembly` or `in debug`"},
    {"//@ absent: /\\.loc\\s+\\d/", "`in assembly` or `in debug`"},
    {"//@ count: 0 \"OpLine\"", "`in assembly` or `in debug`"},
    {"//@ filecheck: CHECK\n// CHECK-NOT: .debug_info", "k.cl:3: error: this could never fail"},
    {"//@ filecheck: CHECK --implicit-check-not=.loc\n// CHECK: k", "`in assembly` or `in debug`"},
    {"//@ absent: \".cfi_startproc\"", "`in assembly` or `in debug`"},
    {"//@ deny: not-code unlocated", "write `opt: 0`"},
    {"//@ deny: debug-changes-code", "write `debug: none lines`"},
    {"//@ deny: debug-type", "write `debug: full`"},
    {"//@ debug: none\n//@ deny: call-site", "write `debug: lines`"},
    {"//@ absent: \"v_mul_f32\u00a0v0\"", "U+00A0"},
    {"//@ absent: \"v_mul\u200b_f32\"", "U+200B"},
    {"//@ filecheck: CHECK\n//\u00a0CHECK-NOT:\u00a0v_mul", "U+00A0"},
    {"//\u00a0@\u00a0contains:\u00a0\"nonsense\"", "looks like a directive"},
    {"//\uff20 contains\uff1a \"nonsense\"", "looks like a directive"},
    {"// CHECK: nonsense", "add `//@ filecheck: CHECK`"},
    {"/*\n   CHECK: nonsense\n*/", "add `//@ filecheck: CHECK`"},
    {"// GCN-NEXT: nonsense", "no `filecheck` reads the GCN lines"},
    {"// RUN: cc %s | FileCheck -check-prefix=GCN %s\n// GCN: nonsense", "reads the GCN lines"},
    {"//@ filecheck: CHECK\n// CHECK: k\n// CHECK-NXET: x", "did you mean 'CHECK-NEXT'?"},
    {"//@ filecheck: CHECK\n// CHECK: k\n// check-not: x", "did you mean 'CHECK-NOT'?"},
    {"//@ filecheck: CHECK\n// CHECK: k\n// CHECK_DAG: x", "did you mean 'CHECK-DAG'?"},
    {"//@ filecheck: CHECK\n// CHECK: k\n// CHECK-COUNT: x", "did you mean 'CHECK-COUNT-2'?"},
    {"//@ filecheck: CHECK\n// CHECK: k\n// CHECK nonsense", "write 'CHECK:'"},
    {"//@ filecheck: CHECK\n// CHECK: k\n// CHECK : nonsense", "write 'CHECK:'"},
    {"//@ filecheck: CHECK\n// CHECK: k\n// CHEKC: x", "did you mean 'CHECK'?"},
    {"//@ filecheck: CHECK --input-file=x", "unknown FileCheck option"},
    {"// absent: /mul/", "looks like a directive"},
    {"// budget: instructions<=1", "looks like a directive"},
    {"// filecheck: CHECK", "looks like a directive"},
    {"// contians: \"v_mul\"", "looks like a directive"},
    {"// [amdgpu] deny: all", "looks like a directive"},
    {"// @maps \"x * x\"", "looks like a directive"},
    {"/* opt: 0 */", "looks like a directive"},
    {"// timeout: 5", "looks like a directive"},
    {"//@ golden: assembly", "for expectations"},
    {"//@ error: \"division by zero\"\nint f(void) { return 1 / 0; }\nint g(void) { return typo; }",
     "refused, but not with"},
};

TEST_EACH(an_empty_check_is_an_error, refused) {
    put_opencl(format("//@ targets: amdgpu\n%s\n", refused[row].lines));
    assert_has(karat(1, "run --no-golden"), refused[row].message);
}

static const char *const accepted[] = {
    "// Timeout: 30\n// error: none\n// stage: vertex\n// TODO: more\n// NOTE: check: the sum",
    "// count: the number of cells\n// debug: print the sum here\n// mode: fast or slow",
    "//@ debug: full none\n//@ opt: 2 0\n//@ deny: unlocated debug-type\n"
    "//@[O2] deny: debug-changes-code\n//@[O2,full] allow: debug-changes-code",
    "//@ debug: none\n//@ deny: all",
    "//@ filecheck: none\n// CHECK: not for karat",
    "//@ filecheck: CHECK\n// CHECK lines follow.\n// CHECK-COUNT-1: v_mul\n// FIXME: slow",
    "//@ debug: none lines\n//@ unmapped: \"float square\"",
    "//@ absent: \"ld.local\"\n//@ absent: \".debug_nothing\" in assembly",
    "//@ error: \"undeclared identifier\"\nint f(void) { return 1 / 0; }\nint g(void) { return "
    "typo; }",
};

TEST_EACH(prose_and_sound_checks_pass, accepted) {
    put_opencl(format("%s\n", accepted[row]));
    karat(0, "run --no-golden --target amdgpu");
}

TEST(debug_records_can_be_looked_for_in_the_assembly) {
    put_opencl("//@ targets: nvptx\n//@ absent: \".loc\" in assembly\n");
    assert_has(karat(1, "run --no-golden"), "should be absent");
    edit("fixtures/k.cl", "nvptx", "nvptx\n//@ debug: none");
    karat(0, "run --no-golden");
}

TEST(directives_that_nothing_reads_are_named) {
    put_opencl("//@ targets: cpu\n#include \"../outside.h\"\n");
    put("outside.h", "\n//@ contains: \"nonsense\"\n");
    assert_has(karat(1, "run --no-golden k.cl"), "outside.h:2: error: outside.h is no fixture");
    put("outside.h", "//@ check-pass\n");
    put("fixtures/notes.md", "//@ contains: \"an example\"\n");
    karat(0, "run --no-golden");
    put("fixtures/old/k.metal", "//@ contains: \"nonsense\"\n");
    assert_has(karat(1, "run --no-golden"), "k.metal is no fixture");
    put("karat.yaml", "exclude: [old]\n");
    karat(0, "run --no-golden");
}

TEST(a_stage_or_a_language_makes_a_file_a_fixture) {
    put("fixtures/a.glsl", format("//@ stage: compute\n%s", glsl_kernel));
    put("fixtures/b.fx", glsl_kernel);
    put("fixtures/c.inc", "no code at all\n");
    put("karat.yaml", "overrides:\n  - {match: '*.fx', directives: ['language: glsl']}\n"
                      "  - {match: 'c*', directives: ['language: glsl']}\n");
    assert_has(karat(0, "run --no-golden"), "2 passed");
}

static const char *const idle_overrides[] = {
    "overrides: [{match: k.cl, directives: ['[nvptx] contains: \"nonsense\"']}]",
    "overrides: [{match: k.cl, directives: ['[nvptx] opt: 0']}]",
    "overrides: [{match: other.cl, directives: ['deny: all']}]",
    "defaults: ['[spirv] absent: \"OpFDiv\"']",
};

TEST_EACH(an_override_that_holds_for_no_case_is_an_error, idle_overrides) {
    put_opencl("//@ targets: cpu\n");
    put("karat.yaml", idle_overrides[row]);
    assert_has(karat(2, "run --no-golden"), "karat.yaml:1: error: this `");
}

TEST(an_override_for_an_unselected_fixture_is_no_error) {
    put_opencl("//@ targets: cpu\n");
    put_glsl("");
    put("karat.yaml", "defaults: ['[spirv] absent: \"OpFDiv\"']\n");
    karat(0, "run --no-golden k.cl");
}

TEST(a_known_bug_excuses_one_failure) {
    put_opencl("//@ targets: cpu\n//@ maps: \"x * x\" op fdiv\n//@ maps: \"pos < len\" op barrier\n"
               "//@ known-bug: maps a cause\n");
    karat(1, "run --no-golden");
    edit("fixtures/k.cl", "a cause", "a cause\n//@ known-bug: maps \"x * x\" another");
    karat(0, "run --no-golden");
    edit("fixtures/k.cl", "op fdiv", "op fmul");
    assert_has(karat(1, "run --no-golden"),
               "'maps \"x * x\"' is marked as a known bug, and it passes");
}

TEST(a_known_bug_of_one_golden_leaves_the_others_checked) {
    put_opencl("//@ targets: amdgpu\n");
    karat(0, "update");
    put(AMDGPU_GOLDEN ".lines", "what is right\n");
    edit("fixtures/k.cl", "amdgpu", "amdgpu\n//@ known-bug: golden lines a cause");
    karat(0, "run");
    edit("fixtures/k.cl", "x * x", "x * 7.0f");
    assert_has(karat(1, "run"), "error: the code output differs");
}

TEST(a_folder_that_cannot_be_examined_is_an_error) {
    put_opencl("//@ targets: cpu\n");
    put("fixtures/shut/deep/x.cl", "garbage\n");
    const char *other_user =
        getuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : "";
    const Outcome outcome =
        sh("chmod 755 . .. && chmod 644 fixtures/shut && cp %s karat-copy && %s ./karat-copy list;"
           "status=$?; chmod 755 fixtures/shut; exit $status",
           karat_path(), other_user);
    assert_has(assert_exit(2, outcome).all, "cannot examine");
}

TEST(a_setting_that_a_command_never_gets_is_an_error) {
    put_script_suite("");
    put_script("a", "x");
    edit("fixtures/a.gen", "printf", "//@ flags: -fast\nprintf");
    assert_has(karat(1, "run --no-golden"), "the compiler's command has no {flags}");
}
