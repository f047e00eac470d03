// Bad input fails alone, and nothing is lost when karat is stopped or the machine fails it.
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/e2e/samples.h"

// Root ignores permissions unless it gives that power up.
#define AS_PLAIN_USER "$([ $(id -u) != 0 ] || echo setpriv --bounding-set=-dac_override) "

static const struct {
    const char *name;
    const char *command; // writes the file
    const char *cause;
} bad_inputs[] = {
    {"bad.cl", "head -c 17000000 /dev/zero | tr '\\0' ' '", "16 MiB"},
    {"bad.cl", "echo '#include \"bad.cl\"'", "limit of 64"},
    {"bad.comp", "printf '#version 450\\n#include \"loop.h\"\\nvoid main() {}\\n'", "limit of 64"},
    {"bad.comp", "printf '#version 450\\n#include \"none.h\"\\nvoid main() {}\\n'", "none.h"},
    {"bad.cl",
     "echo \"//@ variants: $(seq -f v%g -s ' ' 999)\"; echo '//@ sweep: N 1 2 3 4 5 6'; echo 'int "
     "f();'",
     "16,384"},
    {"bad.cl", "true", "empty"},
    {"bad.comp", "echo '// only a comment'", "empty"},
    {"bad.cl", "printf 'kernel void k() {}\\0'", "save it as UTF-8"},
    {"bad.spvasm", "echo 'OpNonsense'", "bad.spvasm:1: error:"},
    {"bad.ll", "printf 'target triple = \"nvptx64-nvidia-cuda\"\\ndefine oops\\n'",
     "bad.ll:2: error:"},
    {"bad.comp",
     "printf '#version 450\\nshared int a;\\nvoid main() { a = '; yes 'a +' | head -n 400000; echo "
     "'a; }'",
     "the stack overflowed"},
    {"bad.cl",
     "printf '//@ targets: cpu\\n//@ memory: 64M\\n#define A(x) x x x x x x x x\\n"
     "A(A(A(A(A(A(A(A(A(A(int a;))))))))))\\n'",
     "ran out of memory"},
    {"bad.cl",
     "printf '//@ targets: cpu\\n//@ timeout: 0.5\\n#pragma clang __debug overflow_stack\\n'",
     "did not finish in 0.5 s"},
    {"bad.cl", "printf '//@ targets: cpu\\n#pragma clang __debug crash\\n'", "was killed by SIG"},
};

TEST_EACH(bad_input_fails_alone_with_its_cause, bad_inputs) {
    if (strstr(bad_inputs[row].command, "memory:"))
        skip_if_sanitized("the sanitizer's allocator ignores a limit on memory");
    put_glsl("");
    put("fixtures/loop.h", "#include \"loop.h\"\n");
    assert_exit(0, sh("(%s) >fixtures/%s", bad_inputs[row].command, bad_inputs[row].name));
    const char *report = assert_exit(1, sh("ulimit -s 8192; karat update -j1")).all;
    assert_has(report, bad_inputs[row].cause);
    assert_has(report, "\n1 passed, ");
    ck_assert(exists(SPIRV_GOLDEN ".code") && !exists(format("golden/%s", bad_inputs[row].name)));
}

static GPid start_karat(const char *command) {
    const char *arguments[] = {karat_path(), command, "-j2", NULL};
    GPid pid = 0;
    ck_assert(g_spawn_async(NULL, (char **)arguments, NULL,
                            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                            &pid, NULL));
    return pid;
}

enum { VARIANTS = 12, STATEMENTS = 400, KILLS = 200 };

static void put_long_fixture(const char *word) {
    put("fixtures/k.gen",
        format("//@ variants: a b c d e f g h i j k l\n//@ golden: code\n"
               "echo '#line 3'; echo 'void k() {'; yes 'store(%s);' | head -n %d; echo '}'\n",
               word, STATEMENTS));
}

static const char *golden_of(int variant) {
    return get(format("golden/k.gen/cpu-x86-64.p32.O2.lines.%c.code", 'a' + variant));
}

TEST(a_killed_update_leaves_each_golden_whole) {
    put_script_suite("");
    put_long_fixture("new");
    g_setenv("TMPDIR", keep(g_get_current_dir()), TRUE);
    const gint64 started = g_get_monotonic_time();
    karat(0, "update -j2");
    const gint64 duration = g_get_monotonic_time() - started;
    const char *versions[] = {golden_of(0), NULL};
    put_long_fixture("old");
    karat(0, "update");
    versions[1] = golden_of(0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int kill_number = 0; kill_number < KILLS; kill_number++) {
        put_long_fixture(kill_number % 2 ? "old" : "new");
        const GPid pid = start_karat("update");
        g_usleep((gulong)(g_rand_double(random) * (double)duration));
        kill(pid, SIGKILL);
        waitpid(pid, NULL, 0);
        for (int i = 0; i < VARIANTS; i++)
            ck_assert(g_str_equal(golden_of(i), versions[0]) ||
                      g_str_equal(golden_of(i), versions[1]));
    }
    put("golden/.karat-tmp", "half a golden");
    sh("karat run");
    ck_assert_uint_eq(count_of(goldens(), "\n"), VARIANTS + 1);
}

static const char *const failing_disks[] = {
    "trap '' XFSZ; ulimit -f 1; karat update",
    "chmod -R a-w golden; " AS_PLAIN_USER
    "karat update; status=$?; chmod -R u+w golden; exit $status",
};

TEST_EACH(a_disk_that_takes_no_write_is_the_machines_fault, failing_disks) {
    put_glsl("//@ golden: code\n");
    karat(0, "update");
    const char *before = goldens();
    edit("fixtures/k.comp", "x * x", "x + x");
    assert_has(assert_exit(3, sh("%s", failing_disks[row])).err, "cannot write");
    ck_assert_str_eq(goldens(), before);
}

TEST(two_updates_at_once_do_not_mix) {
    put_script_suite("");
    put("fixtures/k.gen", "//@ variants: a b c d e f g h i j k l\n//@ golden: code\n"
                          "sleep 0.02; printf '#line 3\\nvoid k() { store(%s); }\\n' $WORD\n");
    assert_exit(0, sh("WORD=one karat update & WORD=two karat update && wait $!"));
    for (int i = 1; i < VARIANTS; i++)
        ck_assert_str_eq(golden_of(i), golden_of(0));
}

static void wait_until(const char *condition) {
    assert_exit(0, sh("until %s; do sleep 0.02; done", condition));
}

static const int signals[] = {SIGINT, SIGTERM, SIGKILL};

TEST_EACH(a_signal_leaves_no_process_behind, signals) {
    put_script_suite("");
    put("fixtures/k.gen", "sleep 1000 & echo $PPID $$ $! >pids.new; mv pids.new pids; wait\n");
    assert_exit(0, sh("mkdir tmp"));
    g_setenv("TMPDIR", format("%s/tmp", keep(g_get_current_dir())), TRUE);
    (void)signal(SIGINT, SIG_DFL);
    const GPid pid = start_karat("run");
    wait_until("[ -e pids ]");
    kill(pid, signals[row]);
    int status = 0;
    waitpid(pid, &status, 0);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == signals[row]);
    // A zombie that nobody reaps is dead too.
    wait_until(
        "! for pid in $(cat pids); do cat /proc/$pid/stat; done 2>/dev/null | grep -qv ') Z '");
    if (signals[row] != SIGKILL)
        ck_assert_str_eq(sh("ls -A tmp").out, "");
}

TEST(update_follows_no_link_out_of_the_golden_folder) {
    put_glsl("");
    put("outside/old.code", "precious\n");
    assert_exit(
        0, sh("mkdir golden && ln -s ../outside golden/k.comp && ln -s ../outside golden/gone.cl"));
    assert_has(karat(3, "update --prune"), "a link");
    ck_assert_str_eq(sh("ls outside").out, "old.code\n");

    assert_exit(
        0,
        sh("rm golden/k.comp && mkdir golden/k.comp && ln -s ../../outside/old.code " SPIRV_GOLDEN
           ".code && ln -s ../../outside/old.code golden/k.comp/stale.code"));
    karat(0, "update --prune");
    ck_assert_str_eq(get("outside/old.code"), "precious\n");
    ck_assert_str_eq(sh("ls outside").out, "old.code\n");
}

TEST(no_name_leads_a_golden_out_of_its_folder) {
    put_glsl("//@ variants: ../../../escape\n");
    assert_has(karat(1, "update"), "[directive]");
    ck_assert_str_eq(sh("find . -name '*escape*'").out, "");
}

TEST(watch_runs_again_only_what_a_change_touches) {
    put("include/gain.h", "#define GAIN 2\n");
    put_opencl("//@ targets: cpu\n//@ include: ../include\n#include \"gain.h\"\n");
    put_glsl("");
    karat(0, "update");
    const int pid =
        (int)g_ascii_strtoll(sh("karat run --watch -v >log 2>&1 & echo $!").out, NULL, 10);
    static const char *const steps[][2] = {
        {"true", "2 passed, 0 failed"},
        {"echo '#error broken' >include/gain.h", "FAIL k.cl@"},
        {"echo >include/gain.h", "PASS k.cl@"},
        {"echo wrong >>" SPIRV_GOLDEN ".code", "FAIL k.comp@"},
        {"sed -i 's/x . x/x + x/' fixtures/k.comp", "OpFAdd"},
    };
    size_t seen = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        assert_exit(0, sh("%s", steps[i][0]));
        wait_until(format("[ $(grep -c Watching log) -gt %zu ]", i));
        const char *round = get("log") + seen;
        seen += strlen(round);
        assert_has(round, steps[i][1]);
        assert_has(round, i == 0 ? "2 cases in" : "1 case in");
    }
    kill(pid, SIGTERM);
}
