// Goldens and results that the first release wrote.
#include "tests/e2e/samples.h"

static void put_old_suite(void) {
    need_linked("clang 22.1.8");
    need_linked("glslang 12.0.0");
    need_linked("SPIRV-Tools 2023.1");
    copy_in("tests/data/format-1", ".");
}

TEST(a_run_on_old_goldens_says_so_once_and_they_migrate_and_pass) {
    put_old_suite();
    const char *report = karat(1, "run");
    ck_assert_uint_eq(count_of(report, "karat migrate"), 1);
    assert_lacks(report, "@@");
    const char *before = goldens();
    assert_has(karat(0, "migrate --dry-run"), "would have updated golden/TOOLCHAIN");
    ck_assert_str_eq(goldens(), before);
    assert_exit(0, sh("TEST_SHARD_INDEX=0 TEST_TOTAL_SHARDS=3 karat migrate"));
    assert_has(get("golden/TOOLCHAIN"), "format: 2");
    assert_has(karat(0, "run"), "5 passed, 0 failed");
    assert_has(karat(0, "migrate"), "format 2 already");
}

TEST(a_run_on_old_goldens_makes_every_check) {
    put_old_suite();
    edit("fixtures/scale.cl", "kernel void", "//@ contains: \"no_such_op\"\nkernel void");
    edit("fixtures/scale.comp", "3.0 -", "3.0 +");
    assert_has(karat(1, "run scale.comp"), "-    %FNegate1");
    const char *report = karat(1, "run");
    assert_has(report, "no_such_op");
    assert_has(report, "FAIL scale.comp");
    ck_assert_uint_eq(count_of(report, "karat migrate"), 1);
}

#define OLD_PTX "golden/scale.cl/nvptx-sm_90.p32.O2.lines.code"
#define OLD_X86 "golden/scale.cl/cpu-x86-64.p32.O2.lines.code"
#define OLD_AMDGPU "golden/scale.cl/amdgpu-gfx1201.p32.O2.lines.code"
#define OLD_SPIRV "golden/scale.comp/spirv-vulkan1.2.p32.O2.lines.code"

static const struct {
    const char *file;
    const char *old;
    const char *replacement;
    const char *named;
} changes[] = {
    {"fixtures/scale.cl", "3.0f", "5.0f", "scale.cl@cpu"},
    {"fixtures/scale.cl", "kernel void", "kernel broken", "scale.cl@nvptx"},
    {"fixtures/scale.cl", "targets:", "tragets:", "scale.cl\n"},
    {"fixtures/scale.comp", "3.0", "30.0", "scale.comp@spirv"},
    {"fixtures/scale.comp", "binding = 1", "binding = 2", "scale.comp@spirv"},
    {"fixtures/only_ir.cl", "* 3.0f", "+ 3.0f", "only_ir.cl@amdgpu"},
    {OLD_PTX, "%tid.x", "%tid.y", "scale.cl@nvptx"},
    {OLD_PTX, "    ret\n", "", "scale.cl@nvptx"},
    {OLD_X86, "    retq", "    nop\n    retq", "scale.cl@cpu"},
    {OLD_X86, "0x40400000", "0x40400001", "scale.cl@cpu"},
    {OLD_AMDGPU, "s_cbranch_execz", "s_cbranch_execnz", "scale.cl@amdgpu"},
    {OLD_SPIRV, "%Load2 %float_3 %FNegate1", "%FNegate1 %float_3 %Load2", "scale.comp@spirv"},
    {OLD_SPIRV, "OpCapability Shader\n", "", "+OpCapability Shader"},
    {OLD_PTX, ".align 4", ".align 8", "scale.cl@nvptx"},
    {OLD_SPIRV, "%Label2 %Label3", "%Label3 %Label2", "scale.comp@spirv"},
};

TEST_EACH(one_change_stops_the_whole_migration, changes) {
    put_old_suite();
    edit(changes[row].file, changes[row].old, changes[row].replacement);
    const char *before = goldens();
    const char *report = karat(1, "migrate");
    assert_has(report, changes[row].named);
    assert_has(report, "Nothing was written");
    ck_assert_str_eq(goldens(), before);
}

TEST(a_changed_case_can_be_accepted_alone_and_a_new_one_is_left_for_update) {
    put_old_suite();
    edit("fixtures/scale.comp", "3.0", "4.0");
    put_opencl("//@ targets: cpu\n");
    karat(1, "migrate");
    karat(0, "update scale.comp");
    assert_has(get("golden/TOOLCHAIN"), "format: 1");
    assert_has(karat(0, "migrate"), "1 case has a failure");
    ck_assert(!exists("golden/k.cl"));
    assert_has(karat(1, "run"), "5 passed, 1 failed");
}

TEST(migrate_needs_the_tools_that_wrote_the_goldens) {
    copy_in("tests/data/format-1", ".");
    edit("golden/TOOLCHAIN", "llvm: 22.1.8", "llvm: 1.0");
    const char *before = goldens();
    assert_has(karat(3, "migrate"), "for llvm 1.0");
    ck_assert_str_eq(goldens(), before);
    edit("golden/TOOLCHAIN", "format: 1", "format: 3");
    assert_has(karat(2, "migrate"), "format 3");
    assert_has(assert_exit(2, sh("rm golden/TOOLCHAIN; karat migrate")).err, "no TOOLCHAIN");
}

TEST(old_results_merge_unless_one_compared_no_goldens) {
    copy_in("tests/data/format-1/results", ".");
    assert_has(karat(0, "merge 1.json 2.json --junit r.xml --html r.html"), "5 passed, 0 failed");
    assert_has(karat(2, "merge 1.json 2-no-golden.json"), "different checks");
}

TEST(toolchain_follows_an_upgrade_while_a_case_fails_for_another_reason) {
    put_script_suite("");
    put_script("good", "1");
    put("fixtures/bad.gen", "exit 1\n");
    karat(1, "update");
    assert_exit(0, sh("sed -i 's/^llvm: .*/llvm: 1.0/' golden/TOOLCHAIN"));
    put_script("good", "2");
    karat(1, "run");
    assert_has(get(".karat/failed/accept.patch"), "-llvm: 1.0");
    karat(1, "update");
    assert_lacks(get("golden/TOOLCHAIN"), "llvm: 1.0");
}

TEST(a_golden_with_other_names_passes_and_an_update_keeps_them) {
    put_glsl("//@ golden: code\n");
    karat(0, "update");
    edit(SPIRV_GOLDEN ".code", "%Load2", "%Load77");
    karat(0, "run");
    edit("fixtures/k.comp", "x * x", "x + x");
    karat(0, "update");
    assert_has(get(SPIRV_GOLDEN ".code"), "OpFAdd %float %Load77 %Load77");
    assert_lacks(karat(0, "show k.comp"), "%Load77");
}
