// The `debug` golden, `variable:`, the coverage figures and `blame --variable`.
#include "tests/e2e/samples.h"

static const char kernel[] = "kernel void k(global float *o) {\n"
                             "    float acc = o[1] * 3.0f;\n"
                             "    o[0] = acc;\n"
                             "}\n";

#define CLANG KARAT_LLVM_BINDIR "/clang -x cl -target x86_64-linux-gnu -O1 -gdwarf-5 -g -S k.cl "
#define FROM_IR KARAT_LLVM_BINDIR "/llc -O1 -filetype=obj made -o k.o"
#define FROM_ASSEMBLY KARAT_LLVM_BINDIR "/llvm-mc -dwarf-version=5 -filetype=obj made -o k.o"

static const struct {
    bool in_ir;
    const char *edit;
} faults[] = {
    {true, "s/, source: \"[^\"]*\"//"},
    {true, "s/#dbg_value\\(float %[a-z0-9]+/#dbg_value(float 0.0/"},
    {true, "s/encoding: DW_ATE_float/encoding: DW_ATE_signed/"},
    {true, "s/, column: [0-9]+//"},
    {true, "s/column: 22/column: 17/"},
    {true, "s/name: \"o\", arg: 1,/name: \"o\",/"},
    {true, "/#dbg_value\\(float/d"},
    {false, "s/(\\.loc\\s+[0-9]+ 3 [0-9]+).*/\\1 is_stmt 0/"},
    {false, "s/ prologue_end//"},
};

TEST_EACH(a_fault_in_what_a_debugger_shows_changes_the_golden, faults) {
    put("karat.yaml", "compilers: {made: {command: [cat, k.o], output: elf, extensions: [cl]}}\n"
                      "defaults: ['targets: cpu', 'debug: full']\n");
    put("k.cl", kernel);
    const char *finish = faults[row].in_ir ? FROM_IR : FROM_ASSEMBLY;
    assert_exit(0, sh(CLANG "%s -o sound && cp sound made && %s",
                      faults[row].in_ir ? "-gembed-source -emit-llvm" : "", finish));
    karat(0, "update");
    put("edit.sed", faults[row].edit);
    assert_exit(0, sh("sed -E -f edit.sed sound >made && ! cmp -s sound made && %s", finish));
    assert_has(karat(1, "run"), "the debug output differs from its golden");
}

TEST(a_register_in_another_address_class_changes_the_golden) {
    need_linked("clang 22.");
    put("karat.yaml", "compilers: {made: {command: [cat, k.ptx], output: ptx, extensions: [cl]}}\n"
                      "defaults: ['targets: nvptx', 'debug: full']\n");
    put("k.cl", kernel);
    assert_exit(0, sh(KARAT_LLVM_BINDIR
                      "/clang -target nvptx64-nvidia-cuda -nogpulib -O1 -g "
                      "-Xclang -debug-info-kind=limited -emit-llvm -S k.cl -o made"));
    assert_exit(0, sh(KARAT_LLVM_BINDIR "/llc -mcpu=sm_90 made -o k.ptx"));
    karat(0, "update");
    assert_exit(0, sh("sed -Ei 's|^\\.b8 2( +// DW_AT_address_class)|.b8 8\\1|' k.ptx"));
    assert_has(karat(1, "run"), "+      register %ld1 in class 8: everywhere");
}

TEST(a_struct_that_becomes_a_union_changes_the_golden) {
    const char *source = "//@ targets: cpu nvptx\n//@ debug: full\n"
                         "typedef KIND { float x; } Cell;\n"
                         "kernel void k(global Cell *o) {\n    o[0].x = 1;\n}\n";
    put("k.cl", format("#define KIND struct\n%s", source));
    karat(0, "update");
    put("k.cl", format("#define KIND union\n%s", source));
    const char *report = karat(1, "run");
    assert_has(report, ": union, 32 bits");
    assert_has(report, "0 passed, 2 failed");
}

TEST(comments_and_spacing_change_no_debug_golden) {
    put_opencl("//@ debug: full\n//@ opt: 0 2\n");
    put_glsl("//@ debug: full\n//@ opt: 0 2\n");
    karat(0, "update");
    ck_assert(exists("golden/k.cl/nvptx-sm_90.p32.O2.full.debug"));
    assert_exit(0, sh("sed -i -e 's/^    /\\t\\t/' -e 's|x \\* x|/* x */ x   *  x|' -e "
                      "'s|^float|// x\\n\\n&|' fixtures/k.*"));
    karat(0, "run");
}

TEST(only_full_has_the_golden_unless_it_is_asked_for) {
    put_opencl("//@ targets: amdgpu\n");
    karat(0, "update");
    ck_assert(!exists(AMDGPU_GOLDEN ".debug"));
    put_opencl("//@ targets: amdgpu\n//@ golden: code lines interface debug\n");
    karat(0, "update");
    assert_has(get(AMDGPU_GOLDEN ".debug"), "kind: line tables");
}

static const char claims[] = "//@ debug: full\n//@ opt: 0\n"
                             "//@ variable: x type float arg 1 in square at \"x * x\"\n"
                             "//@ variable: pos type uint at \"cells[pos] =\"\n"
                             "//@ contains: \"kind: full\" in debug\n"
                             "//@ budget: line_coverage>=10 variable_coverage>=50\n";

TEST(one_claim_holds_on_every_target) {
    put_opencl(claims);
    put_glsl(claims);
    assert_has(karat(0, "run --no-golden"), "4 passed");
}

static const char *const untrue[][2] = {
    {"variable: y", "it has: "},
    {"variable: x type int", "\"x\" is not of type int"},
    {"variable: x arg 2", "\"x\" is not argument 2"},
    {"variable: pos in square", "\"pos\" is not in square"},
    {"variable: x in square < main", "\"x\" is not in square < main"},
    {"variable: x at \"pos < len\"", "parameter 1 x: float, from `float square(float x) {`"},
    {"variable: x at \"no such text\"", "[directive]"},
    {"variable: x typo float", "expected `type TYPE`"},
    {"budget: variable_coverage>=100", "[budget]"},
};

TEST_EACH(an_untrue_claim_fails, untrue) {
    put_opencl(format("//@ targets: amdgpu\n//@ debug: full\n//@ %s\n", untrue[row][0]));
    assert_has(karat(1, "run --no-golden"), untrue[row][1]);
}

static const struct {
    const char *claim;
    int status;
} vectors[] = {
    {"f type vec3", 0}, {"f type float3", 0}, {"u type uvec2", 0}, {"m type mat2x3", 0},
    {"s type mat2", 0}, {"f type vec4", 1},   {"f type ivec3", 1}, {"u type ivec2", 1},
    {"m type mat2", 1}, {"m type mat3x2", 1},
};

TEST_EACH(a_vector_answers_to_its_name_in_the_source, vectors) {
    put("k.comp", format("//@ debug: full\n//@ opt: 0\n//@ variable: %s\n#version 450\n"
                         "void main() { vec3 f = vec3(1); uvec2 u = uvec2(1);\n"
                         "  mat2x3 m = mat2x3(1); mat2 s = mat2(1); }\n",
                         vectors[row].claim));
    const char *report = karat(vectors[row].status, "run --no-golden");
    assert_has(report, vectors[row].status ? "is not of type" : "1 passed");
}

TEST(a_claim_at_lines_says_which_level_has_variables) {
    put_opencl("//@ targets: cpu\n//@ variable: x\n");
    assert_has(karat(1, "run --no-golden"), "scope the directive with [full]");
}

TEST(blame_names_the_pass_that_took_a_variable) {
    put("k.cl", "//@ targets: cpu\nkernel void k(global float *o) {\n"
                "    float unused = o[1] * 3.0f;\n    float kept = o[2];\n    o[0] = kept;\n}\n");
    const char *lost = karat(0, "blame k.cl --variable unused");
    assert_has(lost, "unused in k, from `float unused = o[1] * 3.0f;`");
    assert_has(lost, "lost its last location in early-cse (optimiser");
    assert_has(karat(0, "blame k.cl --variable kept"), "keeps a location");
    assert_has(karat(2, "blame k.cl --variable kpet"), "did you mean 'kept'?");
}

TEST(blame_follows_a_variable_through_machine_passes_and_spirv_opt) {
    put_opencl("//@ targets: amdgpu\n");
    assert_has(karat(0, "blame k.cl --variable cells"), "(back end, pass");
    put_glsl("");
    edit("fixtures/k.comp", "    cells[pos] =",
         "    bool never = false;\n    if (never) {\n        float lost = cells[1];\n"
         "        cells[2] = lost;\n    }\n    cells[pos] =");
    assert_has(karat(0, "blame k.comp --variable lost"),
               "location in eliminate-dead-branches (optimiser");
}
