// `golden: digest`, and the figures of an upgrade.
#include "tests/e2e/samples.h"

#define DIGEST "golden/k.cl/cases.digest"

static void put_digested(void) {
    put_opencl("//@ golden: digest\n//@ targets: amdgpu cpu nvptx\n");
    karat(0, "update");
}

TEST(a_digest_is_one_file_with_a_line_for_each_case) {
    put_opencl("//@ targets: amdgpu cpu nvptx\n");
    karat(0, "update");
    put_opencl("//@ golden: digest\n//@ targets: amdgpu cpu nvptx\n");
    assert_has(karat(1, "run -v"), "its case has a digest");
    karat(0, "update --prune");
    ck_assert_str_eq(sh("ls golden/k.cl").out, "cases.digest\n");
    ck_assert_uint_eq(count_of(get(DIGEST), "\n"), 3);
    assert_has(get(DIGEST), " vgprs=");
    edit("fixtures/k.cl", "float square", "// A comment.\n\nfloat square");
    assert_exit(0, sh("sed -i 's/$/\\r/' " DIGEST));
    assert_has(karat(0, "run"), "3 passed");
}

TEST(a_mismatch_names_the_kinds_and_figures_and_how_to_see_the_text) {
    put_digested();
    edit("fixtures/k.cl", "x * x", "x * x * x + x");
    const char *report = karat(1, "run --target amdgpu");
    assert_has(report, "the digest differs in code, lines, interface");
    assert_has(report, "k: instructions ");
    assert_has(report, "karat show --kind code,lines,interface k.cl@amdgpu");
    karat(0, "update --target amdgpu");
    assert_has(karat(1, "run"), "1 passed, 2 failed");
    assert_exit(0, sh("git init -q . && git apply .karat/failed/accept.patch"));
    karat(0, "run");
    edit("fixtures/k.cl", "return x * x * x + x", "return x*x*x+x");
    assert_has(karat(1, "run --target cpu"), "the digest differs in lines [golden]");
}

TEST(a_missing_line_fails_and_so_does_one_that_no_case_owns) {
    put_digested();
    edit("fixtures/k.cl", "cpu nvptx", "nvptx");
    assert_has(karat(1, "run"), "-cpu-x86-64.p32.O2.lines\tcode=");
    karat(0, "update");
    assert_has(get(DIGEST), "cpu-x86-64");
    karat(0, "update --prune");
    ck_assert_uint_eq(count_of(get(DIGEST), "\n"), 2);
    edit("fixtures/k.cl", "nvptx", "cpu nvptx");
    assert_has(karat(1, "run"), "the digest has no line for this case");
    put(DIGEST, format("%s%s", get(DIGEST), get(DIGEST)));
    assert_has(karat(1, "run"), "repeats a case");
    karat(0, "update");
    karat(0, "run");
    put_opencl("//@ golden: none\n");
    assert_has(karat(1, "run"), "its fixture has no digest");
    assert_exit(0, sh("mv fixtures/k.cl fixtures/other.cl"));
    assert_has(karat(0, "update --prune"), "deleted " DIGEST);
}

TEST(an_update_keeps_the_line_of_a_case_that_fails) {
    put_digested();
    const char *before = sh("grep ^cpu " DIGEST).out;
    edit("fixtures/k.cl", "float square(float x) {\n    return x * x",
         "//@[cpu] contains: \"no_such_op\"\nfloat square(float x) {\n    return x + x");
    assert_has(karat(1, "update"), "2 passed, 1 failed");
    assert_has(get(DIGEST), before);
}

static const struct {
    const char *golden_has;
    const char *summary;
} coverages[] = {{"1", "1 helped, 0 hurt"}, {"101", "0 helped, 1 hurt"}};

TEST_EACH(in_an_upgrade_more_coverage_is_better, coverages) {
    put_opencl("//@ targets: amdgpu\n//@ debug: full\n");
    karat(0, "update");
    assert_exit(0, sh("sed -i 's/_coverage .*/_coverage %s/' golden/k.cl/*.interface && "
                      "sed -i 's/^llvm: .*/llvm: 1.0/' golden/TOOLCHAIN",
                      coverages[row].golden_has));
    const char *report = karat(1, "run");
    assert_has(report, coverages[row].summary);
    assert_has(report, "\n  line_coverage  ");
    assert_has(report, "\n  variable_coverage  ");
}
