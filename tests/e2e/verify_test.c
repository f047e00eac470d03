// What `karat verify` says beyond the rules: who judged, and what a device refuses.
#include "tests/e2e/samples.h"

static void build_shader(int units) {
    put("k.comp", format("#version 450\nlayout(local_size_x = %d) in;\nvoid main() {\n}\n", units));
    assert_exit(0, sh("glslangValidator -V -g k.comp -o k.spv"));
}

TEST(verify_gives_a_devices_refusals) {
    build_shader(128);
    karat(0, "verify --device vulkan-minimum k.spv");
    build_shader(256);
    karat(0, "verify k.spv");
    assert_has(karat(1, "verify --device vulkan-minimum k.spv"), "[device]");
    put("karat.yaml", "devices:\n  wide: {from: vulkan-minimum, max_units_per_cube: 256, "
                      "max_cube_dim: [256, 1, 1]}\n");
    karat(0, "verify --device wide k.spv");
    const char *slip = karat(2, "verify --device webgup k.spv k.spv");
    ck_assert_uint_eq(count_of(slip, "'webgpu'"), 1);
}

TEST(verify_names_the_validator_that_it_took_from_the_path) {
    need_program("ptxas");
    copy_in("tests/data/faults/ptx-inline-chain", "k");
    assert_has(karat(0, "verify k/reference.ptx"), "note: judged by ptxas ");
    assert_lacks(assert_exit(0, sh("PATH= %s verify k/reference.ptx", karat_path())).all, "judged");
}

static const char *const stacks[][2] = {
    {"float t[4]; t[n] = 1; p[0] = t[n + 1];", "0"},
    {"void outside(void); outside();", "1"},
};

TEST_EACH(a_dynamic_stack_is_within_no_budget, stacks) {
    put("k.cl", format("//@ targets: amdgpu\n//@ budget: scratch <= 1000000\n"
                       "kernel void k(global float *p, int n) {\n    %s\n}\n",
                       stacks[row][0]));
    const char *report = karat(stacks[row][1][0] - '0', "run --no-golden");
    ck_assert_int_eq(strstr(report, "[budget]") != NULL, row);
}

TEST(a_device_needs_one_program_of_each_fatbin_that_it_can_run) {
    need_program("nvcc");
    put("karat.yaml", "devices:\n  ampere: {compute_capability: 80}\n");
    put("k.cu", "__global__ void k(float *p) {\n    *p = 1;\n}\n");
    const char *nvcc = "nvcc -lineinfo -fatbin -gencode arch=compute_90,code=compute_90 k.cu";
    assert_exit(0, sh("%s -o late && %s -gencode arch=compute_80,code=compute_80 -o both && "
                      "ar rc k.a both late",
                      nvcc, nvcc));
    karat(0, "verify --device h100 k.a");
    assert_has(karat(0, "verify --device ampere both"), "(sm_90 PTX): note: the device would");
    assert_has(karat(1, "verify --device ampere k.a"),
               "(late: sm_90 PTX): error: it is PTX for sm_90, but device 'ampere' is");
}

TEST(verify_says_what_a_device_could_not_judge) {
    put("k.c", "void k(float *p) {\n    *p = 1;\n}\n");
    assert_exit(0, sh("cc -g -c k.c"));
    const char *notes = karat(0, "verify --device webgpu k.o");
    assert_has(notes, "did not judge its bindings");
    assert_has(notes, "the launch decides a kernel's cube");
    build_shader(64);
    assert_lacks(karat(0, "verify --device webgpu k.spv"), "did not judge");
}

static const char *const broken_units[][2] = {
    {"sed -i 's/[.]long\\t[.]Laddr_table_base0/.long 64/' k.s && $B/clang -c k.s",
     "a unit's address is missing"},
    {"$B/llvm-objcopy --dump-section .debug_line=t k.o && "
     "printf '\\20' | dd of=t bs=1 seek=7 conv=notrunc && "
     "$B/llvm-objcopy --update-section .debug_line=t k.o",
     "a line table has segments"},
};

TEST_EACH(a_unit_that_no_debugger_could_use_is_invalid, broken_units) {
    put("k.c", "void k(int *o) { *o = 1; }\n");
    g_setenv("B", KARAT_LLVM_BINDIR, TRUE);
    assert_exit(0, sh("$B/clang -O1 -gdwarf-5 -gline-tables-only -S k.c && $B/clang -c k.s"));
    assert_exit(0, sh("karat verify k.o"));
    assert_exit(0, sh("%s", broken_units[row][0]));
    assert_has(assert_exit(1, sh("karat verify k.o")).all, broken_units[row][1]);
}
