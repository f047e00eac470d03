// How lines of the artifact are joined to lines of the source.
#include "tests/e2e/samples.h"

#define CPU_LINES "golden/k.cl/cpu-x86-64.p32.O2.lines.lines"

static void put_kernel(const char *top, const char *first, const char *second) {
    put("fixtures/k.cl", format("//@ targets: cpu\n%s\nkernel void k(global float *p) {\n%s\n"
                                "    p[1] = p[0] * 3.0f;\n%s\n    p[2] = p[3] + 1.0f;\n"
                                "    float unused = 7;\n}\n",
                                top, first, second));
}

static const struct {
    const char *first;
    const char *second;
    bool is_sure;
} marks[] = {
    {"#line 40 \"template.rs\"", "", true},
    {"#define BASE 60\n#line BASE", "", true},
    {"#if 0\n#line 100\n#endif", "", true},
    {"#ifdef __OPENCL_C_VERSION__\n#line 100\n#endif", "", true},
    {"#line 100", "#line 100", false},
    {"#line __OPENCL_C_VERSION__", "", false},
};

TEST_EACH(unmapped_fails_wherever_line_directives_put_the_work, marks) {
    put_kernel("//@ unmapped: \"* 3.0f\"", marks[row].first, marks[row].second);
    const char *report = karat(1, "run --no-golden");
    assert_has(report, "should have no instruction");
    ck_assert_int_eq(strstr(report, "in doubt") == NULL, marks[row].is_sure);
}

TEST_EACH(maps_passes_where_line_directives_leave_no_doubt, marks) {
    put_kernel("//@ maps: \"* 3.0f\" op fmul\n//@ deny: all", marks[row].first, marks[row].second);
    karat(marks[row].is_sure ? 0 : 1, "run --no-golden");
}

TEST(unmapped_passes_for_a_renumbered_line_with_no_work) {
    put_kernel("//@ unmapped: \"unused\"", "#line 40 \"template.rs\"", "");
    karat(0, "run --no-golden");
}

TEST(old_glsl_numbers_the_line_of_the_directive) {
    put("fixtures/k.frag", "//@ maps: \"* 3.0\" op fmul\n//@ opt: 0\n#version 150\n"
                           "#extension GL_ARB_separate_shader_objects : enable\n"
                           "layout(location = 0) out vec4 c; layout(location = 0) in vec4 v;\nvoid "
                           "main() {\n#line 20 + 1\n"
                           "    c = v * v * 3.0;\n    c = c + v;\n}\n");
    karat(0, "run --no-golden");
}

TEST(a_function_above_a_kernel_changes_none_of_its_lines) {
    put_kernel("", "", "");
    karat(0, "update");
    put_kernel("static float other(global float *p) {\n    p[2] = p[3] + 1.0f;\n    return 1;\n}",
               "", "");
    karat(0, "run");
}

// The fixture's compiler prints k.ptx, whose file 1 has that path.
static void put_ptx(const char *path, const char *more_files, const char *body) {
    put("k.ptx", format(".version 8.0\n.target sm_90\n.address_size 64\n.file 1 \"%s\"\n%s"
                        ".visible .entry half()\n{\n.reg .b32 %%r<4>;\n%s\nret;\n}\n",
                        path, more_files, body));
}

static void put_suite(const char *languages) {
    put("karat.yaml", format("%scompilers:\n  dsl: {command: [cat, k.ptx], output: ptx, "
                             "extensions: [py, dsl, cu]}\n",
                             languages));
}

static const char *shift_at(int line) {
    return format(".loc 1 %d 1\nshr.u32 %%r2, %%r1, 1;", line);
}

static const struct {
    const char *name;
    const char *comment;
    const char *row;
} languages[] = {
    {"k.dsl", "--", "languages:\n  mine: {extensions: [dsl], comment: \"--\"}\n"},
    {"k.py", "#", ""},
};

TEST_EACH(directives_lookup_and_the_promise_work_in_any_language, languages) {
    const char *c = languages[row].comment;
    const char *path = format("fixtures/%s", languages[row].name);
    const char *top =
        format("%s@ maps: \"i // 4\"\n%s@ unmapped: \"i // 2\"\n%s@ deny: all\n", c, c, c);
    put_suite(languages[row].row);
    put(path, format("%sj = i // 2 %s i // 4\nj = i // 4\ns = \"%s\"\n", top, c, c));
    put_ptx(path, "", shift_at(5));
    karat(0, "update");
    assert_has(sh("cat golden/*/*.lines.lines").out, "  j = i // 4\n");

    put(path,
        format("%s\n%s new\r\nj = i // 2\r\n  j = i  // 4 %s note\r\ns = \"%s\"\n", top, c, c, c));
    put_ptx(path, "", shift_at(7));
    karat(0, "run");
    put_ptx(path, "", shift_at(6));
    assert_has(karat(1, "run"), "no instruction maps to \"i // 4\"");
    put_ptx(path, "", shift_at(5));
    assert_has(karat(1, "run"), "[not-code]");
}

TEST(the_line_that_ptxas_gives_its_prologue_is_in_the_golden) {
    put_suite("");
    put("fixtures/k.py", "def half(i):\n    j = i // 2\n    k = j\n");
    put_ptx("fixtures/k.py", "", format(".loc 1 2 0\n.loc 1 3 0\n%s", shift_at(2)));
    karat(0, "update");
    assert_lacks(sh("cat golden/*/*.lines.lines").out, "prologue");
    put_ptx("fixtures/k.py", "", format(".loc 1 1 0\n%s", shift_at(2)));
    assert_has(karat(1, "run"), "+  def half(i):");
    karat(0, "update");
    assert_has(sh("cat golden/*/*.lines.lines").out, "  def half(i):\n      (prologue)\n");
    put_ptx("fixtures/k.py", "", format(".loc 1 3 0\n%s", shift_at(2)));
    assert_has(karat(1, "run"), "+  k = j");
}

TEST(a_line_in_another_projects_file_is_not_the_fixtures) {
    put_suite("");
    put("fixtures/k.py", "#@ maps: \"i // 4\"\nj = i // 4\n");
    put_ptx("k.py", "", shift_at(2));
    assert_lacks(karat(0, "run --no-golden"), "unknown-file");
    put_ptx("/other/project/k.py", "", shift_at(2));
    const char *report = karat(1, "run --no-golden");
    assert_has(report, "no instruction maps to");
    assert_has(report, "a line names a file k.py that is not there [unknown-file]");
    assert_has(karat(0, "lines k.ptx --source-root fixtures"), "j = i // 4");
}

TEST(a_link_to_the_fixture_is_the_fixture) {
    put_suite("");
    put("fixtures/k.py", "#@ maps: \"i // 4\"\nj = i // 4\n");
    assert_exit(0, sh("ln -s fixtures link"));
    put_ptx("link/k.py", "", shift_at(2));
    karat(0, "run --no-golden");
}

static const char system_header[] = "static float inner(float x) {\n    return x * x;\n}\n"
                                    "static float outer(float x) {\n    return inner(x) / 3;\n}\n";

TEST(a_system_headers_frames_fold_into_the_line_that_calls_it) {
    put("venv/site-packages/lib.h", system_header);
    put("fixtures/k.cl", "//@ targets: cpu\n//@ maps: \"outer(p\" op fmul in k\n"
                         "#include \"../venv/site-packages/lib.h\"\n"
                         "kernel void k(global float *p) {\n    p[1] = outer(p[0]);\n}\n");
    karat(0, "update");
    ck_assert_uint_eq(count_of(get(CPU_LINES), "  p[1] = outer(p[0]);  > outer\n"), 1);
    assert_lacks(get(CPU_LINES), "inner");
    edit("venv/site-packages/lib.h", "x * x;", "(x) * (x);");
    karat(0, "run");
}

TEST(deep_inlining_gives_a_golden_that_grows_with_the_depth) {
    enum { DEPTH = 100 };
    g_autoptr(GString) text = g_string_new("//@ targets: cpu\nstatic void f0(global int *p) {}\n");
    for (int i = 1; i <= DEPTH; i++)
        g_string_append_printf(text,
                               "__attribute__((always_inline)) static void f%d(global int *p) {\n"
                               "*(volatile global int *)p = %d;\nf%d(p);\n}\n",
                               i, i, i - 1);
    put("fixtures/k.cl", format("%skernel void k(global int *p) { f%d(p); }\n", text->str, DEPTH));
    karat(0, "update");
    ck_assert_uint_lt(count_of(get(CPU_LINES), "\n"), (size_t)6 * DEPTH);
    assert_has(get(CPU_LINES), "f1\n  < f1(p);");
    assert_has(get(CPU_LINES), "  < (the outer 99 as above)\n");
}
