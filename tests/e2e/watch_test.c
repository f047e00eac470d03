// What `--watch` sees.
#include <signal.h>

#include "tests/e2e/samples.h"

#define USES_M "#include \"m.h\"\nkernel void k(global float *o) {\n    o[0] = o[1] * M;\n}\n"

static void put_suite(void) {
    put("karat.yaml", "compilers:\n  c:\n    command: [sh, cc.sh, \"{input}\", -Ilib]\n"
                      "    output: text\n    extensions: [gen]\n    inputs: [table.txt]\n");
    put("cc.sh", "echo '#line 1'; echo 'void k() {'; cat lib/deep.h table.txt; echo '}'\n");
    put("table.txt", "t();\n");
    put("lib/deep.h", "one();\n");
    put("fixtures/near.h", "#include <deep.h>\n");
    put("fixtures/e.gen", "#include \"near.h\"\n");
    put("inc/m.h", "#define M 3\n");
    put("fixtures/a.cl", "//@ targets: cpu\n//@ include: ../first ../inc\n" USES_M);
    karat(0, "update");
}

// Returns what the watch printed in its rounds so far.
static const char *wait_for_rounds(size_t count) {
    for (int tries = 0; !exists("log") || count_of(get("log"), "Watching") < count; tries++) {
        ck_assert_msg(tries < 3000, "no round %zu", count);
        g_usleep(20000);
    }
    return get("log");
}

static const char *const changes[][2] = {
    {"echo '#define M 7' >fixtures/m.h", "FAIL a.cl@"},
    {"mkdir first && echo '#define M 7' >first/m.h", "FAIL a.cl@"},
    {"rm inc/m.h", "FAIL a.cl@"},
    {"sed s/M/7/ fixtures/a.cl >new && mv new fixtures/a.cl", "FAIL a.cl@"},
    {"echo 'two();' >lib/deep.h", "FAIL e.gen@"},
    {"echo 'u();' >table.txt", "FAIL e.gen@"},
    {"echo 'exit 1' >cc.sh", "FAIL e.gen@"},
    {"mkdir fixtures/new && cp fixtures/e.gen fixtures/new/n.gen", "FAIL new/n.gen@"},
    {"rm fixtures/a.cl", "its fixture is gone"},
};

TEST_EACH(watch_runs_again_just_the_fixture_that_a_change_concerns, changes) {
    put_suite();
    const int pid = (int)g_ascii_strtoll(sh("karat run --watch >log 2>&1 & echo $!").out, NULL, 10);
    const size_t seen = strlen(wait_for_rounds(1));
    assert_exit(0, sh("%s", changes[row][0]));
    const char *round = wait_for_rounds(2) + seen;
    kill(pid, SIGTERM);
    assert_has(round, changes[row][1]);
    assert_has(round, "\n0 passed, ");
}
