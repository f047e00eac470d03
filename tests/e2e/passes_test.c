// Dumps, the `passes` golden, blame, pass times and KARAT_DEBUG.
#include "tests/e2e/samples.h"

TEST(a_dump_has_every_pass_and_changes_no_result) {
    put_opencl("");
    put_glsl("");
    karat(0, "update");
    karat(0, "run --dump-dir dumps --time-passes");
    const char *index = get("dumps/k.cl@amdgpu-gfx1201.p32.O2.lines/index.txt");
    assert_has(index, "changed  0001-clang.ll\n");
    assert_has(index, "same     0");
    assert_has(index, "-amdgpu-isel.mir  k\n");
    assert_has(sh("ls dumps/k.cl@amdgpu* | grep -v '^0'").out,
               "assembly.s\nindex.txt\ninput.ll\nlog.txt\nmodule.ll\nobject.o\n");
    ck_assert_int_eq(g_ascii_strtoll(sh("ls dumps/k.cl@amdgpu* | grep -c '^0'").out, NULL, 10),
                     (gint64)count_of(index, "\n"));
    assert_has(sh("cat dumps/k.comp*/*-inline-entry-points-exhaustive.spvasm").out, "OpFMul");
}

static const char *const dump_requests[] = {
    "KARAT_DUMP_DIR=wanted karat run --no-golden",
    "KARAT_DUMP_DIR=other karat run --no-golden --dump-dir wanted",
    "echo 'dump_dir: wanted' >karat.yaml; karat run --no-golden",
    "echo 'dump_dir: other' >karat.yaml; KARAT_DUMP_DIR=wanted karat run --no-golden",
};

TEST_EACH(a_flag_wins_over_the_variable_and_that_over_the_file, dump_requests) {
    put_glsl("");
    assert_exit(0, sh("%s", dump_requests[row]));
    ck_assert(exists("wanted/k.comp@spirv-vulkan1.2.p32.O2.lines/module.spv") && !exists("other"));
}

TEST(a_dump_that_cannot_be_written_is_a_warning) {
    put_glsl("");
    put("file", "");
    assert_has(karat(0, "run --no-golden --dump-dir file/dumps"), "warning: the dump is not whole");
}

TEST(a_passes_golden_names_the_first_pass_that_diverges) {
    put_opencl("//@ targets: amdgpu\n//@ golden: passes=inline,instcombine\n");
    karat(0, "update");
    const char *golden = get(AMDGPU_GOLDEN ".passes");
    assert_has(golden, "=== inline\n");
    assert_lacks(golden, "=== sroa");
    edit(AMDGPU_GOLDEN ".passes", "=== inline\n", "=== inline\n+more\n");
    assert_has(karat(1, "run"), "first at the pass inline");
    edit("fixtures/k.cl", "instcombine", "instcombin");
    assert_has(karat(1, "update"), "did you mean 'instcombine'?");
}

TEST(blame_names_the_pass_that_fused_two_lines) {
    need_linked("clang 22.");
    copy_in("tests/data/faults/dual-issue/k.cl", "fixtures/k.cl");
    put("karat.yaml", "defaults: ['targets: amdgpu:gfx1100', 'maps: \"t * 2.0f\"']\n");
    assert_has(karat(1, "run --no-golden"),
               "karat blame k.cl@amdgpu-gfx1100.p32.O2.lines 't * 2.0f'");
    const char *answer = karat(0, "blame k.cl 't * 2.0f'");
    assert_has(answer, "lost its last instruction in gcn-create-vopd");
    assert_has(answer, "V_ADD_F32");
    assert_has(answer, "V_DUAL_");
    assert_has(answer, "the work lives on under fixtures/k.cl:");
}

static const char *const dead_lines[][2] = {{"k.cl@nvptx", "(optimiser, pass"},
                                            {"k.comp", "in eliminate-dead-code-aggressive"}};

TEST_EACH(blame_tells_deleted_work_from_inlined_and_kept, dead_lines) {
    put_opencl("");
    put_glsl("");
    assert_exit(0, sh("sed -i 's/    return x . x;/    float unused = x + x;\\n&/' fixtures/*"));
    const char *answer = karat(0, "blame %s 'x + x'", dead_lines[row][0]);
    assert_has(answer, dead_lines[row][1]);
    assert_has(answer, "the work was deleted");
    assert_has(karat(0, "blame %s 'x * x'", dead_lines[row][0]), "keeps 1 instruction");
    const char *all = karat(0, "blame %s", dead_lines[row][0]);
    assert_has(all, "float unused = x + x;\n    lost");
    assert_has(all, "return x * x;\n    keeps");
    assert_has(karat(2, "blame %s nowhere", dead_lines[row][0]), "nowhere");
}

TEST(blame_names_the_pass_that_broke_a_module) {
    need_linked("SPIRV-Tools 2023.1");
    copy_in("tests/data/faults/merge-return/k.comp", "fixtures/k.comp");
    put("karat.yaml", "defaults: ['debug: full', 'pipeline: wrap-opkill merge-return']\n");
    assert_has(karat(1, "update"), "[invalid]");
    assert_has(karat(0, "blame k.comp"), "the module is invalid since merge-return");
}

TEST(pass_times_are_summed_slowest_first) {
    put_opencl("");
    assert_has(karat(0, "run --no-golden --time-passes -v --json out.json"), "instcombine");
    const json_t *times = json_object_get(parse_json(get("out.json")), "pass_times");
    ck_assert_uint_gt(json_array_size(times), 50);
    for (size_t i = 1; i < json_array_size(times); i++)
        ck_assert(json_number_value(json_object_get(json_array_get(times, i - 1), "seconds")) >=
                  json_number_value(json_object_get(json_array_get(times, i), "seconds")));
}

TEST(the_program_channel_prints_each_log_whole) {
    put_opencl("#warning noted\n");
    const Outcome run =
        assert_exit(0, sh("KARAT_DEBUG=program,nonsense,nonsense karat run --no-golden"));
    ck_assert_uint_eq(count_of(run.err, "unknown channel 'nonsense'"), 1);
    ck_assert_uint_eq(count_of(run.err, " <==\nfront end:\nfixtures/k.cl:1:2: warning: noted"), 3);
    ck_assert_uint_eq(count_of(run.err, "back end: no messages\n"), 3);
    assert_has(sh("KARAT_DEBUG=help karat run").err, "symbols ");
}

static const char *const repeated[][2] = {{"k.cl@amdgpu", "v_mul_f32"},
                                          {"k.cl@nvptx", "mul.rn.f32"},
                                          {"k.cl@cpu", "mulss"},
                                          {"k.comp", "OpFMul"}};

TEST_EACH(the_commands_channel_repeats_the_compile, repeated) {
    put_opencl("");
    put_glsl("");
    const char *printed = sh("KARAT_DEBUG=commands karat run --no-golden %s", repeated[row][0]).err;
    assert_has(assert_exit(0, sh("cd / && %s", strchr(printed, '\n') + 1)).out, repeated[row][1]);
}

TEST(the_symbols_channel_reaches_dumps_and_show_but_no_golden) {
    put_opencl("//@ targets: amdgpu\n//@ debug: none\n");
    karat(0, "update");
    assert_exit(0,
                sh("KARAT_DEBUG=symbols karat update --dump-dir dumps | grep '0 files changed'"));
    assert_has(sh("cat dumps/*/module.ll").out, "DILocalVariable");
    assert_has(sh("KARAT_DEBUG=symbols karat show k.cl --kind lines").out, "return x * x;");
}
