// `sweep:`.
#include "base/text.h"
#include "tests/e2e/samples.h"

static const char kernel[] = "//@ targets: nvptx\n%skernel void k(global T *o) { o[0] *= o[N]; }\n";

static void put_swept(const char *directives) {
    g_autofree char *text = text_replace(kernel, "%s", directives);
    put("k.cl", text);
}

TEST(each_combination_is_a_case_with_its_macros_and_tags) {
    put_swept("//@ sweep: T half float\n//@ sweep: N 1 2\n//@[T=float] sweep: N 3\n"
              "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
              "//@[T=half] contains: \"f16\"\n//@[!T=half] absent: \"f16\"\n");
    ck_assert_str_eq(karat(0, "list"), "k.cl@nvptx-sm_90.p32.O2.lines.T=half.N=1\n"
                                       "k.cl@nvptx-sm_90.p32.O2.lines.T=half.N=2\n"
                                       "k.cl@nvptx-sm_90.p32.O2.lines.T=float.N=3\n");
    karat(0, "update");
    assert_has(get("golden/k.cl/nvptx-sm_90.p32.O2.lines.T=float.N=3.code"), "+12]");
    karat(0, "run '*T=half*'");
    edit("k.cl", "N 1 2", "N 1");
    assert_has(karat(1, "run"), "[stale-golden]");
}

TEST(a_swept_value_may_have_dots_and_steer_another_axis) {
    put_swept("//@ define: T=float\n//@ sweep: N (int)0\n");
    assert_has(karat(1, "list"), "goes into file names");
    put_swept(
        "//@ define: T=float N=(int)X\n//@ sweep: X 0.5 1.5\n//@[X=1.5] opt: 0\n//@ sweep: Y a\n");
    const char *cases = karat(0, "list");
    assert_has(cases, "O2.lines.X=0.5.Y=a\n");
    assert_has(cases, "O0.lines.X=1.5.Y=a\n");
    assert_has(karat(0, "run --no-golden"), "2 passed");
}

TEST(an_unknown_swept_value_is_an_error) {
    put_swept("//@ sweep: T half float\n//@[T=flaot] contains: \"f32\"\n");
    assert_has(karat(1, "list"), "did you mean 'T=float'?");
}

TEST(a_fixture_may_have_16384_cases) {
    g_autoptr(GString) sweeps = g_string_new(NULL);
    for (int macro = 0; macro < 7; macro++)
        g_string_append_printf(sweeps, "//@ sweep: M%d 0 1 2 3\n", macro);
    put_swept(sweeps->str);
    ck_assert_uint_eq(count_of(karat(0, "list"), "\n"), 16384);
    put_swept(format("%s//@ opt: 0 2\n", sweeps->str));
    assert_has(karat(1, "list"), "more than 16,384 cases");
}
