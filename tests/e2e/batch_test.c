// Small cases take turns in a worker, and nothing shows it.
#include "tests/e2e/samples.h"

enum { EACH = 40 };

static void put_many(void) {
    for (int i = 0; i < EACH; i++) {
        put(format("fixtures/h%02d.h", i), format("#define FACTOR %d.5\n", i));
        put(format("fixtures/k%02d.cl", i),
            format("//@ targets: amdgpu nvptx cpu\n//@ debug: %s\n#include \"h%02d.h\"\n"
                   "struct Cell { float x[%d]; };\n"
                   "kernel void k(global struct Cell *p) {\n"
                   "    p->x[0] = p[get_global_id(0)].x[1] * FACTOR;\n}\n",
                   i % 2 ? "lines" : "full", i, i + 2));
        put(format("fixtures/s%02d.comp", i),
            format(
                "#version 450\n#include \"h%02d.h\"\nlayout(binding = 0) buffer B { float x; };\n"
                "void main() {\n    x *= FACTOR;\n}\n",
                i));
    }
}

// With --fail-fast each case runs alone.
TEST(goldens_of_cases_that_ran_alone_hold_for_those_in_batches) {
    put_many();
    karat(0, "update --fail-fast --no-cache");
    assert_has(karat(0, "run"), "160 passed");
    put("fixtures/h27.h", "#define FACTOR 0.25\n");
    assert_has(karat(1, "run --json result.json"), "156 passed, 4 failed");
    ck_assert_uint_eq(count_of(get("result.json"), "\"cached\": false"), 4);
}

static const struct {
    const char *text;
    const char *report;
} bad_ones[] = {
    {"#pragma clang __debug crash", "was killed by SIG"},
    {"#pragma clang __debug llvm_fatal_error", "error: #pragma clang __debug llvm_fatal_error"},
    {"kernel void k() { __asm__(\"nonsense\"); }", "nonsense"},
};

TEST_EACH(a_bad_case_among_many_fails_alone, bad_ones) {
    for (int i = 0; i < EACH; i++)
        put(format("fixtures/k%02d.cl", i),
            format("//@ targets: cpu\n%s\n", i == EACH / 2
                                                 ? bad_ones[row].text
                                                 : "kernel void k(global int *p) { *p = 1; }"));
    const char *report = karat(1, "run -j1 --no-golden");
    assert_has(report, "FAIL k20.cl");
    assert_has(report, bad_ones[row].report);
    assert_has(report, "39 passed, 1 failed");
}

TEST(a_time_limit_beyond_any_clock_times_nothing_out) {
    put_many();
    assert_has(karat(0, "run --no-golden --timeout 1e30"), "160 passed");
}
