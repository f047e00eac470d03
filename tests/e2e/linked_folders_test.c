// ".." after a link leads out of the folder that the link leads to, as it does for any compiler.
#include "tests/e2e/samples.h"

static const struct {
    const char *name;
    const char *text;
} includers[] = {
    {"k.cl", "//@ targets: cpu\n//@ debug: full\n//@ opt: 0\n"
             "//@ maps: \"gain.h\":\"x * \" op fmul\n#include \"../gain.h\"\n"
             "kernel void k(global float *cells) {\n    cells[0] = gained(cells[0]);\n}\n"},
    {"k.comp", "//@ maps: \"gain.h\":\"x * \" op fmul\n#version 450\n#include \"../gain.h\"\n"
               "layout(binding = 0) buffer Cells { float cells[]; };\n"
               "void main() {\n    cells[0] = gained(cells[0]);\n}\n"},
};

static void put_gain(const char *path, const char *gain) {
    put(path, format("float gained(float x) {\n    return x * %s;\n}\n", gain));
}

static void put_linked_fixture(const char *name, const char *text) {
    put(format("vendor/kernels/%s", name), text);
    put("fixtures/gain.h", "#error this is not the header that the compiler finds\n");
    assert_exit(0, sh("ln -s ../vendor/kernels fixtures/linked"));
}

TEST_EACH(an_include_leaves_the_linked_folder, includers) {
    put_linked_fixture(includers[row].name, includers[row].text);
    put_gain("vendor/gain.h", "3.0f");
    karat(0, "update");
    karat(0, "run");
    put_gain("vendor/gain.h", "5.0f");
    assert_has(karat(1, "run"), "x * 5.0f");
}

TEST(the_cache_sees_such_an_include_with_no_dependency_file) {
    put_script_suite("    inputs: []\n");
    put_linked_fixture("a.gen", "#include \"../gain.h\"\n"
                                "printf '#line 1\\nvoid k() {\\n  f(%s);\\n}\\n' $(cat v*/g*.h)\n");
    put("vendor/gain.h", "old");
    karat(0, "update");
    assert_has(karat(0, "run --json -"), "\"cached\": true");
    put("vendor/gain.h", "new");
    assert_has(karat(1, "run"), "f(new)");
}

TEST(the_cache_sees_that_the_link_leads_elsewhere) {
    put("fixtures/k.comp", format("//@ include: {suite}/current\n%s", includers[1].text));
    put_gain("one/gain.h", "3.0f");
    put_gain("two/gain.h", "5.0f");
    assert_exit(0, sh("mkdir one/inner two/inner && ln -s one/inner current"));
    karat(0, "update");
    assert_has(karat(0, "run --json -"), "\"cached\": true");
    assert_exit(0, sh("ln -sfn two/inner current"));
    assert_has(karat(1, "run"), "x * 5.0f");
}

TEST_EACH(a_suite_that_is_entered_by_a_link_has_the_same_goldens, includers) {
    put(format("project/suite/%s", includers[row].name), includers[row].text);
    put_gain("project/gain.h", "3.0f");
    assert_exit(0, sh("cd project/suite && karat update"));
    assert_exit(0, sh("ln -s project/suite short && cd short && karat run"));
}
