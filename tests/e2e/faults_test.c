// Real compiler faults, each wrong and right, and what each debug level leaves in an artifact.
#include "tests/e2e/samples.h"

static const struct {
    const char *folder;
    const char *check;
    bool has_right;
} faults[] = {
    {"function-line-zero", "[declaration]", true},   {"multiline-call", "[call-site]", true},
    {"condition-without-line", "[unlocated]", true}, {"included-struct", "[line-range]", false},
    {"header-not-embedded", "[source-text]", true},  {"merge-return", "[invalid]", true},
};

TEST_EACH(verify_finds_the_fault_and_not_in_the_mended_module, faults) {
    copy_in(format("tests/data/faults/%s", faults[row].folder), ".");
    assert_has(karat(1, "verify --unoptimized wrong.spv"), faults[row].check);
    const json_t *findings = json_object_get(
        parse_json(sh("karat verify --unoptimized --json wrong.spv").out), "findings");
    ck_assert_uint_gt(json_array_size(findings), 0);
    if (faults[row].has_right) {
        const Outcome right = sh("karat verify --unoptimized right.spv");
        ck_assert_int_le(right.status, 1);
        assert_lacks(right.all, faults[row].check);
    }
}

TEST(legitimate_code_raises_no_alarm) {
    copy_in("tests/data/faults/no-false-alarm", "fixtures");
    assert_has(karat(0, "verify fixtures/*.spv"), "0 findings in 4 artifacts");
    put("karat.yaml", "defaults: ['opt: 0 2', 'debug: lines full', 'deny: all']\n");
    assert_has(karat(0, "run --no-golden legit.cl"), "12 passed");
}

TEST(declarations_after_a_brace_and_in_line_tables_raise_no_alarm) {
    put("fixtures/k.cl", "//@ opt: 0 2\n//@ debug: lines full\n//@ deny: all\n"
                         "float outside(float);\n"
                         "kernel void k(global float *cells) {\n"
                         "    union { float f; uint i; } bits = {cells[0]};\n"
                         "    cells[1] = outside(bits.i);\n"
                         "}\n");
    assert_has(karat(0, "run --no-golden"), "12 passed");
}

static const struct {
    const char *fixture;
    const char *directives;
    const char *tools; // the versions that have the fault
    const char *message;
} compiled_faults[] = {
    {"debug-keeps-binding/k.comp", "'debug: none full', 'deny: debug-changes-code'",
     "SPIRV-Tools 2023.1", "[debug-changes-code]"},
    {"debug-reorders-code/k.cl", "'debug: none full', 'targets: amdgpu:gfx900', 'deny: all'",
     "clang 22.", "[debug-changes-code]"},
    {"spirv-without-lines/k.cl", "'targets: spirv'", "clang 22.", "[no-lines]"},
    {"ptx-inline-chain/k.cl", "'targets: nvptx', 'maps: \">> 4\" in triple < scale'", "clang",
     "this PTX has no inline chain"},
};

TEST_EACH(a_run_finds_the_fault_of_a_linked_compiler, compiled_faults) {
    need_linked(compiled_faults[row].tools);
    copy_in(format("tests/data/faults/%s", compiled_faults[row].fixture),
            strchr(compiled_faults[row].fixture, '/') + 1);
    put("karat.yaml", format("defaults: [%s]\n", compiled_faults[row].directives));
    assert_has(karat(1, "run --no-golden"), compiled_faults[row].message);
}

// Its one frame would name the function that the line was inlined into, not the line's own.
TEST(with_no_inline_chain_no_in_holds) {
    put_opencl("//@ targets: nvptx\n//@ maps: \"x * x\" in k\n");
    put_glsl("//@ maps: \"x * x\" in main\n");
    ck_assert_uint_eq(count_of(karat(1, "run --no-golden"), "has no inline chain"), 2);
}

TEST(lines_answers_both_questions_of_nvccs_ptx) {
    copy_in("tests/data/faults/ptx-inline-chain", ".");
    const json_t *rows =
        json_object_get(parse_json(karat(0, "lines reference.ptx --at '>> 4' --json")), "rows");
    ck_assert_uint_eq(json_array_size(rows), 4);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *frames = json_object_get(json_array_get(rows, i), "frames");
        ck_assert_str_eq(json_text_at(json_array_get(frames, 0), "function"), "triple");
        ck_assert_int_eq(json_integer_value(json_object_get(json_array_get(frames, 0), "line")), 2);
        ck_assert_str_eq(json_text_at(json_array_get(frames, 1), "function"), "scale");
        ck_assert_int_eq(json_integer_value(json_object_get(json_array_get(frames, 1), "line")),
                         i < 2 ? 7 : 8);
    }
    assert_has(karat(0, "lines reference.ptx --address 5"), "triple");
    assert_has(karat(0, "lines reference.ptx"), "13 of 13");
    karat(1, "lines reference.ptx --address 500");
}

static const struct {
    const char *selection;
    const char *dump;     // a command that prints the artifact as text
    const char *line;     // a sign of a line table
    const char *variable; // and of a variable
    bool embeds_source;
} levels[] = {
    {"k.cl@amdgpu-gfx1201", KARAT_LLVM_BINDIR "/llvm-dwarfdump --debug-info --debug-line",
     "DW_TAG_compile_unit", "DW_TAG_variable", true},
    {"k.cl@cpu-x86-64", KARAT_LLVM_BINDIR "/llvm-dwarfdump --debug-info --debug-line",
     "DW_TAG_compile_unit", "DW_TAG_variable", true},
    {"k.cl@nvptx-sm_90", "cat", ".loc\t", "DW_TAG_variable", false},
    {"k.comp@spirv-vulkan1.2", "sh -c 'strings $0; karat lines $0'", "return x * x;",
     "NonSemantic.Shader", true},
};

TEST_EACH(each_debug_level_has_just_what_it_says, levels) {
    put_opencl("//@ opt: 0\n//@ debug: none lines full\n// a telltale comment\n");
    put_glsl("//@ opt: 0\n//@ debug: none lines full\n// a telltale comment\n");
    static const char *const names[] = {"none", "lines", "full"};
    for (size_t level = 0; level < G_N_ELEMENTS(names); level++) {
        karat(0, "show %s.p32.O0.%s --kind artifact >artifact", levels[row].selection,
              names[level]);
        const char *text = sh("%s artifact", levels[row].dump).out;
        ck_assert_int_eq(strstr(text, levels[row].line) != NULL, level > 0);
        ck_assert_int_eq(sh("grep -q telltale artifact").status == 0,
                         level == 2 && levels[row].embeds_source);
        if (levels[row].embeds_source)
            ck_assert_int_eq(strstr(text, levels[row].variable) != NULL, level == 2);
        if (level == 2 && strstr(levels[row].dump, "dwarfdump"))
            assert_has(text, keep(g_compute_checksum_for_string(G_CHECKSUM_MD5,
                                                                get("fixtures/k.cl"), -1)));
    }
    edit(row == 3 ? "fixtures/k.comp" : "fixtures/k.cl", "telltale", "changed");
    const Outcome verified = sh("karat verify artifact");
    ck_assert_int_le(verified.status, 1);
    ck_assert_int_eq(strstr(verified.out, "[source-text]") != NULL, levels[row].embeds_source);
}

TEST(declarations_in_ptx_are_checked) {
    put_opencl("//@ opt: 0\n//@ debug: full\n");
    karat(0, "show k.cl@nvptx --kind artifact >k.ptx");
    karat(0, "verify k.ptx");
    edit("fixtures/k.cl", "    uint pos = get_global_id(0);\n    if (pos < len)",
         "    if (pos < len)\n    uint pos = get_global_id(0);");
    edit("fixtures/k.cl", "if (pos < len)", "if (len > 0) len = 1;");
    assert_has(karat(1, "verify k.ptx"), "variable 'pos' is on a line that does not declare it");
}

static const char *const artifacts[] = {"k.cl@amdgpu", "k.cl@cpu", "k.cl@nvptx", "k.comp"};

TEST_EACH(a_cut_artifact_is_refused_with_its_cause, artifacts) {
    put_opencl("");
    put_glsl("");
    karat(0, "show %s --kind artifact >whole", artifacts[row]);
    karat(0, "verify whole");
    for (int tenths = 0; tenths < 10; tenths += 3) {
        assert_exit(0, sh("head -c $(($(wc -c <whole) * %d / 10 + 1)) whole >cut", tenths));
        assert_has(karat(2, "verify cut"), "cannot read cut: ");
        karat(2, "lines cut");
    }
}

TEST(an_artifact_past_the_limit_is_refused) {
    assert_exit(0, sh("truncate -s 257M large.spv"));
    assert_has(karat(2, "verify large.spv"), "256 MiB");
}

TEST(a_module_newer_than_the_validator_still_has_its_lines_read) {
    put_glsl("");
    karat(0, "show k.comp --kind artifact >k.spv");
    assert_exit(0, sh("printf '\\011' | dd of=k.spv bs=1 seek=5 conv=notrunc"));
    assert_has(karat(1, "verify k.spv"), "could not be validated [unvalidated]");
    assert_has(karat(0, "lines k.spv --at 'x * x'"), "OpFMul");
}
