// What never changes a golden, and what always does.
#include "tests/e2e/samples.h"
#include <llvm/Config/llvm-config.h>

static const char *reformatted(const char *text, bool assembly, GRand *random) {
    static const char *const indents[] = {"", "\t", "      ", " \t "};
    const char *line_end = g_rand_boolean(random) ? "\r\n" : "\n";
    const char *comment = assembly ? ";" : "//";
    GString *out = g_string_new(g_rand_boolean(random) ? "\xEF\xBB\xBF" : "");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool continued = false;
    for (char **line = lines; *line; line++) {
        for (int extra = g_rand_int_range(random, -3, 3); extra > 0 && !continued; extra--)
            g_string_append_printf(out, "%s%s%s", extra % 2 ? comment : "",
                                   extra % 2 ? " caf\xE9" : "", line_end);
        continued = g_str_has_suffix(*line, "\\");
        g_string_append_printf(out, "%s%s%s", indents[g_rand_int_range(random, 0, 4)],
                               g_strchug(*line), line[1] ? line_end : "");
    }
    if (g_rand_boolean(random))
        g_strchomp(out->str);
    return keep(g_string_free(out, FALSE));
}

// The row is the seed.
TEST_ROWS(layout_place_and_order_change_no_golden, 2) {
    copy_in("fixtures", "first/fixtures");
    copy_in("karat.yaml", "first/karat.yaml");
    assert_exit(0, sh("cd first && karat update -q -j2 && cd .. && mv first 'moved é'"));
    const char *list =
        sh("find 'moved é/fixtures' -type f ! -name '*.src' ! -path '*/faults/*'").out;
    g_auto(GStrv) paths = g_strsplit(g_strchomp((char *)list), "\n", -1);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)row);
    ck_assert_uint_gt(g_strv_length(paths), 50);
    for (char **path = paths; *path; path++)
        put(*path,
            reformatted(get(*path), strstr(*path, ".ll") || strstr(*path, ".spvasm"), random));
    assert_has(assert_exit(0, sh("cd 'moved é' && karat update -j%d", 1 + 2 * row)).all,
               "0 files changed");
}

TEST(a_comment_changes_no_golden_of_any_kind) {
    put("karat.yaml",
        "defaults: ['golden: code lines interface ir log passes', 'debug: lines full']\n");
    put_opencl("#warning noted\n");
    put_glsl("");
    karat(0, "update");
    assert_has(get(AMDGPU_GOLDEN ".log"), "noted");
    const char *before = goldens();
    put_opencl("// one more\n\n  #warning noted\n");
    put_glsl("// one more\n\n");
    assert_exit(0, sh("mkdir elsewhere && mv fixtures karat.yaml elsewhere && cd elsewhere && "
                      "karat update -j1 && "
                      "rm -r ../golden && mv golden .."));
    ck_assert_str_eq(goldens(), before);
}

TEST(no_module_spoils_the_next_in_llvms_spirv_back_end) {
    if (LLVM_VERSION_MAJOR < 20)
        skip_test("LLVM has a SPIR-V back end from version 20");
    put_opencl(format("//@ targets: spirv\n//@ debug: none\n//@ opt: 0 2\n//@ variants: %s",
                      sh("seq -f v%%g -s ' ' 150").out));
    assert_has(karat(0, "update -j1 -q"), "300 passed");
    ck_assert_str_eq(sh("cksum golden/k.cl/*.code | cut -d' ' -f1 | sort -u | wc -l").out, "2\n");
}

TEST(one_more_operation_is_a_small_diff) {
    copy_in("fixtures/control/nested_loops.comp", "fixtures/k.comp");
    const char *before = karat(0, "show k.comp@spirv-vulkan1.3");
    edit("fixtures/k.comp", "sum += cell;", "sum += abs(cell);");
    put("before", before);
    put("after", karat(0, "show k.comp@spirv-vulkan1.3"));
    const char *diff = sh("diff before after").out;
    ck_assert_uint_ge(count_of(diff, "\n>"), 1);
    ck_assert_uint_le(count_of(diff, "\n>") + count_of(diff, "\n<"), 4);
}

TEST(goldens_and_configuration_work_as_windows_saves_them) {
    put_glsl("");
    put("karat.yaml", "defaults:\n  - \"opt: 0\"\n");
    karat(0, "update");
    assert_exit(
        0, sh("sed -i 's/$/\\r/; 1s/^/\\xEF\\xBB\\xBF/' karat.yaml golden/TOOLCHAIN golden/*/*"));
    ck_assert_str_eq(karat(0, "run"), "1 passed, 0 failed\n");
    assert_has(karat(0, "update"), "0 files changed");
}

static const char *const saved_wrongly[] = {"fixtures/k.comp", "karat.yaml", SPIRV_GOLDEN ".code"};

TEST_EACH(utf16_is_refused_with_the_cure, saved_wrongly) {
    put_glsl("");
    put("karat.yaml", "golden: golden\n");
    karat(0, "update");
    assert_exit(
        0, sh("iconv -t UTF-16 %s >wide && mv wide %s", saved_wrongly[row], saved_wrongly[row]));
    assert_has(karat(row == 1 ? 2 : 1, "run"), "save it as UTF-8");
}

TEST(names_may_have_spaces_and_other_scripts) {
    put("fixtures/два слова/-it's <k>.comp", glsl_kernel);
    put("fixtures/два слова/核 $x.cl", opencl_kernel);
    put("fixtures/ж.h", "float half_of(float x) { return x / 2.0; } // половина\n");
    put("fixtures/ж.comp",
        "//@ debug: lines full\n//@ spirv-debug: opline\n//@ deny: all\n"
        "//@ maps: \"ж.h\":\"x / 2.0\"\n//@ maps: \"a = \"\n#version 450\n#include \"ж.h\"\n"
        "layout(binding = 0) buffer A { float a; };\nvoid main() { a = half_of(a); }\n");
    const char *report = karat(1, "run");
    for (const char *at = report; (at = strstr(at, "accept: ")); at++)
        assert_exit(0, sh("%.*s", (int)strcspn(at + 8, "\n"), at + 8));
    assert_has(karat(0, "run"), "6 passed");
}

TEST(names_that_differ_only_in_letter_case_are_refused) {
    put_glsl("");
    put("fixtures/K.comp", glsl_kernel);
    assert_has(karat(1, "update"), "only in letter case");
}

TEST(normalize_rewrites_before_the_comparison) {
    put_script_suite("normalize:\n  - {kind: code, pattern: '0x[0-9a-f]+', replace: ADDR}\n");
    put_script("k", "0xbeef");
    karat(0, "update");
    assert_has(get("golden/k.gen/cpu-x86-64.p32.O2.lines.code"), "store(ADDR)");
    put_script("k", "0xcafe");
    const char *report = karat(1, "run");
    assert_has(report, "the lines output differs");
    assert_lacks(report, "the code output differs");
}

TEST(goldens_of_a_later_format_are_left_alone) {
    put_glsl("");
    karat(0, "update");
    assert_exit(0, sh("sed -i 's/^format: .*/format: 99/' golden/TOOLCHAIN"));
    const char *before = goldens();
    assert_has(karat(2, "run"), "format 99");
    karat(2, "update --prune");
    ck_assert_str_eq(goldens(), before);
}
