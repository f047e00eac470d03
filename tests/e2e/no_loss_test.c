// No case is lost to the environment, and no file to a report.
#include <unistd.h>

#include "tests/e2e/samples.h"

static void put_six(const char *word) {
    put_script_suite("");
    for (int i = 0; i < 6; i++)
        put_script(format("k%d", i), word);
}

#define GITLAB "CI_NODE_INDEX=2 CI_NODE_TOTAL=4 "
#define BAZEL "TEST_SHARD_INDEX=1 TEST_TOTAL_SHARDS=4 "

TEST(a_gitlab_matrix_is_no_shard_and_a_shard_is_always_named) {
    put_six("1");
    assert_has(assert_exit(1, sh(GITLAB "karat run -q")).out, "0 passed, 6 failed");
    assert_has(sh(GITLAB "karat run -q --shard auto").out, "Shard 2/4 ran ");
    assert_has(sh(BAZEL "karat run -q").out, "Shard 2/4 ran ");
    assert_has(sh(BAZEL "karat list").err, "shard 2/4");
    assert_has(sh("CI_NODE_TOTAL=1 karat run --shard auto").out, "6 failed");
    assert_has(assert_exit(2, sh("CI_NODE_TOTAL=3 karat run --shard auto")).err, "CI_NODE_INDEX");
}

static const char *const updates[] = {GITLAB "karat update", BAZEL "karat update",
                                      BAZEL "karat run --bless",
                                      "TESTBRIDGE_TEST_ONLY=k1.gen karat update"};

TEST_EACH(the_environment_never_narrows_an_update, updates) {
    put_six("1");
    assert_exit(0, sh("%s", updates[row]));
    assert_has(karat(0, "run"), "6 passed");
}

TEST(bazels_filter_narrows_the_selection_and_says_so) {
    put_six("1");
    const Outcome run = sh("TESTBRIDGE_TEST_ONLY='k1.gen,k[23]*' karat run -q 'k[0-2].gen'");
    assert_has(run.out, "0 passed, 2 failed");
    assert_has(run.err, "test filter");
    assert_has(assert_exit(2, sh("TESTBRIDGE_TEST_ONLY=nothing karat run")).err, "test filter");
}

static const char *const other_checks[] = {"--no-golden", "--repeat 1"};

TEST_EACH(merge_refuses_shards_with_different_checks, other_checks) {
    put_six("1");
    karat(0, "update");
    karat(0, "run --shard 1/2 --json 1.json");
    karat(0, "run --shard 2/2 --json 2.json %s", other_checks[row]);
    assert_has(karat(2, "merge 1.json 2.json"), other_checks[row]);
    karat(0, "run --shard 1/2 --json 1.json %s", other_checks[row]);
    karat(0, "merge 1.json 2.json");
}

TEST(no_golden_keeps_golden_failures_for_failed_and_settles_the_others) {
    put_six("1");
    karat(0, "update");
    put_script("k1", "2");
    put("fixtures/k2.gen", "exit 1\n");
    karat(1, "run");
    put_script("k2", "1");
    karat(0, "run --no-golden");
    karat(0, "run --no-golden k1.gen");
    ck_assert_str_eq(karat(0, "list --failed"), "k1.gen@cpu-x86-64.p32.O2.lines\n");
}

static const char *const precious[] = {
    "fixtures/k1.gen",  "fixtures/common.inc",
    "fixtures/t.json",  "inc/table.json",
    "inc/empty.inc",    "inc/other.def",
    "link.json",        "karat.yaml",
    "golden/TOOLCHAIN", "golden/k1.gen/cpu-x86-64.p32.O2.lines.code",
};

TEST_EACH(a_report_never_replaces_a_file_of_the_suite, precious) {
    put_six("1");
    karat(0, "update");
    put("fixtures/common.inc", "#include \"../inc/table.json\"\n#include \"../inc/empty.inc\"\n");
    put("fixtures/t.json", "1,\n");
    put("inc/table.json", "2,\n");
    put("inc/empty.inc", "");
    put("inc/other.def", "3,\n");
    ck_assert_int_eq(symlink("fixtures/k1.gen", "link.json"), 0);
    karat(0, "run --json r.json");
    const char *before = get(precious[row]);
    assert_has(karat(2, "run --json %s", precious[row]), "takes the file to write");
    karat(2, "merge r.json --junit %s", precious[row]);
    assert_has(assert_exit(2, sh("XML_OUTPUT_FILE=%s karat run", precious[row])).all,
               "XML_OUTPUT_FILE takes the file to write");
    ck_assert_str_eq(get(precious[row]), before);
}

TEST(a_report_replaces_neither_empty_settings_nor_a_fixture_under_another_name) {
    put("karat.yaml", "");
    put_opencl("//@ targets: cpu\n");
    ck_assert_int_eq(link("fixtures/k.cl", "same.json"), 0);
    assert_has(karat(2, "run --junit karat.yaml"), "takes the file to write");
    assert_has(karat(2, "run --json same.json"), "takes the file to write");
}

TEST(old_outputs_go_and_the_users_files_beside_them_stay) {
    put_opencl("//@ targets: cpu\n");
    put("actual/mine.txt", "precious");
    karat(1, "run --outputs .");
    ck_assert(exists("actual/k.cl"));
    karat(0, "run --no-golden --outputs .");
    ck_assert(!exists("actual/k.cl"));
    ck_assert_str_eq(get("actual/mine.txt"), "precious");
}

TEST(a_report_replaces_an_earlier_one_under_any_name) {
    put_six("1");
    put("old.json", "cut sho");
    for (int i = 0; i < 2; i++)
        karat(0, "update --json a --junit b --tap fixtures/c --html d");
    karat(0, "run --json old.json --junit /dev/null");
    karat(2, "run --json fixtures/new.gen");
    karat(2, "run --json fixtures");
}

static const char *const checkouts[] = {"mkdir ../../.git;", "GITHUB_WORKSPACE=$PWD/../..",
                                        "CI_PROJECT_DIR=$PWD/../.."};

TEST_EACH(the_patch_and_junit_start_at_the_repository, checkouts) {
    assert_exit(0, sh("mkdir -p tests/gpu"));
    ck_assert_int_eq(chdir("tests/gpu"), 0);
    put_six("1");
    assert_exit(1, sh("%s karat run --junit r.xml --json r.json", checkouts[row]));
    assert_has(get(".karat/failed/accept.patch"), "+++ b/tests/gpu/golden/k1.gen/");
    assert_has(get("r.xml"), "file=\"tests/gpu/golden/k1.gen/");
    assert_has(sh("cd ../.. && karat merge tests/gpu/r.json --junit -").out,
               "file=\"tests/gpu/golden/k1.gen/");
}

TEST(github_gets_ten_annotations_and_the_count_of_the_rest) {
    put_script_suite("");
    for (int i = 0; i < 13; i++)
        put(format("fixtures/k%d.gen", i), "exit 1\n");
    const char *log = assert_exit(1, sh("GITHUB_ACTIONS=true karat run")).out;
    ck_assert_uint_eq(count_of(log, "::error "), 10);
    assert_has(log, "3 more findings have no annotation");
}

TEST(a_failed_write_is_exit_3_with_its_cause) {
    put_opencl("//@ targets: cpu\n");
    assert_has(assert_exit(3, sh("ulimit -f 0; karat update")).err, "File too large");
    assert_has(assert_exit(3, sh("karat show k.cl >/dev/full")).err, "No space");
}

TEST(a_case_id_selects_that_case_alone) {
    put_script_suite("");
    put_script("c*", "1");
    put_script("cx", "1");
    put_script("[x]", "1");
    put_script("x", "1");
    ck_assert_uint_eq(count_of(karat(0, "list 'c*.gen@cpu-x86-64.p32.O2.lines'"), "\n"), 1);
    ck_assert_uint_eq(count_of(karat(0, "list 'c*.gen@cpu*'"), "\n"), 1);
    ck_assert_str_eq(karat(0, "list '[x].gen'"), "[x].gen@cpu-x86-64.p32.O2.lines\n");
    ck_assert_uint_eq(count_of(karat(0, "list 'c?.gen'"), "\n"), 2);
}
