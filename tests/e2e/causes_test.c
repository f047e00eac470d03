// Failures grouped by cause, in each report and in `review`.
#include "tests/e2e/samples.h"

// Shaders that differ in their names and in where their lines are.
static void put_shader(int number, const char *qualifier, const char *operation) {
    put(format("fixtures/s%02d.comp", number),
        format("#version 450\n%slayout(binding = 0) %s buffer B%d { float v%d[]; };\n"
               "void main() {\n    v%d[0] = v%d[1] %s v%d[2];\n}\n",
               number % 2 ? "\n\n" : "", qualifier, number, number, number, number, operation,
               number));
}

static void put_shaders(int count) {
    put("karat.yaml", "defaults: ['golden: code']\n");
    for (int i = 0; i < count; i++)
        put_shader(i, "", "+");
    karat(0, "update");
}

// "COUNT SUMMARY" for each.
static const char *causes_in(const char *report) {
    const json_t *causes = json_object_get(parse_json(get(report)), "causes");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(causes); i++) {
        const json_t *cause = json_array_get(causes, i);
        text = format("%s%zu %s\n", text, json_array_size(json_object_get(cause, "cases")),
                      json_text_at(cause, "summary"));
    }
    return text;
}

// Shaders 0 to 2 gain a decoration, and 2 and 3 another operation.
static void make_two_changes(void) {
    put_shaders(5);
    put_shader(0, "restrict", "+");
    put_shader(1, "restrict", "+");
    put_shader(2, "restrict", "-");
    put_shader(3, "", "-");
}

TEST(changes_that_differ_only_in_names_and_places_are_one_cause) {
    make_two_changes();
    const char *log =
        assert_exit(1, sh("GITHUB_ACTIONS=1 GITHUB_STEP_SUMMARY=s.md karat run --json r.json")).out;
    const char *causes = causes_in("r.json");
    ck_assert_uint_eq(count_of(causes, "\n"), 2);
    ck_assert(g_str_has_prefix(causes, "3 code: + Op"));
    assert_has(causes, "Restrict\n2 code: - _ = OpFAdd _ _ _; + _ = OpFSub _ _ _\n");
    assert_has(log, "4 failures have 2 causes");
    assert_has(get("s.md"), "4 failures have 2 causes");
    karat(1, "merge r.json --json m.json");
    ck_assert_str_eq(causes_in("m.json"), causes);
}

TEST(swapped_operands_are_a_cause_of_their_own) {
    put_shaders(3);
    assert_exit(0, sh("sed -i 's/%%Load1 %%Load2/%%Load2 %%Load1/' golden/s00.comp/*.code"));
    for (int i = 0; i < 3; i++)
        put_shader(i, "restrict", "+");
    karat(1, "run --json r.json");
    assert_has(causes_in("r.json"), "\n1 code: other operands");
}

TEST(equal_errors_are_one_cause_and_so_are_a_deleted_fixtures_goldens) {
    put_opencl("");
    karat(0, "update");
    assert_exit(0, sh("rm fixtures/k.cl"));
    for (int i = 0; i < 3; i++)
        put_shader(i, "", "+ missing +");
    put_shader(3, "", "+ absent +");
    karat(1, "run --json r.json");
    const char *causes = causes_in("r.json");
    ck_assert_uint_eq(count_of(causes, "\n"), 3);
    assert_has(causes, " k.cl: no case owns this golden: its fixture is gone\n3 compile: ");
}

TEST(the_terminal_stays_short_however_many_fail_and_verbose_shows_all) {
    put_script_suite("");
    for (int i = 0; i < 120; i++)
        put_script(format("k%d", i), "old");
    karat(0, "update");
    for (int i = 0; i < 120; i++)
        put_script(format("k%d", i), i < 70 ? "common" : format("rare%d", i));
    const char *report = karat(1, "run");
    ck_assert(g_str_has_prefix(report, "120 failures have "));
    ck_assert_uint_le(count_of(report, "\n"), 110);
    assert_has(report, " store(common);\n");
    assert_has(report, "smaller causes; -v shows all");
    ck_assert_uint_eq(count_of(karat(1, "run -v"), "  repeat: "), 120);
}

TEST(review_asks_once_for_each_cause_and_writes_a_case_when_all_its_causes_are_accepted) {
    make_two_changes();
    const char *dialogue = sh("printf 'a\\nr\\n' | script -qec 'karat review' /dev/null").out;
    ck_assert_uint_eq(count_of(dialogue, "[a]ccept"), 2);
    karat(1, "run");
    const char *failed = karat(0, "list --failed");
    ck_assert_uint_eq(count_of(failed, "\n"), 2);
    assert_has(failed, "s02.comp");
    assert_has(failed, "s03.comp");
    assert_lacks(sh("cat golden/s02.comp/*.code").out, "Restrict");
}

TEST(an_inlined_instruction_on_another_line_is_a_cause_beside_a_change_of_code) {
    put_opencl("//@ targets: cpu\n");
    edit("fixtures/k.cl", "    return x * x;", "    float y = x * x;\n    return y / x;");
    karat(0, "update");
    assert_exit(0, sh("sed -i s/divss/addss/ golden/k.cl/cpu*.code"));
    edit("golden/k.cl/cpu-x86-64.p32.O2.lines.lines", "float y = x * x;", "return y / x;");
    karat(1, "run --json r.json");
    assert_has(causes_in("r.json"), " is on another line");
}

static const char *const equal_but_for_the_reason[][3] = {
    {"//@ filecheck: CHECK\n// CHECK: OpKill\n", "//@ filecheck: CHECK\n// CHECK: OpDot\n",
     "2 filecheck: FileCheck rejects the code, for CHECK: // CHECK: OpKill\n1 filecheck: "},
    {"//@ compiler: failing\n// first\n", "//@ compiler: failing\n// second\n",
     "2 compile: failing exited with status 1: the compiler failed: // first\n1 compile: "},
};

TEST_EACH(errors_with_one_heading_and_two_reasons_are_two_causes, equal_but_for_the_reason) {
    put("karat.yaml",
        "compilers:\n  failing:\n    output: spirv\n"
        "    command: [sh, -c, 'grep \"^// \" $0 >&2; exit 1', '{input}', '{output}']\n");
    for (int i = 0; i < 3; i++)
        put(format("s%d.comp", i),
            format("#version 450\n%svoid main() {}\n", equal_but_for_the_reason[row][i / 2]));
    karat(1, "run --no-golden --json r.json");
    assert_has(causes_in("r.json"), equal_but_for_the_reason[row][2]);
}

#define TWO_STORES                                                                                 \
    "  v[0] = 1.0;\n      OpAccessChain OpStore\n  v[1] = v[2];\n      OpAccessChain OpLoad "      \
    "OpAccessChain OpStore"

// What the golden has in place of TWO_STORES, and the one cause of that difference.
static const char *const old_lines[][2] = {
    {"  (no line)\n      OpAccessChain OpStore\n"
     "  v[1] = v[2];\n      OpAccessChain OpLoad OpAccessChain OpStore",
     "1 lines: instructions that had no line get one\n"},
    {"  void main() {\n      OpAccessChain OpStore\n"
     "  v[1] = v[2];\n      OpAccessChain OpLoad OpAccessChain OpStore",
     "1 lines: all that was on one line is on another line\n"},
    {"  v[0] = 1.0;\n      OpAccessChain OpStore OpLoad\n"
     "  v[1] = v[2];\n      OpAccessChain OpAccessChain OpStore",
     "1 lines: OpLoad is on another line\n"},
};

TEST_EACH(a_move_between_lines_is_named_by_its_sort, old_lines) {
    put("karat.yaml", "defaults: ['golden: lines', 'opt: 0']\n");
    put("k.comp", "#version 450\nlayout(binding = 0) buffer B { float v[]; };\n"
                  "void main() {\n    v[0] = 1.0;\n    v[1] = v[2];\n}\n");
    karat(0, "update");
    edit("golden/k.comp/spirv-vulkan1.2.p32.O0.lines.lines", TWO_STORES, old_lines[row][0]);
    karat(1, "run --json r.json");
    ck_assert_str_eq(causes_in("r.json"), old_lines[row][1]);
}

TEST(warnings_and_variables_that_differ_only_in_their_names_are_one_cause) {
    put("karat.yaml", "defaults: ['golden: lines debug', 'debug: full', 'opt: 0']\n");
    for (int i = 0; i < 3; i++)
        put_shader(i, "", "+");
    karat(0, "update");
    for (int i = 0; i < 3; i++)
        assert_exit(
            0,
            sh("cd golden/s%02d.comp && echo '  variable x%d: int, from no line' >>$(echo *.debug)"
               " && echo \"  not-code: 'f%d' is odd\" >>$(echo *.lines)",
               i, i, i));
    karat(1, "run --json r.json");
    ck_assert_str_eq(causes_in("r.json"), "3 lines: - not-code: '_' is odd; debug: - variable\n");
}

TEST(another_constant_is_a_cause_even_beside_another_instruction) {
    put_shaders(3);
    for (int i = 0; i < 3; i++)
        put_shader(i, "", i < 2 ? "+ 2.0 *" : "+ 3.0 *");
    karat(1, "run --json r.json");
    assert_has(causes_in("r.json"), "+ _ = OpConstant _ 3");
}

TEST(a_lost_variable_is_a_cause_even_where_more_are_new) {
    put_opencl("//@ targets: cpu\n//@ debug: full\n//@ opt: 0\n");
    edit("fixtures/k.cl", "    return x * x;", "    float y = x, z = x;\n    return y * z;");
    karat(0, "update");
    assert_exit(0, sh("sed -i '/variable y:/d; s/variable z:/variable lost:/' golden/*/*.debug"));
    karat(1, "run --json r.json");
    assert_has(causes_in("r.json"), "debug: + variable; - variable");
}

TEST(a_float_mode_is_a_cause_beside_a_change_of_code_and_a_register_count_is_not) {
    put_opencl("//@ targets: amdgpu\n");
    karat(0, "update");
    assert_exit(0, sh("sed -i s/s_endpgm/s_trap/ golden/*/*.code && sed -i 's/denorm_mode_32 3/"
                      "denorm_mode_32 0/; s/sgpr_count: /&9/' golden/*/*.interface"));
    karat(1, "run --json r.json");
    assert_has(causes_in("r.json"), "; interface: - float_denorm_mode_32 0; and 1 more\n");
}
