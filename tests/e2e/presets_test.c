// The presets, `--compiler`, plugins and crashes: what an engineer who builds LLVM uses.
#include "tests/e2e/samples.h"

static const char module[] = "target triple = \"amdgcn-amd-amdhsa\"\n"
                             "define amdgpu_kernel void @k(ptr addrspace(1) %o, float %x) {\n"
                             "  %y = fmul float %x, %x\n"
                             "  store float %y, ptr addrspace(1) %o\n"
                             "  ret void\n}\n";

TEST(each_preset_compiles_with_no_yaml) {
    put_opencl(
        "//@ compiler: clang\n//@ maps: \"x * x\" op fmul\n//@ contains: /mul/ in assembly\n");
    put_glsl("//@ compiler: glslang\n//@ maps: \"x * x\" op fmul\n");
    put("fixtures/m.ll", format(";@ compiler: llc\n;@ contains: \"s_mul_f32\"\n%s", module));
    assert_has(karat(0, "update"), "5 passed");
    assert_has(get("golden/TOOLCHAIN"), "\nllc: ");
}

static const char device_kernel[] = "#include \"scale.h\"\n"
                                    "//@ maps: \"*= SCALE\" op fmul\n"
                                    "__attribute__((global)) void k(float *o) {\n"
                                    "    o[0] *= SCALE;\n"
                                    "}\n";

static const char *const device_languages[][3] = {
    {"k.hip", "ld.lld-22", "k.hip@amdgpu-gfx1201"},
    {"k.cu", "nvcc", "k.cu@nvptx-sm_90"},
};

TEST_EACH(cuda_and_hip_need_no_yaml, device_languages) {
    need_program(device_languages[row][1]);
    put("scale.h", "#define SCALE 3.0f\n");
    put(device_languages[row][0], device_kernel);
    assert_has(karat(0, "init"), "found 1 in");
    ck_assert(!exists("fixtures"));
    assert_has(karat(0, "update -v"), device_languages[row][2]);
    edit("scale.h", "3.0f", "5.0f");
    karat(1, "run");
}

TEST(nvcc_takes_opt_0_at_every_debug_level) {
    need_program("nvcc");
    put("k.cu", "//@ opt: 0\n//@ debug: lines full\n//@[lines] count: 2 \"add.s32\"\n"
                "__global__ void k(int *o) { int a = o[0] + 1; o[0] = a + 2; }\n");
    karat(0, "run --no-golden --target nvptx");
}

TEST(a_shader_of_another_stage_than_the_cases_fails) {
    need_program("glslangValidator");
    put("k.frag", "#version 450\nvoid main() {}\n");
    put("karat.yaml", "compilers:\n  mine: {output: spirv, extensions: [frag], command: "
                      "[glslangValidator, -V, -g, -S, vert, '{input}', -o, '{output}']}\n");
    assert_has(karat(1, "run --no-golden"), "the fragment stage, and the artifact for vertex");
    edit("karat.yaml", "vert", "'{stage}'");
    karat(0, "run --no-golden");
}

TEST(a_missing_preset_says_where_to_get_it) {
    put("k.cu", "__global__ void k() {}\n");
    assert_has(assert_exit(3, sh("PATH=/nowhere %s run", karat_path())).all, "CUDA toolkit");
    assert_has(assert_exit(0, sh("PATH=/nowhere %s doctor", karat_path())).all, "missing  nvcc");
}

TEST(one_build_is_compared_with_another) {
    put("fixtures/m.ll", module);
    put("other/llc", "#!/bin/sh\nexec " KARAT_LLVM_BINDIR "/llc \"$@\" -O0\n");
    put("karat.yaml",
        "compilers:\n  old: {preset: llc}\n  new: {preset: llc, program: '${BIN}/llc'}\n");
    assert_has(karat(2, "list"), "karat.yaml:3: error: the variable BIN is not set");
    assert_exit(0, sh("chmod +x other/llc; BIN=other karat update --compiler old"));
    assert_has(get("golden/TOOLCHAIN"), "\nold: ");
    assert_exit(0, sh("BIN=other karat run --repeat 1"));
    assert_has(assert_exit(1, sh("BIN=other karat run --compiler new")).all,
               "run --compiler new m.ll@");
    assert_exit(3, sh("BIN=nowhere karat run --compiler new"));
    assert_has(assert_exit(2, sh("BIN=other karat run --compiler glslang")).all,
               "takes none of these");
    assert_has(assert_exit(2, sh("BIN=other karat run --compiler nwe")).all, "did you mean 'new'?");
}

static const char *const programs[] = {KARAT_LLVM_BINDIR "/clang", "clang-19"};

TEST_EACH(blame_and_dumps_follow_another_builds_machine_passes, programs) {
    need_program(programs[row]);
    copy_in("fixtures/faults/dual_issue.cl", "k.cl");
    put("karat.yaml", format("compilers: {own: {preset: clang, program: %s}}\n"
                             "defaults: ['golden: passes=InstCombinePass,gcn-create-vopd']\n",
                             programs[row]));
    assert_has(karat(0, "blame k.cl 't * 2.0f'"),
               "lost its last instruction in gcn-create-vopd (back end");
    karat(0, "update --dump-dir dumps");
    assert_has(get("golden/k.cl/amdgpu-gfx1100.p32.O2.lines.passes"), "V_DUAL_");
    assert_exit(0, sh("ls dumps/*/*-InstCombinePass.ll dumps/*/*-gcn-create-vopd.mir"));
    edit("k.cl", "static float doubled", "// a comment\nstatic float doubled");
    karat(0, "run");
}

static void build_plugin(void) {
    assert_exit(0, sh("c++ -shared -fPIC $(" KARAT_LLVM_BINDIR
                      "/llvm-config --cxxflags) %s -o plugin.so",
                      project_path("tests/data/plugin/drop_line.cpp")));
}

static void check_blame_of_plugin(void) {
    put_opencl("//@ targets: cpu\n//@ variants: builtin stock\n//@[stock] compiler: clang\n"
               "//@ flags: -fpass-plugin=./plugin.so\n//@ maps: \"x * x\" op fmul\n");
    edit("fixtures/k.cl", "float square(", "static float square(");
    assert_has(karat(1, "run --no-golden"), "0 passed, 2 failed");
    ck_assert_uint_eq(count_of(karat(0, "blame k.cl 'x * x'"), "in DropLinePass (optimiser"), 2);
}

// The recipe of docs/passes.md.
static void check_crash_report(void) {
    put("fixtures/c.cl", "//@ targets: cpu\n//@ flags: -fpass-plugin=./plugin.so\n"
                         "kernel void crash(global float *o) { o[0] = o[1] / o[2]; }\n"
                         "kernel void bystander(global float *o) { o[0] = o[1] + o[2]; }\n");
    const char *report = karat(1, "run --no-golden -v c.cl");
    assert_has(report, "SIGABRT");
    assert_has(report, "\"DropLinePass\", on function \"crash\"");
    assert_has(report, "DropLinePass::run(");
    assert_has(report, ".karat/crashes/c.cl@cpu-x86-64.p32.O2.lines/repeat.sh");
    assert_exit(
        0,
        sh("cd .karat/crashes/* && grep -q bystander input.ll && " KARAT_LLVM_BINDIR
           "/llvm-reduce --test ./crashes.sh --delta-passes=function-bodies,functions input.ll"));
    const char *reduced = assert_exit(0, sh("cat .karat/crashes/*/reduced.ll")).out;
    assert_has(reduced, "fdiv");
    assert_lacks(reduced, "@bystander");
}

// One test, since the plugin takes seconds to build.
TEST(a_plugins_faults_are_traced_to_it) {
    need_linked("clang 22.");
    build_plugin();
    check_blame_of_plugin();
    check_crash_report();
}

// This spirv-opt's loop fusion crashes on these loops.
TEST(spirv_reduce_shrinks_a_crash_as_the_manual_says) {
    need_linked("SPIRV-Tools 2023.1");
    need_program("spirv-reduce");
    put("a.comp", "#version 450\n//@ pipeline: --ssa-rewrite --loop-fusion=1\n"
                  "layout(binding = 0) buffer B { float v[]; };\nvoid main() {\n"
                  "    v[0] = v[1] / 7.0;\n"
                  "    for (int i = 0; i < 4; i++) v[i] += 1.0;\n"
                  "    for (int k = 0; v[k] > 0.0; k++) v[9] = float(k);\n}\n");
    assert_has(karat(1, "run --no-golden"), "#0 spvtools::opt::LoopFusion::");
    assert_exit(0, sh("cd .karat/crashes/* && spirv-dis input.spv | grep -q OpFDiv && "
                      "grep ^spirv-reduce '%s' | sh && ./crashes.sh reduced.spv",
                      project_path("docs/passes.md")));
    assert_lacks(assert_exit(0, sh("spirv-dis .karat/crashes/*/reduced.spv")).out, "OpFDiv");
}

static const char *const stock_tools[] = {"llc", "opt"};

TEST_EACH(a_stock_tools_error_is_at_its_file_and_line, stock_tools) {
    put("m.ll", format(";@ compiler: %s\n;@ targets: cpu\nnonsense\n", stock_tools[row]));
    assert_has(karat(1, "run"), format("\nm.ll:3: error: %s exited", stock_tools[row]));
}

TEST(a_crash_of_a_command_keeps_its_input) {
    put("fixtures/m.ll", module);
    put("karat.yaml",
        "compilers:\n  frail:\n    output: elf\n    extensions: [ll]\n"
        "    command: [sh, -c, 'grep -q fmul \"$0\" && kill -SEGV $$', '{input}', '{output}']\n");
    assert_has(karat(1, "run --no-golden"), "/repeat.sh");
    assert_exit(0, sh("cd .karat/crashes/* && ./crashes.sh input.ll"));
    assert_exit(1, sh("cd .karat/crashes/* && echo >other.ll && ./crashes.sh other.ll"));
}

TEST(pipeline_none_gives_the_bytes_that_llc_prints) {
    put("m.ll", format(";@ pipeline: none\n;@ targets: amdgpu:gfx900\n;@ flags: -fp-contract=fast "
                       "-denormal-fp-math-f32=preserve-sign -mattr=-xnack\n%s",
                       module));
    assert_exit(
        0, sh(KARAT_LLVM_BINDIR
              "/llc -mcpu=gfx900 -fp-contract=fast -denormal-fp-math-f32=preserve-sign "
              "-mattr=-xnack m.ll -o stock.s && karat show m.ll --kind assembly | cmp - stock.s"));
}

TEST(a_budget_names_a_template_or_one_instance_of_it) {
    need_program("nvcc");
    put("k.cu", "//@ budget: k<float, 4>.shared_bytes=16 k.shared_bytes<=64\n"
                "template <class T, int N> __global__ void k(T *o, int i) {\n"
                "    __shared__ T s[N];\n    s[threadIdx.x] = o[1];\n    o[0] = s[i];\n}\n"
                "template __global__ void k<float, 4>(float *, int);\n"
                "template __global__ void k<double, 8>(double *, int);\n");
    karat(0, "run --no-golden");
    edit("k.cu", "<=64", "<64");
    assert_has(karat(1, "run --no-golden"), "kernel 'k<double, 8>': shared_bytes is 64");
    edit("k.cu", "k.shared_bytes<64", "k<int,4>.shared_bytes<64");
    assert_has(karat(1, "run --no-golden"), "unknown kernel 'k<int,4>'");
}
