// SASS against NVIDIA's own tools, and the target `sass`.
#include "formats/format.h"
#include "tests/e2e/samples.h"

static const char source[] =
    "static __device__ float square(float x) {\n    return x * x;\n}\n"
    "static __device__ float third(float x) {\n    return square(x) / 3;\n}\n"
    "__device__ __noinline__ float far(float *p, int n) {\n    return third(p[n]) + p[0];\n}\n"
    "extern \"C\" __global__ void __launch_bounds__(128) k(float *p, int n, int *q) {\n"
    "    __shared__ float tile[64];\n    float held[48];\n"
    "    for (int i = 0; i < 48; i++) held[i] = p[i * n];\n"
    "    tile[threadIdx.x] = third(p[n]);\n    __syncthreads();\n"
    "    for (int r = 0; r < n; r++)\n"
    "        for (int i = 0; i < 48; i++) held[i] *= held[(i + 7) % 48];\n"
    "    for (int i = 0; i < 48; i++) p[i * n] = held[i] + tile[n];\n"
    "    q[0] = q[1] / n;\n    p[1] = far(p, n);\n}\n";

static void need_cuda(void) {
    need_program("nvcc");
    need_program("nvdisasm");
    put("k.cu", source);
}

// For each instruction that has a line, its offset and the lines of its chain.
static const char *own_chains(const Program *program) {
    GString *text = g_string_new(NULL);
    for (Cursor at = {.program = program}; cursor_next(&at);) {
        if (!at.instruction->frame)
            continue;
        g_string_append_printf(text, "%04x %s", (unsigned)at.instruction->address,
                               at.instruction->mnemonic);
        for (const Frame *frame = at.instruction->frame; frame; frame = frame->caller)
            g_string_append_printf(text, " %u", frame->line);
        g_string_append_c(text, '\n');
    }
    return keep(g_string_free(text, FALSE));
}

static const char *const builds[] = {"-arch=sm_80 -lineinfo", "-arch=sm_90 -lineinfo",
                                     "-arch=sm_90 -lineinfo -rdc=true", "-arch=sm_90 -G"};

TEST_EACH(every_chain_of_a_cubin_is_nvdisasms, builds) {
    need_cuda();
    assert_exit(0, sh("nvcc -cubin %s k.cu -o k.cubin", builds[row]));
    g_autoptr(Program) program = program_in("k.cubin");
    put("ours", own_chains(program));
    ck_assert_uint_gt(count_of(get("ours"), "\n"), 200);
    // The branch after a function's end, and the NOPs after that, are padding.
    put("chains.awk", "/@function/ { chain = \"\" }\n"
                      "/\\/\\/## File/ { chain = (open ? chain : \"\") \" \" $5 + 0; open = 1 }\n"
                      "/^ *\\/\\*/ { open = 0; word = $2 ~ /^@/ ? $3 : $2; sub(/;/, \"\", word)\n"
                      "  if (chain != \"\") print substr($1, 3, 4), word chain }\n");
    assert_exit(0, sh("nvdisasm -gi -c k.cubin | awk -f chains.awk >theirs"));
    ck_assert_str_eq(sh("diff ours theirs | grep '^[<>]' | grep -v '^> .... \\(NOP\\|BRA\\) '").out,
                     "");
    karat(0, "verify k.cubin");
}

static const char *const limits[] = {"-arch=sm_80", "-arch=sm_90 -DTIGHT", "-arch=sm_90 -rdc=true"};

static int64_t figure_before(const char *log, const char *words) {
    const char *end = strstr(log, words);
    ck_assert_msg(end, "%s", log);
    while (g_ascii_isdigit(end[-1]))
        end--;
    return g_ascii_strtoll(end, NULL, 10);
}

TEST_EACH(a_cubins_figures_are_those_of_ptxas, limits) {
    need_cuda();
    if (strstr(limits[row], "TIGHT"))
        edit("k.cu", "(128)", "(128, 16)");
    const char *log =
        assert_exit(0, sh("nvcc -cubin -Xptxas -v %s k.cu -o k.cubin", limits[row])).all;
    log = strstr(log, "Function properties for k\n");
    g_autoptr(Program) program = program_in("k.cubin");
    const Kernel *kernel = kernels_find(program->kernels, "k");
    ck_assert_int_eq(kernel->figures[FIGURE_REGISTERS], figure_before(log, " registers"));
    const bool relocatable = strstr(limits[row], "rdc");
    // Before CUDA 13, a cubin whose stack is unknown does not show that it has no spills.
    const bool unmarked = relocatable && sh("nvcc --version | grep 'release 1[0-2]\\.'").out[0];
    ck_assert_int_eq(kernel->figures[FIGURE_SPILLS],
                     unmarked ? UNKNOWN : figure_before(log, " bytes spill stores"));
    ck_assert_int_eq(kernel->figures[FIGURE_SHARED_BYTES], figure_before(log, " bytes smem"));
    ck_assert_int_eq(kernel->figures[FIGURE_STACK],
                     relocatable ? UNKNOWN : figure_before(log, " bytes stack frame"));
    ck_assert_int_eq(kernel->max_units, 128);
    ck_assert_int_eq(kernel->figures[FIGURE_SPILLS] > 0, strstr(limits[row], "TIGHT") != NULL);
}

TEST(a_relocatable_cubins_memory_can_be_larger_than_its_file) {
    need_cuda();
    put("k.cu", "__device__ int table[20000];\nextern \"C\" __global__ void k(int *p) {\n"
                "    __shared__ int tile[8192];\n    tile[p[2]] = table[p[3]];\n"
                "    __syncthreads();\n    p[0] = tile[p[1]];\n}\n");
    assert_exit(0, sh("nvcc -cubin -arch=sm_90 -lineinfo -rdc=true k.cu -o k.cubin"));
    karat(0, "verify k.cubin");
    g_autoptr(Program) program = program_in("k.cubin");
    ck_assert_int_eq(kernels_find(program->kernels, "k")->figures[FIGURE_SHARED_BYTES], 32768);
}

TEST(the_target_sass_has_goldens_classes_chains_and_real_budgets) {
    need_cuda();
    put("karat.yaml",
        "compilers:\n  cuda:\n    output: ptx\n    extensions: [cu]\n"
        "    command: [nvcc, -ptx, -lineinfo, '-arch={arch}', '{input}', -o, '{output}']\n");
    put("k.cu", format("//@ targets: sass\n//@ budget: registers <= 200\n"
                       "//@ maps: \"x * x\" op fmul in square < third < k\n//@ maps: \"q[1] / n\" "
                       "op store\n%s",
                       source));
    karat(0, "update");
    assert_has(get("golden/k.cu/sass-sm_90.p32.O2.lines.code"), "    BAR.SYNC");
    assert_has(get("golden/TOOLCHAIN"), "ptxas: ");
    edit("k.cu", "<= 200", "<= 16");
    edit("k.cu", "op store", "op fdiv");
    edit("k.cu", "tile[n]", "tile[n + 1]");
    const char *report = karat(1, "run");
    assert_has(report, "[budget]");
    assert_has(report, "no fdiv instruction maps");
    assert_has(report, "the code output differs");
}

TEST(without_nvidias_tools_sass_is_the_machines_fault) {
    put_opencl("//@ targets: sass\n");
    assert_has(assert_exit(3, sh("PATH= %s run", karat_path())).all,
               "needs ptxas, which is not on");
    copy_in("tests/data/parsers/containers/fatbin-zstd", "k.fatbin");
    assert_has(assert_exit(3, sh("PATH= %s lines k.fatbin --target sass", karat_path())).all,
               "cuda-nvdisasm");
}

TEST(sass_is_had_only_by_asking) {
    put_opencl("");
    assert_lacks(karat(0, "list"), "sass");
    put("karat.yaml", "defaults: ['targets: nvptx sass']\n");
    assert_has(karat(0, "list"), "k.cl@sass-sm_90");
}

static const struct {
    const char *body;
    const char *directives;
    size_t unbounded; // of the two targets
} stacks[] = {
    {"*p = leaf(p, p[1]) / p[2];", "", 0},
    {"*p = leaf(p, p[1]) / p[2];", "//@ debug: full\n", 0},
    {"*p = again(p, p[1]);", "", 2},
    {"volatile int *t = (int *)alloca(p[1]); t[p[2]] = 1; *p = t[p[3]];", "", 2},
    {"volatile int *t = (int *)alloca(p[1]); t[p[2]] = 1; *p = t[p[3]];", "//@ debug: full\n", 2},
    {"*p = table[p[1]](p, p[2]);", "//@ define: CIRCLE\n", 2},
};

TEST_EACH(a_stack_that_ptxas_cannot_bound_is_within_no_budget, stacks) {
    need_cuda();
    put("k.cu",
        format("//@ targets: nvptx sass\n//@[sass] budget: stack<=9999\n"
               "//@[nvptx] budget: local_bytes<=9999\n%s"
               "static __device__ __noinline__ int leaf(int *p, int n) {\n"
               "    volatile int t[80];\n    t[n] = n;\n    return t[*p];\n}\n"
               "static __device__ __noinline__ int again(int *p, int n) {\n"
               "    return n < 2 ? leaf(p, n) : again(p, n - 1) * again(p + 1, n - 2) + n;\n}\n"
               "#ifdef CIRCLE\n__device__ int around(int *p, int n);\n"
               "__device__ int (*table[2])(int *, int) = {leaf, around};\n"
               "__device__ int around(int *p, int n) {\n    return table[*p](p + 1, n) * n;\n}\n"
               "#endif\n__global__ void k(int *p) {\n    %s\n}\n",
               stacks[row].directives, stacks[row].body));
    const char *report = karat(stacks[row].unbounded > 0, "run --no-golden");
    ck_assert_uint_eq(count_of(report, "[budget]"), stacks[row].unbounded);
    ck_assert_uint_eq(count_of(report, "kernel 'k': stack is unbounded"),
                      stacks[row].unbounded / 2);
}

TEST(ptx_with_imports_becomes_relocatable_sass) {
    need_cuda();
    put("k.cu", "//@ targets: sass\n//@ flags: -rdc=true\n//@ maps: \"outside(*p)\" op call\n"
                "__device__ int outside(int n);\n"
                "__global__ void k(int *p) {\n    *p = outside(*p);\n}\n");
    karat(0, "update");
    assert_has(get("golden/k.cu/sass-sm_90.p32.O2.lines.interface"), "imports\n    outside\n");
    edit("k.cu", "//@ flags", "//@ budget: stack<=9999\n//@ flags");
    assert_has(karat(1, "run"), "does not report stack");
}
