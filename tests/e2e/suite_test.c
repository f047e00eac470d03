// The configuration, the matrix and the selection.
#include "tests/e2e/samples.h"

static const struct {
    const char *directives;
    const char *keys;
} matrices[] = {
    {"", "amdgpu-gfx1201.p32.O2.lines nvptx-sm_90.p32.O2.lines cpu-x86-64.p32.O2.lines"},
    {"//@ TARGETS : AMDGPU:gfx900\n", "amdgpu-gfx900.p64.O2.lines"},
    {"//@ targets: cpu\n//@ opt: 0,3\n//@[O0] debug: none full\n",
     "cpu-x86-64.p32.O0.none cpu-x86-64.p32.O0.full cpu-x86-64.p32.O3.lines"},
    {"//@ targets: amdgpu\n//@ variants: a b\n//@[!a] plane: 64\n",
     "amdgpu-gfx1201.p32.O2.lines.a amdgpu-gfx1201.p64.O2.lines.b"},
};

TEST_EACH(the_axes_give_the_cases, matrices) {
    put_opencl(matrices[row].directives);
    ck_assert_str_eq(karat(0, "list | cut -d@ -f2 | paste -sd ' '"),
                     format("%s\n", matrices[row].keys));
}

TEST(a_fixture_wins_over_an_override_and_that_over_the_defaults) {
    put("karat.yaml", "defaults: [\"opt: 0\", \"debug: none\", \"targets: cpu\"]\n"
                      "overrides:\n  - match: \"vendor/*.cl\"\n    directives: [\"opt: 1\"]\n");
    put_opencl("");
    put("fixtures/vendor/a.cl", opencl_kernel);
    put("fixtures/vendor/b.cl", format("//@ opt: 3\n%s", opencl_kernel));
    ck_assert_str_eq(karat(0, "list"), "k.cl@cpu-x86-64.p32.O0.none\n"
                                       "vendor/a.cl@cpu-x86-64.p32.O1.none\n"
                                       "vendor/b.cl@cpu-x86-64.p32.O3.none\n");
}

static const struct {
    const char *pattern;
    bool matches;
} patterns[] = {
    {"*kernel.cl", true},     {"*/deep/*", true},      {"**/lib/deep/kernel.cl", true},
    {"l?b/**/deep/k*", true}, {"*[jk]ernel.cl", true}, {"*\\kernel.cl", true},
    {"*kernel.c", false},     {"deep/*", false},       {"*[!k]ernel.cl", false},
};

TEST_EACH(an_override_is_found_wherever_its_wildcards_are, patterns) {
    put("karat.yaml",
        format("overrides: [{match: '%s', directives: ['opt: 1']}]\n", patterns[row].pattern));
    put("fixtures/lib/deep/kernel.cl", opencl_kernel);
    assert_has(karat(0, "list"), patterns[row].matches ? ".O1." : ".O2.");
}

static const struct {
    const char *yaml;
    const char *message;
} bad_configurations[] = {
    {"fixtures: fixtures\ngoldne: x\n",
     "karat.yaml:2: error: unknown key 'goldne'; did you mean 'golden'?"},
    {"defaults:\n  - \"dbug: none\"\n", "karat.yaml:2: error:"},
    {"defaults: [\n", "karat.yaml:"},
    {"golden: .\n", "cannot hold the fixtures"},
    {"devices:\n  small: {max_bindngs: 2}\n", "did you mean 'max_bindings'?"},
    {"normalize:\n  - {kind: code, pattern: '(', replace: x}\n", "karat.yaml:2: error:"},
    {"compilers:\n  cc: {command: [cc, \"{inptu}\"], output: elf}\n", "did you mean"},
    {"compilers:\n  cc: {command: \"cc {input}\", output: elf}\n", "karat.yaml:2: error:"},
};

TEST_EACH(a_bad_configuration_is_wrong_usage, bad_configurations) {
    put_glsl("");
    put("karat.yaml", bad_configurations[row].yaml);
    assert_has(karat(2, "run"), bad_configurations[row].message);
}

static const struct {
    const char *command;
    size_t cases;
} selections[] = {
    {"karat list fixtures/deep", 1},
    {"karat list deep/", 1},
    {"karat list '*.cl'", 3},
    {"karat list '*@nvptx*'", 1},
    {"karat list k.cl@amdgpu", 1},
    {"karat list --target cpu --target spirv", 2},
    {"cd fixtures/deep && karat list", 4},
    {"cd fixtures/deep && karat list .", 1},
    {"cd fixtures/deep && karat list ../k.cl", 3},
};

TEST_EACH(operands_select_cases, selections) {
    put("karat.yaml", "");
    put_opencl("");
    put("fixtures/deep/k.comp", glsl_kernel);
    put("fixtures/deep/only_included.h", "int f();\n");
    ck_assert_uint_eq(count_of(assert_exit(0, sh("%s", selections[row].command)).out, "\n"),
                      selections[row].cases);
}

TEST(paths_are_shown_from_the_working_directory) {
    put("karat.yaml", "");
    put_glsl("//@ contains: \"nothing\"\n");
    assert_has(assert_exit(1, sh("mkdir sub && cd sub && karat run")).out,
               "\n../fixtures/k.comp:1: error:");
}

static const char *const commands[] = {"run",   "update", "review", "list",  "show",
                                       "line",  "lines",  "verify", "blame", "device",
                                       "merge", "init",   "doctor"};

TEST_EACH(each_command_has_help_and_refuses_an_unknown_flag, commands) {
    assert_has(karat(0, "%s --help", commands[row]), format("karat %s", commands[row]));
    assert_has(karat(0, "--help"), format("\n  %s ", commands[row]));
    assert_has(karat(2, "%s --nonsense", commands[row]), "--nonsense");
}

static const char *const bad_flags[] = {
    "-j0",          "--timeout soon", "--memory lots", "--shard 5/4",  "--prune",
    "--color pink", "--repeat -1",    "--json k.cl",   "--target arm", "--bless --watch"};

TEST_EACH(a_bad_flag_is_wrong_usage, bad_flags) {
    put_glsl("");
    assert_has(karat(2, "run %s", bad_flags[row]), "error: ");
}

TEST(show_prints_what_the_golden_has) {
    put_opencl("//@ golden: code lines interface ir log\n");
    karat(0, "update");
    ck_assert_str_eq(karat(0, "show k.cl --target amdgpu"), get(AMDGPU_GOLDEN ".code"));
    ck_assert_str_eq(karat(0, "show k.cl@amdgpu --kind IR"), get(AMDGPU_GOLDEN ".ir"));
    ck_assert_uint_eq(count_of(karat(0, "show fixtures/k.cl --kind lines"), "==> k.cl@"), 3);
    assert_has(karat(2, "show k.cl --kind cod"), "did you mean 'code'?");
    put_opencl("constant int broken = ;\n");
    assert_has(karat(1, "show k.cl"), "fixtures/k.cl:1: error: expected expression");
}

TEST(line_finds_one_line_or_lists_them) {
    put_opencl("// x * x\n");
    ck_assert_str_eq(karat(0, "line fixtures/k.cl 'x * x'"), "3\n");
    assert_has(karat(1, "line fixtures/k.cl pos"), "if (pos < len)");
}

TEST(init_writes_a_suite_that_passes_and_overwrites_nothing) {
    karat(0, "init");
    karat(0, "update");
    assert_has(karat(0, "run"), "5 passed");
    put("karat.yaml", "# mine\n");
    sh("karat init");
    ck_assert_str_eq(get("karat.yaml"), "# mine\n");
    assert_has(karat(0, "doctor"), "amdgpu");
    assert_has(karat(0, "--version"), "SPIRV-Tools 20");
}

TEST(kernels_see_the_device_and_the_settings) {
    put("karat.yaml", "devices:\n  small: {max_shared_memory_size: 4096}\n");
    put_opencl(
        "//@ targets: amdgpu\n//@ plane: 64\n//@ device: small\n//@ cube-dim: 2 3 4\n"
        "//@ mode: unchecked\n//@ address: u64\n//@ define: N=5, FLAG\n"
        "#if KARAT_PLANE_DIM != 64 || KARAT_MAX_SHARED_MEMORY != 4096 || KARAT_CUBE_DIM_Z != 4 || "
        "KARAT_CHECKED || KARAT_ADDRESS_BITS != 64 || N != 5 || !FLAG\n#error wrong\n#endif\n");
    karat(0, "run --no-golden");
    const json_t *device = parse_json(karat(0, "device small --plane 64 --json"));
    ck_assert_int_eq(json_integer_value(json_object_get(device, "max_shared_memory_size")), 4096);
    ck_assert_int_eq(json_integer_value(json_object_get(device, "plane_size_min")), 64);
    ck_assert(json_is_null(json_object_get(device, "num_tensor_cores")));
}

TEST(a_refusal_names_the_figure_and_the_limit_on_every_target) {
    put("fixtures/k.cl", "//@ targets: amdgpu nvptx cpu\n"
                         "kernel void k(global int *cells, global bool *flags) {\n"
                         "    local int tile[16385];\n"
                         "    tile[cells[0]] = flags[0];\n"
                         "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "    cells[1] = tile[cells[2]];\n"
                         "}\n");
    const char *report = karat(1, "update");
    ck_assert_uint_eq(count_of(report, "[device]"), 6);
    assert_has(report, "65540");
    assert_has(report, "'flags'");
    assert_lacks(report, "[compile]");
}

TEST(llvm_options_of_one_case_reach_no_other) {
    put("fixtures/a.cl", format("//@ targets: cpu\n//@ flags: -mllvm -inline-threshold=-100000\n"
                                "//@ contains: \"square\"\n%s",
                                opencl_kernel));
    put("fixtures/b.cl", format("//@ targets: cpu\n//@ absent: \"square\"\n%s", opencl_kernel));
    put("fixtures/c.cl", get("fixtures/a.cl"));
    assert_has(karat(0, "run --no-golden -j1"), "3 passed");
}

TEST(one_include_folder_serves_fixtures_at_any_depth) {
    const char *text = "#version 450\n#include \"gain.glsl\"\nvoid main() {}\n";
    put("common/gain.glsl", "const float gain = 2.0;\n");
    put("top.comp", text);
    put("a/b/deep.comp", text);
    put("karat.yaml", "defaults: ['include: common']\n");
    assert_has(assert_exit(1, sh("karat run --no-golden")).all, "1 passed, 1 failed");
    edit("karat.yaml", "common", "{suite}/common");
    assert_has(assert_exit(0, sh("karat run --no-golden")).all, "2 passed");
}
