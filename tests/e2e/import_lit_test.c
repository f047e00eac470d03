// `karat import-lit`.
#include "tests/e2e/samples.h"

static const char body[] = "; CHECK-LABEL: square\n"
                           "; GCN: v_mul_f32\n"
                           "; PTX: mul.rn.f32\n"
                           "define float @square(float %x) {\n"
                           "  %y = fmul float %x, %x\n"
                           "  ret float %y\n}\n";

static const char two_runs[] =
    "; RUN: llc -march=amdgcn -mcpu=tahiti -verify-machineinstrs < %s \\\n"
    "; RUN:   | FileCheck -enable-var-scope --check-prefixes=CHECK,GCN %s\n"
    "; RUN: llc -O0 -mtriple=nvptx64 %s -o - | FileCheck %s -check-prefix CHECK -check-prefix=PTX\n"
    "; RUN: %if ptxas %{ llc < %s -march=nvptx64 | %ptxas-verify %}\n";

TEST(each_run_line_becomes_a_case_that_can_fail) {
    const char *original = format("%s%s", two_runs, body);
    put("t.ll", original);
    assert_has(karat(0, "import-lit --dry-run t.ll"), ";@[run2] targets: nvptx:generic");
    ck_assert_str_eq(get("t.ll"), original);
    assert_has(karat(0, "import-lit ."), "1 imported");
    const char *imported = get("t.ll");
    ck_assert(g_str_has_prefix(imported, original));
    assert_has(karat(0, "import-lit t.ll"), "1 had directives already");
    ck_assert_str_eq(get("t.ll"), imported);
    assert_has(karat(0, "run"), "2 passed");
    edit("t.ll", "v_mul_f32", "v_add_f32");
    assert_has(karat(1, "run"), "1 passed, 1 failed");
}

static const struct {
    const char *name;
    const char *text;
    int status; // under lit
} tests[] = {
    {"t.ll",
     "; RUN: llc -march=r600 -mcpu=cypress < %s | FileCheck %s\n; CHECK: k:\n"
     "define amdgpu_kernel void @k() { ret void }",
     0},
    {"t.ll",
     "; RUN: llc -march=nvptx -mcpu=sm_70 < %s | FileCheck %s\r\n; CHECK: .target sm_70\r\n", 0},
    // The optimiser would fold the sum, and llc -O0 does not.
    {"t.ll",
     "; RUN: llc -O0 -march=nvptx64 < %s | FileCheck %s\n; CHECK-NOT: st.\n"
     "define void @f() {\n  %p = alloca i32\n  store i32 1, ptr %p\n  ret void\n}\n",
     1},
    {"t.ll",
     "; RUN: opt -S -passes=instcombine < %s | FileCheck %s\n; CHECK: ret i32 %x\n"
     "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n",
     0},
    {"t.ll",
     "; RUN: not llc -march=nvptx64 < %s 2>&1 | FileCheck %s\n; CHECK: expected type\ndefine f\n",
     0},
    {"t.ll", "; RUN: not llc -march=nvptx64 < %s\ndefine void @f() { ret void }\n", 1},
    {"t.ll",
     "; RUN: llc -march=nvptx64 < %s | FileCheck %s\n; XFAIL: *\n; CHECK: nonsense\n"
     "define void @f() { ret void }\n",
     0},
    {"t.ll",
     "; RUN: llc -march=nvptx64 < %s | FileCheck %s\n; XFAIL: *\n; CHECK: ret\n"
     "define void @f() { ret void }\n",
     1},
    {"t.cl",
     "// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -g -DN=3 -S %s -o - | "
     "FileCheck %s\n"
     "// CHECK: .loc\n// CHECK: v_{{(dual_)?}}mov_b32{{.*}} 3\n"
     "kernel void k(global int *p) { *p = N; }\n",
     0},
    {"t.c",
     "// RUN: %clang_cc1 -triple nvptx64 -emit-llvm -o - %s | FileCheck %s\n"
     "// CHECK: ret i32 7\nint f(void) { return 7; }\n",
     0},
};

TEST_EACH(an_imported_test_has_lits_verdict, tests) {
    put(tests[row].name, tests[row].text);
    karat(0, "import-lit %s", tests[row].name);
    const char *printed = karat(tests[row].status, "run");
    assert_lacks(printed, "[directive]");
    assert_has(printed, tests[row].status == 0 ? "1 passed, 0 failed" : "0 passed, 1 failed");
}

static const char *const inexpressible[][2] = {
    {"; RUN: llc -filetype=obj < %s | llvm-objdump -d - | FileCheck %s", "pipes to 'llvm-objdump'"},
    {"; RUN: llc < %s -o %t\n; RUN: FileCheck %s < %t", "line 2: it runs 'FileCheck'"},
    {"; RUN: not --crash llc < %s 2>&1 | FileCheck %s", "expects a crash"},
    {"; RUN: llc < %s 2>&1 | FileCheck %s", "both the output and the messages"},
    {"; RUN: llc -mtriple=riscv64 < %s | FileCheck %s", "no target for 'riscv64'"},
    {"; RUN: llc < %s | FileCheck %s\n; REQUIRES: asserts", "only lit can judge"},
    {"; RUN: llc < %s | FileCheck %s\n; CHECK-NXET: x", "did you mean 'CHECK-NEXT'?"},
};

TEST_EACH(a_test_that_cannot_be_expressed_is_left_whole, inexpressible) {
    const char *original = format("%s\n%s", inexpressible[row][0], body);
    put("t.ll", original);
    assert_has(karat(1, "import-lit t.ll"), inexpressible[row][1]);
    ck_assert_str_eq(get("t.ll"), original);
}
