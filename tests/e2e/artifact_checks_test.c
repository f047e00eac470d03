// The artifact is what the case asked for: its flags, its target, its validators, and each time.
#include "tests/e2e/samples.h"

static const char products[] = "kernel void k(global float *o, global float *restrict p) {\n"
                               "    uint i = __builtin_amdgcn_workitem_id_x() * 4;\n"
                               "    float a = p[i] * p[i + 2], b = p[i + 1] * p[i + 3];\n"
                               "    o[i] = a;\n"
                               "    o[i + 1] = b;\n"
                               "}\n";

TEST(a_flag_for_the_optimiser_is_honoured) {
    put("k.cl",
        format("//@ targets: amdgpu:gfx90a\n//@ variants: usual plain\n"
               "//@[plain] flags: -fno-slp-vectorize\n"
               "//@[usual] contains: \"v_pk_mul_f32\"\n//@[plain] absent: \"v_pk_mul_f32\"\n%s",
               products));
    assert_has(karat(0, "run --no-golden"), "2 passed");
}

TEST(a_flag_for_the_back_end_is_honoured) {
    put_opencl("//@ targets: cpu nvptx\n"
               "//@[cpu] flags: -ffunction-sections\n//@[cpu] contains: \".text.k\" in assembly\n"
               "//@[nvptx] flags: --cuda-feature=+ptx83\n//@[nvptx] contains: \".version 8.3\" in "
               "assembly\n");
    karat(0, "run --no-golden");
}

static const char *const refused_flags[][2] = {
    {"-fpass-plugin=no-such.so", "no-such.so"}, {"-gsplit-dwarf", "cannot honour"},
    {"-fdebug-macro", "cannot honour"},         {"-flto", "cannot honour"},
    {"-gdwarf-aranges", "cannot honour"},       {"-fprofile-generate", "cannot honour"},
    {"--target=aarch64-linux-gnu", "error"},
};

TEST_EACH(a_flag_that_would_be_dropped_is_refused, refused_flags) {
    put_opencl(format("//@ targets: cpu\n//@ flags: %s\n", refused_flags[row][0]));
    assert_has(karat(1, "run --no-golden"), refused_flags[row][1]);
}

static const char *const stock_kernels[] = {
    "//@ targets: cpu:aarch64\n//@ flags: -cl-std=CL3.0\nkernel void k(global float *p) { p[0] *= "
    "2.0f; }\n",
    "//@ targets: amdgpu\nconstant char *constant names[2] = {\"ab\", \"cd\"};\n"
    "kernel void k(global int *n) { n[0] = names[n[1]][1]; }\n",
    "//@ targets: cpu\n//@ define: HINT= FAST=1\nHINT kernel void k(global int *n) { n[0] = FAST; "
    "}\n",
};

TEST_EACH(what_stock_clang_compiles_passes, stock_kernels) {
    put("k.cl", stock_kernels[row]);
    karat(0, "run --no-golden");
}

TEST(each_nvidia_arch_that_doctor_offers_compiles) {
    const char *arches =
        assert_exit(0, sh("karat doctor --arches | grep -o 'sm_[0-9a-z]*' | sort -u | "
                          "sed 's/^/nvptx:/' | xargs"))
            .out;
    ck_assert_uint_gt(count_of(arches, "nvptx:"), 15);
    put("k.cl",
        format("//@ targets: %skernel void k(global float *p) { p[0] *= 2.0f; }\n", arches));
    karat(0, "run --no-golden");
}

TEST(lowering_to_lines_keeps_each_instructions_file) {
    put("k.py", "def k(o):\n    o[0] = twice(o[0])\n");
    put("lib.py", "\n\n\ndef twice(x):\n    return x * 3.0\n");
    put("a.ll",
        ";@ debug: lines full\n;@ maps: \"lib.py\":\"x * 3.0\" op fmul\n;@ allow: all\n"
        "target triple = \"amdgcn-amd-amdhsa\"\n"
        "define amdgpu_kernel void @k(ptr addrspace(1) %o) !dbg !4 {\n"
        "  %x = load float, ptr addrspace(1) %o, !dbg !7\n"
        "  %y = fmul float %x, 3.0, !dbg !9\n"
        "  store float %y, ptr addrspace(1) %o, !dbg !7\n  ret void, !dbg !7\n}\n"
        "!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!3}\n"
        "!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)\n"
        "!1 = !DIFile(filename: \"k.py\", directory: \"\")\n"
        "!2 = !DIFile(filename: \"lib.py\", directory: \"\")\n"
        "!3 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
        "!4 = distinct !DISubprogram(name: \"k\", file: !1, line: 1, type: !5, "
        "spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!6})\n"
        "!6 = !DILocalVariable(name: \"o\", arg: 1, scope: !4, file: !1, line: 1, type: !10)\n"
        "!10 = !DIBasicType(name: \"address\", size: 64, encoding: DW_ATE_unsigned)\n"
        "!5 = !DISubroutineType(types: !{})\n!7 = !DILocation(line: 2, column: 5, scope: !4)\n"
        "!8 = distinct !DILexicalBlockFile(scope: !4, file: !2, discriminator: 0)\n"
        "!9 = !DILocation(line: 5, column: 5, scope: !8, inlinedAt: !7)\n");
    assert_has(karat(0, "run --no-golden"), "2 passed");
}

static const struct {
    const char *asked;
    const char *made;
    int status;
} machines[] = {
    {"amdgpu:gfx1201", "aarch64-linux-gnu", 1},
    {"amdgpu:gfx1201", "amdgcn-amd-amdhsa -mcpu=gfx1100", 1},
    {"cpu", "aarch64-linux-gnu", 1},
    {"cpu:aarch64", "aarch64-linux-gnu", 0},
    {"amdgpu:fiji", "amdgcn-amd-amdhsa -mcpu=gfx803", 0},
};

TEST_EACH(an_artifact_for_another_target_fails, machines) {
    put("karat.yaml",
        "compilers: {made: {command: [cp, k.o, '{output}'], output: elf, extensions: [cl]}}");
    put("k.cl", format("//@ targets: %s\n//@ debug: none\nvoid k(global int *p) { *p = 1; }\n",
                       machines[row].asked));
    assert_exit(
        0, sh(KARAT_LLVM_BINDIR "/clang -nogpulib -O2 --target=%s -c k.cl", machines[row].made));
    const char *printed = karat(machines[row].status, "run --no-golden");
    ck_assert_uint_eq(count_of(printed, "[target]"), (size_t)machines[row].status);
}

TEST(a_validator_judges_each_artifact_of_its_format) {
    put_opencl("");
    put("karat.yaml", "validators:\n  ptx: [grep, -q, '{arch}', '{output}']\n"
                      "  llvm: [grep, -q, 'target triple', '{output}']\n");
    karat(0, "run --no-golden");
    edit("karat.yaml", "{arch}", "no such text");
    const char *printed = karat(1, "run --no-golden");
    assert_has(printed, "the validator of ptx: it rejects the output");
    assert_has(printed, "2 passed, 1 failed");
    edit("karat.yaml", "target triple", "no such text");
    assert_has(karat(1, "run --no-golden"), "0 passed, 3 failed");
    edit("karat.yaml", "grep", "no-such-validator");
    karat(3, "run --no-golden");
    put("karat.yaml", "validators: {ptx: ['true']}\n");
    assert_has(karat(2, "run"), "would never see the artifact");
}

TEST(a_change_that_no_golden_shows_is_unstable) {
    put_script_suite("");
    put("fixtures/a.gen",
        "echo x >>runs; printf '#line 1\\nvoid k() {\\n  f(); // %s\\n}\\n' $(wc -l <runs)\n");
    karat(0, "update");
    karat(0, "run");
    assert_has(karat(1, "run --repeat 1"), "[unstable]");
    assert_has(karat(1, "run --repeat 1 --no-golden"), "[unstable]");
}

TEST(a_case_with_findings_is_still_stable) {
    need_linked("clang 22.");
    put_opencl("//@ targets: spirv\n//@ known-bug: no-lines\n");
    karat(0, "run --repeat 1 --no-golden");
}

TEST(a_yaml_merge_key_brings_in_what_is_not_there) {
    put("karat.yaml", "devices:\n  a: &a {max_bindings: 4, max_units_per_cube: 8}\n"
                      "  b: {<<: *a, max_units_per_cube: 64}\n");
    const json_t *device = parse_json(karat(0, "device b --json"));
    ck_assert_int_eq(json_integer_value(json_object_get(device, "max_bindings")), 4);
    ck_assert_int_eq(json_integer_value(json_object_get(device, "max_units_per_cube")), 64);
}
