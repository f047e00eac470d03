// `worker: true`.
#include "tests/e2e/samples.h"

// It takes the words INPUT and OUTPUT from each request, and runs the fixture as a script.
static const char worker[] = "[ \"$1\" = --persistent_worker ] || exit 9\n"
                             "echo started >>starts\n"
                             "while read -r request; do\n"
                             "    input=$(echo \"$request\" | cut -d'\"' -f4)\n"
                             "    output=$(echo \"$request\" | cut -d'\"' -f6)\n"
                             "    printf '#line 1\\nvoid k() {\\n  f();\\n}\\n' >\"$output\"\n"
                             "    . \"./$input\"\n"
                             "done\n";

static void put_suite(void) {
    put("worker.sh", worker);
    put("karat.yaml", "defaults: ['timeout: 3']\ncompilers:\n  warm:\n"
                      "    command: [sh, worker.sh, '{input}', '{output}']\n"
                      "    output: text\n    extensions: [gen]\n    worker: true\n");
    put("fixtures/a.gen", "echo '{}'\n");
    put("fixtures/c.gen", "printf '{\"exitCode\":'; sleep 0.1; printf ' 0, \"requestId\": 0}'\n");
}

TEST(one_worker_serves_every_case) {
    put_suite();
    assert_has(karat(0, "run --no-golden -j1"), "2 passed");
    ck_assert_str_eq(get("starts"), "started\n");
}

static const struct {
    const char *script;
    const char *message;
    size_t starts;
} faults[] = {
    {"echo '{\"exitCode\": 1, \"output\": \"fixtures/b.gen:1: error: no\"}'",
     "b.gen:1: error: warm exited", 1},
    {"echo 'last words' >&2; exit 4", "it exited with status 4, and gave no answer", 2},
    {"kill -SEGV $$", "SIGSEGV", 2},
    {"sleep 100", "did not finish in 3 s", 2},
    {"echo Traceback", "no WorkResponse in JSON: Traceback", 2},
    {"echo '{\"status\": \"fine\"}'", "no WorkResponse", 2},
    {"echo '{\"exitCode\": \"0\"}'", "no WorkResponse", 2},
};

TEST_EACH(a_worker_at_fault_fails_one_case, faults) {
    put_suite();
    put("fixtures/b.gen", faults[row].script);
    const char *printed = karat(1, "run --no-golden -j1");
    assert_has(printed, faults[row].message);
    assert_has(printed, "2 passed, 1 failed");
    ck_assert_uint_eq(count_of(get("starts"), "started"), faults[row].starts);
}

TEST(a_worker_that_cannot_start_is_the_machines_fault) {
    put_suite();
    edit("karat.yaml", "[sh,", "[no-such-program,");
    karat(3, "run --no-golden");
}
