// Reports, shards, review and the daily loop.
#include <unistd.h>

#include "tests/e2e/samples.h"

static void put_hostile_suite(void) {
    put_script_suite("");
    put_script("good", "1");
    put("fixtures/bad <&\">.gen", "printf '\\033[2J\\001 \\377\\376 </script><b> ]]> "
                                  "%%0A\\n::error::forged\\nok 9\\n' >&2; exit 1\n");
    karat(1, "update");
}

static void assert_plain_text(const char *text) {
    ck_assert(g_utf8_validate(text, -1, NULL));
    for (const char *at = text; *at; at++)
        ck_assert_msg((unsigned char)*at >= ' ' || strchr("\t\n", *at),
                      "a control character in:\n%.2000s", text);
}

TEST(every_report_stays_valid_whatever_a_compiler_prints) {
    put_hostile_suite();
    assert_plain_text(karat(1, "run --json r.json --junit r.xml --tap r.tap --html r.html"));
    const json_t *finding =
        json_array_get(json_object_get(case_in("r.json", "bad"), "findings"), 0);
    assert_has(json_text_at(finding, "message"), "</script><b>");
    ck_assert_str_eq(json_text_at(finding, "file"), "fixtures/bad <&\">.gen");

    const char *xml = get("r.xml");
    assert_plain_text(xml);
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    ck_assert(g_markup_parse_context_parse(parser, xml, -1, NULL) &&
              g_markup_parse_context_end_parse(parser, NULL));
    ck_assert_uint_eq(count_of(xml, "<testcase "), 2);
    assert_has(xml, "file=\"fixtures/bad &lt;&amp;&quot;&gt;.gen\" line=\"1\"");
    assert_has(xml, "<failure message=\"script exited with status 1");

    assert_plain_text(get("r.tap"));
    assert_has(get("r.tap"), "1..2\nnot ok 1 - bad");
    assert_lacks(get("r.tap"), "\nok 9");
    assert_lacks(get("r.html"), "</script><b>");
}

TEST(github_gets_annotations_and_a_summary_and_no_forged_command) {
    put_hostile_suite();
    const char *log =
        assert_exit(1, sh("GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary.md karat run")).out;
    assert_has(log, "::error file=fixtures/bad <&\">.gen,");
    assert_has(get("summary.md"), "1 passed, 1 failed");
    // The runner trims a line before it looks for a command.
    ck_assert(!g_regex_match_simple("^\\s*::error::forged", log, G_REGEX_MULTILINE, 0));
}

TEST(json_has_the_kernels_and_may_go_to_standard_output) {
    put_opencl("//@ targets: amdgpu\n");
    put("r.json", assert_exit(0, sh("karat run --no-golden --json -")).out);
    const json_t *kernel =
        json_array_get(json_object_get(case_in("r.json", "k.cl@amdgpu"), "kernels"), 0);
    ck_assert_str_eq(json_text_at(kernel, "name"), "k");
    ck_assert_int_eq(json_integer_value(json_object_get(kernel, "bindings")), 1);
    ck_assert_int_eq(json_integer_value(json_object_get(kernel, "dynamic_meta_offset")), 16);
    ck_assert_int_eq(json_integer_value(json_array_get(json_object_get(kernel, "cube_dim"), 0)),
                     64);
    karat(3, "run --no-golden --json r.json/under-a-file");
}

TEST(git_apply_takes_the_patch_and_then_the_run_passes) {
    assert_exit(0, sh("git init -q . && mkdir -p 'tests/gpu é' && touch 'tests/gpu é/karat.yaml'"));
    ck_assert_int_eq(chdir("tests/gpu é"), 0);
    put_glsl("");
    put_opencl("//@ targets: amdgpu cpu\n");
    karat(0, "update");
    edit("fixtures/k.comp", "x * x", "x + x");
    put_opencl("//@ targets: amdgpu nvptx\n//@ golden: code log\n");
    assert_exit(0, sh("sed -i 's/$/\\r/' " SPIRV_GOLDEN ".lines"));
    assert_has(karat(1, "run"), "outputs are in .karat/failed");
    assert_has(get(".karat/failed/actual/k.comp/spirv-vulkan1.2.p32.O2.lines.code"), "OpFAdd");
    assert_exit(0, sh("git apply .karat/failed/accept.patch"));
    karat(0, "run");
    ck_assert(!exists(".karat/failed/actual"));
    assert_lacks(sh("git status --porcelain -uall").out, ".karat");
}

TEST(a_long_diff_is_cut_on_screen_and_whole_in_its_file) {
    put_script_suite("");
    put("fixtures/k.gen", "//@ golden: code\necho '#line 2'; echo 'void k() {'; seq -f "
                          "\"$WORD(%g);\" 500; echo '}'\n");
    assert_exit(0, sh("WORD=old karat update"));
    const char *report = assert_exit(1, sh("WORD=new karat run")).out;
    assert_has(report, "more lines; the whole difference is in .karat/failed/accept.patch");
    assert_lacks(report, "new(500)");
    assert_has(get(".karat/failed/accept.patch"), "new(500)");
}

static void put_twelve(void) {
    put_script_suite("");
    for (int i = 0; i < 12; i++)
        put_script(format("k%d", i), "1");
    karat(0, "update");
}

static const char *const shard_protocols[] = {
    "karat run --shard $i/3",
    "CI_NODE_INDEX=$i CI_NODE_TOTAL=3 karat run --shard auto",
    "TEST_SHARD_INDEX=$((i - 1)) TEST_TOTAL_SHARDS=3 TEST_SHARD_STATUS_FILE=status "
    "XML_OUTPUT_FILE=$i.xml karat run",
};

TEST_EACH(shards_run_each_case_once_and_merge_notices_a_gap, shard_protocols) {
    put_twelve();
    put("golden/gone.gen/old.code", "");
    sh("for i in 1 2 3; do %s --json $i.json; done", shard_protocols[row]);
    ck_assert(exists("status") == (row == 2) && exists("3.xml") == (row == 2));
    assert_has(karat(1, "merge 1.json 2.json 3.json --json all.json --junit all.xml"),
               "12 passed, 1 failed");
    ck_assert_uint_eq(count_of(get("all.xml"), "<testcase "), 13);
    assert_has(karat(2, "merge 1.json 3.json"), "shard 2/3 is missing");
    assert_has(karat(2, "merge 1.json 2.json 2.json 3.json"), "repeated");
    sh("karat run --shard 2/3 'k*' --json 2.json");
    assert_has(karat(2, "merge 1.json 2.json 3.json"), "different selections");
}

TEST(a_case_keeps_its_shard_when_others_come) {
    put_twelve();
    const char *before = karat(0, "list --shard 2/3");
    put_script("a_new_one", "1");
    ck_assert_str_eq(sh("karat list --shard 2/3 | grep -v a_new_one").out, before);
    assert_has(karat(0, "run k1.gen --shard 1/60000"), "0 passed, 0 failed");
}

TEST(failed_runs_what_failed_until_it_passes) {
    put_twelve();
    put_script("k3", "2");
    put_script("k7", "2");
    assert_has(karat(1, "run --fail-fast -j1 k3.gen k7.gen"),
               "1 case did not run.\n0 passed, 1 failed");
    karat(1, "run");
    karat(1, "run k3.gen");
    assert_has(karat(1, "run --failed"), "0 passed, 2 failed");
    put_script("k3", "1");
    assert_has(karat(1, "run --failed"), "1 passed, 1 failed");
    const char *before = goldens();
    assert_has(karat(0, "update --failed --dry-run"), "would have updated golden/k7.gen/");
    ck_assert_str_eq(goldens(), before);
    assert_has(karat(0, "update --failed"), "1 passed");
    karat(2, "run --failed");
}

static Outcome review_with(const char *answers) {
    return sh("printf '%s' | NO_COLOR=1 script -qec 'karat review' /dev/null", answers);
}

TEST(review_shows_identical_diffs_once_and_keeps_what_was_accepted) {
    put_script_suite("defaults: ['golden: code']\n");
    for (const char *name = "abcd"; *name; name++)
        put_script(format("%c", *name), "old");
    karat(0, "update");
    put_script("a", "same");
    put_script("b", "same");
    put_script("c", "third");
    put_script("d", "fourth");
    assert_has(karat(2, "review"), "karat update");

    const char *dialogue = assert_exit(1, review_with("what\\nA\\nr\\nq\\n")).out;
    ck_assert_uint_eq(count_of(dialogue, "store(same)"), 1);
    assert_has(dialogue, "a.gen@cpu-x86-64.p32.O2.lines\r\n  b.gen@");
    assert_has(karat(1, "run"), "2 passed, 2 failed");
    assert_has(assert_exit(1, review_with("s\\na\\nr\\n")).out, "skipped before");
    assert_has(karat(1, "run"), "FAIL c.gen");
    put_script("d", "fifth");
    assert_exit(0, review_with("all\\n"));
    karat(0, "run");
}

TEST(a_terminal_gets_a_progress_line) {
    put_twelve();
    assert_has(sh("TERM=xterm script -qec 'karat run' /dev/null").out, "[1/12]");
}

TEST(the_figures_that_moved_come_first_and_an_upgrade_is_summed_up) {
    put_opencl("");
    karat(0, "update");
    assert_exit(0, sh("sed -i 's/vgprs .*/vgprs         1/' " AMDGPU_GOLDEN ".interface && "
                      "sed -i 's/x \\* x/y/' golden/k.cl/cpu*.lines"));
    const char *plain = karat(1, "run");
    assert_has(plain, "O2.lines\n  k: vgprs 1 -> ");
    assert_lacks(plain, "toolchain");

    assert_exit(0, sh("sed -i 's/^llvm: .*/llvm: 1.0/' golden/TOOLCHAIN"));
    const char *report = karat(1, "run");
    ck_assert(
        g_str_has_prefix(report, "The toolchain has changed since the goldens: llvm 1.0 -> "));
    assert_has(report, "code changed: 1 case\n  k.cl@amdgpu");
    assert_has(report, "only lines changed: 1 case\n  k.cl@cpu");
    assert_has(report, "0 helped, 1 hurt");
    karat(0, "update --target cpu");
    assert_has(get("golden/TOOLCHAIN"), "llvm: 1.0");
    karat(0, "update");
    assert_lacks(get("golden/TOOLCHAIN"), "llvm: 1.0");
}
