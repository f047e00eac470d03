// Compilers from `compilers:`.
#include "tests/e2e/samples.h"

static const struct {
    const char *script;
    const char *cause;
} mishaps[] = {
    {"echo last words; kill -SEGV $$", "SIGSEGV"},
    {"//@ timeout: 0.3\nsleep 1000", "did not finish in 0.3 s"},
    {"echo \"$1:1:2: error: no good\" >&2; exit 4",
     "bad.gen:1: error: script exited with status 4: no good"},
    {"true", "wrote no output"},
    {"yes >&2", "printed more than"},
    {"//@ error: \"words\"\necho words >&2; kill -ABRT $$", "[crash]"},
};

TEST_EACH(a_compiler_that_misbehaves_fails_one_case, mishaps) {
    put_script_suite("");
    put_script("good", "1");
    put("fixtures/bad.gen", mishaps[row].script);
    const char *report = karat(1, "update -j1");
    assert_has(report, mishaps[row].cause);
    assert_has(report, "1 passed, 1 failed");
}

TEST(a_missing_compiler_is_the_machines_fault) {
    put("karat.yaml",
        "compilers:\n  gone: {command: [no-such-compiler], output: ptx, extensions: [cu]}\n");
    put("fixtures/k.cu", "x\n");
    assert_has(karat(3, "run"), "no-such-compiler");
}

TEST(version_validate_and_env_are_used) {
    put_script_suite("    version: [echo, script 4.2]\n"
                     "    env: {WORD: \"from {target}\"}\n"
                     "    validate: [grep, -q, \"from cpu\", \"{output}\"]\n");
    put("fixtures/k.gen", "printf '#line 1\\nvoid k() { store(%s); }\\n' \"$WORD\"\n");
    karat(0, "update");
    assert_has(get("golden/TOOLCHAIN"), "script: script 4.2\n");
    put_script("k", "other");
    assert_has(karat(1, "update"), "[invalid]");
}

TEST(a_define_is_one_argument_and_never_shell) {
    put_script_suite("");
    put("fixtures/k.gen",
        "//@ define: \"TEXT=a b;$(touch owned)\"\n"
        "//@ contains: \"-DTEXT=a b;$(touch owned)\"\n"
        "for last; do :; done; printf '#line 3\\nvoid k() { store(\"%s\"); }\\n' \"$last\"\n");
    karat(0, "update");
    ck_assert(!exists("owned"));
}

TEST(files_in_the_dump_folder_are_dumps_and_goldens) {
    put_script_suite("");
    put("fixtures/k.gen", "//@ golden: passes\n"
                          "echo a >$2/1-parse.txt; echo b >$2/2-fold.txt\n"
                          "printf '#line 2\\nvoid k() { store(1); }\\n'\n");
    karat(0, "update --dump-dir dumps");
    ck_assert_str_eq(sh("cat dumps/*/*-fold.txt").out, "b\n");
    edit("fixtures/k.gen", "echo b", "echo c");
    assert_has(karat(1, "run"), "first at the pass fold");
}

TEST(glslang_as_a_command_gives_the_code_of_the_built_in_one) {
    put("karat.yaml", "compilers:\n  stock:\n"
                      "    command: [glslangValidator, -V, --target-env, \"{arch}\", \"{debug}\", "
                      "\"{defines}\",\n"
                      "              \"{input}\", -o, \"{output}\"]\n"
                      "    output: spirv\n    debug: {none: [], lines: [-g], full: [-gVS]}\n");
    put_glsl("//@ variants: own stock\n//@[stock] compiler: stock\n//@ opt: 0\n//@ maps: \"x * x\" "
             "op fmul\n");
    assert_has(karat(0, "update"), "2 passed");
    assert_has(karat(0, "show k.comp@spirv-vulkan1.2.p32.O0.lines.stock"),
               "%FMul1 = OpFMul %float");
    // The glslangValidator on the PATH need not be the version that karat links.
    need_linked(
        format("glslang %s",
               g_strchomp((char *)sh("glslangValidator --version | sed -n '1s/.*://p'").out)));
    static const char *const kinds[] = {"code", "lines", "interface"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        ck_assert_str_eq(
            get(format("golden/k.comp/spirv-vulkan1.2.p32.O0.lines.own.%s", kinds[i])),
            get(format("golden/k.comp/spirv-vulkan1.2.p32.O0.lines.stock.%s", kinds[i])));
}

static const char *const clangs[] = {KARAT_LLVM_BINDIR "/clang", "clang-14"};

TEST_EACH(clang_as_a_command_gets_every_check, clangs) {
    need_program(clangs[row]);
    const char *start =
        format("[%s, --target=amdgcn-amd-amdhsa, \"-mcpu={arch}\", -nogpulib, \"-O{opt}\", -g,"
               " -cl-kernel-arg-info, \"{input}\", -o, \"{output}\"",
               clangs[row]);
    put("karat.yaml", format("compilers:\n  object: {command: %s, -c], output: elf}\n"
                             "  ir: {command: %s, -c, -emit-llvm], output: llvm}\n",
                             start, start));
    put_opencl("//@ targets: amdgpu:gfx900\n//@ debug: full\n//@ variants: object ir\n"
               "//@[object] compiler: object\n//@[ir] compiler: ir\n"
               "//@ maps: \"x * x\" op fmul in square < k\n//@ budget: vgprs<=64\n"
               "#define get_global_id(axis) __builtin_amdgcn_workitem_id_x()\n");
    assert_has(karat(0, "update"), "2 passed");
    assert_has(karat(0, "blame k.cl@amdgpu-gfx900.p64.O2.full.ir 'x * x'"), "v_mul_f32");
    edit("fixtures/k.cl", "in square < k", "in k");
    assert_has(karat(1, "run"), "0 passed, 2 failed");
}

TEST(nvcc_gets_every_check) {
    need_program("nvcc");
    put("karat.yaml", "compilers:\n  nvcc:\n"
                      "    command: [nvcc, -ptx, \"-arch={arch}\", \"{debug}\", \"{defines}\", "
                      "\"{input}\", -o, \"{output}\"]\n"
                      "    output: ptx\n    extensions: [cu]\n    version: [nvcc, --version]\n"
                      "    debug: {none: [], lines: [-lineinfo], full: [-G]}\n");
    const char *kernel = get(project_path("tests/data/faults/ptx-inline-chain/reference.cu"));
    put("fixtures/k.cu",
        format("//@ debug: none lines full\n//@[lines] maps: \">> 4\" in triple < scale\n%s",
               kernel));
    karat(0, "update");
    assert_has(get("golden/TOOLCHAIN"), "nvcc: ");
    put("fixtures/k.cu", format("// a comment\n%s", get("fixtures/k.cu")));
    assert_has(karat(0, "run"), "3 passed");
}
