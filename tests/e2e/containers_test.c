// Files that hold several programs, and assembly.
#include "tests/e2e/samples.h"

#define TOOL(name) KARAT_LLVM_BINDIR "/" name
#define HIP                                                                                        \
    TOOL("clang")                                                                                  \
    " -x hip -B" KARAT_LLVM_BINDIR " --offload-arch=gfx90a:xnack+ --offload-arch=gfx1030 "         \
    "-nogpulib -nogpuinc -O2 -g -c k.hip -o k.o "

static void put_hip(void) {
    if (!exists(TOOL("ld.lld")))
        skip_test("LLVM's ld.lld is not installed");
    put("k.hip", "typedef struct dim3 { unsigned x, y, z; } dim3;\n"
                 "extern \"C\" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned "
                 "long, void *);\n"
                 "__attribute__((global)) void k(float *p) {\n    p[0] = p[1] * p[1];\n}\n");
}

static const char *const hip_builds[] = {
    HIP "--cuda-device-only",
    HIP "--cuda-device-only --offload-compress",
    HIP,
    HIP "-fgpu-rdc",
    HIP "-fgpu-rdc --offload-new-driver",
    HIP "&& " TOOL("llvm-ar") " rc k.a k.o && mv k.a k.o",
    HIP "-fPIC && " TOOL("ld.lld") " -shared k.o -o k.so && mv k.so k.o",
};

TEST_EACH(each_program_of_a_hip_build_is_read_and_can_be_picked, hip_builds) {
    put_hip();
    assert_exit(0, sh("%s", hip_builds[row]));
    const char *verdict = karat(0, "verify k.o");
    assert_has(verdict, "0 findings in 2 artifacts");
    ck_assert_int_eq(strstr(verdict, "host code was left out") != NULL, row >= 2);
    const char *both = karat(0, "lines k.o --at 'p[1] *'");
    assert_has(both, "gfx1030 <==");
    assert_has(both, "gfx90a:xnack+ <==");
    const char *one = karat(0, "lines k.o --target amdgpu:gfx90a");
    assert_has(one, "mul");
    assert_lacks(one, "gfx1030");
    assert_has(karat(2, "lines k.o --target gfx1201"), "has no program for 'gfx1201'; it has ");
    assert_has(karat(2, "lines k.o --html page.html"), "pick one");
    if (row >= 2)
        assert_has(karat(0, "lines k.o --target cpu"), "hipLaunchKernel");
}

TEST(a_bundles_program_is_the_one_that_clangs_bundler_takes_out) {
    put_hip();
    assert_exit(0, sh(HIP "--cuda-device-only --offload-compress"));
    assert_exit(0,
                sh(TOOL("clang-offload-bundler") " --unbundle --type=o --input=k.o --output=one.o "
                                                 "--targets=hipv4-amdgcn-amd-amdhsa--gfx1030"));
    ck_assert_str_eq(karat(0, "lines k.o --target gfx1030"),
                     format("==> gfx1030 <==\n%s", karat(0, "lines one.o")));
}

static const char *const kept[][3] = {
    {"fatbin-zstd", "nvptx", "sm_90 PTX"},
    {"fatbin-lz4", "sm_90", "sm_90 PTX"},
    {"library", "nvptx:sm_90", "lz4.fatbin: sm_90 PTX"},
    {"library", "a-member-with-a-long-name.ll", "a-member-with-a-long-name.ll"},
    {"bundle", "amdgpu", "gfx90a"},
    {"bundle-compressed", "amdgpu", "gfx90a"},
    {"offload-binary", "amdgpu", "gfx90a"},
};

TEST_EACH(a_container_names_its_programs_and_is_refused_when_cut, kept) {
    copy_in(format("tests/data/parsers/containers/%s", kept[row][0]), "whole");
    const json_t *rows = json_object_get(
        parse_json(karat(0, "lines whole --json --target %s", kept[row][1])), "rows");
    ck_assert_str_eq(json_text_at(json_array_get(rows, 0), "program"), kept[row][2]);
    assert_exit(0, sh("head -c -9 whole >cut"));
    assert_has(karat(2, "verify cut"), "is cut short");
}

TEST(a_foreign_member_is_named_and_the_others_are_still_checked) {
    put("notes.txt", "nothing\n");
    put("k.ll", "define void @k() {\n  ret void\n}\n");
    assert_exit(0, sh(TOOL("llvm-ar") " rc k.a notes.txt k.ll k.ll && " TOOL(
                       "llvm-ar") " rcT thin.a k.ll"));
    const char *verdict = karat(2, "verify k.a");
    assert_has(verdict, "cannot read k.a (notes.txt): unknown format");
    assert_has(verdict, "k.a (k.ll): error: no instruction");
    assert_has(karat(2, "verify thin.a"), "a thin library");
}

TEST(a_host_objects_programs_are_those_that_cuobjdump_lists) {
    need_program("nvcc");
    need_program("nvdisasm");
    need_program("cuobjdump");
    put("k.cu", "__global__ void k(float *p) {\n    p[0] = p[1] * p[1];\n}\n");
    assert_exit(
        0,
        sh("nvcc -c -lineinfo -gencode arch=compute_80,code=sm_80 "
           "-gencode arch=compute_90a,code=sm_90a -gencode arch=compute_90,code=compute_90 k.cu"));
    const char *theirs =
        sh("cuobjdump -lelf -lptx k.o | sed -E 's/.*\\.(sm_\\w+)\\.cubin/\\1 SASS/; "
           "s/.*\\.(sm_\\w+)\\.ptx/\\1 PTX/' | sort")
            .out;
    ck_assert_uint_eq(count_of(theirs, "\n"), 3);
    ck_assert_str_eq(sh("karat lines k.o | sed -n 's/==> \\(.*\\) <==/\\1/p' | sort").out, theirs);
    assert_has(karat(0, "verify k.o"), "0 findings in 3 artifacts");
}

static const char *const assemblies[] = {
    "x86_64-linux-gnu",
    "x86_64-linux-gnu -masm=intel",
    "aarch64-linux-gnu -Dkernel=",
    "amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a:xnack+",
    "amdgcn-amd-amdhsa -nogpulib -mcpu=gfx1100 -mwavefrontsize64",
    "amdgcn-amd-amdhsa -nogpulib -mcpu=gfx1201",
};

TEST_EACH(assembly_reads_as_the_object_that_its_compiler_makes, assemblies) {
    put("k.cl", "static float square(float x) {\n    return x * x;\n}\n"
                "kernel void k(global float *p, int n) {\n    if (p[n] > 0)\n"
                "        p[0] = square(p[1]);\n}\n");
    assert_exit(0, sh("for form in -c -S; do " TOOL("clang") " --target=%s -O2 -g $form k.cl; done",
                      assemblies[row]));
    ck_assert_str_eq(karat(0, "lines k.s --at 'x * x'"), karat(0, "lines k.o --at 'x * x'"));
    assert_exit(0, sh("sed 's/$/\\r/' k.s >k.amdgcn"));
    karat(0, "verify k.amdgcn");
}

TEST(assembly_that_cannot_be_assembled_is_refused_with_its_cause) {
    put("k.s", ".text\nk:\n    frobnicate %rax\n");
    assert_has(karat(2, "lines k.s"), "does not assemble, at line 3: invalid instruction");
    put("k.s", ".text\nk:\n    s_endpgm\n");
    assert_has(karat(2, "lines k.s"), "does not name its GPU");
    put("k.s", ".text\nk:\n    addi a0, a0, 1\n");
    assert_has(karat(2, "lines k.s"), "not for AMDGPU, x86-64 or AArch64");
}

TEST(a_suites_compiler_may_write_assembly) {
    put("karat.yaml",
        "compilers:\n  own:\n    output: asm\n    extensions: [c]\n    command: [" TOOL(
            "clang") ", --target=amdgcn-amd-amdhsa, '-mcpu={arch}', -nogpulib, -O2, -g, -S, "
                     "'{input}', -o, '{output}']\n");
    put("k.c", "//@ targets: amdgpu:gfx90a\n//@ maps: \"x * x\" op fmul\nfloat k(float x) {\n    "
               "return x * x;\n}\n");
    karat(0, "update");
    edit("k.c", "return x * x", "return -x * x");
    assert_has(karat(1, "run"), "the code output differs");
}
