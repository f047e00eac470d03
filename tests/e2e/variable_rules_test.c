// The rules about variables and statements, on compilers' output.
#include "tests/e2e/samples.h"

static const struct {
    const char *folder;
    const char *extension;
    const char *finding;
} faults[] = {
    {"local-in-unit-scope", "spv", "the local variable 'gap' is in no function [variable-scope]"},
    {"scope-lost-after-inline", "spv", "'twice' in 'main' is under no scope [variable-scope]"},
    {"arg-number", "spv",
     "'low' is argument 0 of 'blend', and they count from 1 [argument-number]"},
    {"member-names", "spv", "'Span' has two members called 'end' [debug-type]"},
    {"decorator-line", "ptx", "is on the decorator `k.py: @keep` [not-code]"},
};

TEST_EACH(verify_finds_the_fault_and_passes_its_mend, faults) {
    copy_in(format("tests/data/faults/%s", faults[row].folder), "case");
    assert_has(karat(1, "verify case/wrong.%s", faults[row].extension), faults[row].finding);
    karat(0, "verify case/right.%s", faults[row].extension);
}

TEST(full_debug_info_must_have_the_sources_variables) {
    put_opencl("//@ targets: cpu\n//@ debug: full\n");
    karat(0, "run --no-golden");
    put_opencl("//@ targets: cpu\n//@ debug: full\n//@ flags: -gline-tables-only\n");
    assert_has(karat(1, "run --no-golden"),
               "describes no variable at `debug: full` [no-variables]");
    put("fixtures/k.cl",
        "//@ targets: cpu\n//@ debug: full\nkernel void k(void) { printf(\"\"); }\n"
        "#if 0\nvoid f(int x) {}\n#endif\n");
    karat(0, "run --no-golden");
}

TEST(opline_is_not_expected_to_have_variables) {
    put_glsl("//@ debug: full\n//@ spirv-debug: opline\n");
    karat(0, "run --no-golden");
}
