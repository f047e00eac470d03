// What the cache keeps, what it never keeps, and its folder.
#include "tests/e2e/samples.h"

static size_t cached_in(int status, const char *options) {
    return count_of(assert_exit(status, sh("karat run -j1 --json - %s", options)).out,
                    "\"cached\": true");
}

// How many cases a second run has from the cache.
static size_t cached_in_rerun(int status, const char *options) {
    cached_in(status, options);
    return cached_in(status, options);
}

static void put_kernels(int count) {
    for (int i = 0; i < count; i++)
        put(format("fixtures/k%d.cl", i), format("//@ targets: cpu\n%s", opencl_kernel));
}

static void put_program(const char *path, const char *script) {
    put(path, format("#!/bin/sh\n%s\n", script));
    assert_exit(0, sh("chmod +x %s", path));
}

static void put_first_on_path(const char *folder) {
    g_setenv("PATH", format("%s/%s:%s", keep(g_get_current_dir()), folder, g_getenv("PATH")), TRUE);
}

TEST(after_one_edit_only_that_fixture_compiles) {
    put_kernels(3);
    karat(0, "update");
    ck_assert_uint_eq(cached_in(0, ""), 3);
    edit("fixtures/k1.cl", "x * x", "x + x");
    karat(1, "run --json r.json");
    ck_assert(json_is_true(json_object_get(case_in("r.json", "k0"), "cached")));
    ck_assert(json_is_false(json_object_get(case_in("r.json", "k1"), "cached")));
    ck_assert(json_is_true(json_object_get(case_in("r.json", "k2"), "cached")));
}

TEST(goldens_are_compared_afresh) {
    put_glsl("");
    karat(0, "update");
    edit(SPIRV_GOLDEN ".code", "OpFMul", "OpFAdd");
    ck_assert_uint_eq(cached_in(1, ""), 1);
    assert_has(karat(1, "run"), "OpFAdd");
    assert_has(karat(1, "run --html r.html"), "OpFAdd");
    karat(0, "update");
    ck_assert_uint_eq(cached_in(0, ""), 1);
}

TEST(a_run_without_goldens_does_not_stand_for_one_with_them) {
    put_kernels(1);
    ck_assert_uint_eq(cached_in_rerun(0, "--no-golden"), 1);
    karat(0, "update");
    karat(0, "run --no-cache");
}

TEST(the_limit_on_the_stack_counts) {
    put_kernels(1);
    const char *run = "karat run --no-golden --json - --quiet";
    assert_exit(0, sh("ulimit -S -s 8192 && %s", run));
    assert_has(assert_exit(0, sh("ulimit -S -s 8192 && %s", run)).all, "\"cached\": true");
    assert_lacks(assert_exit(0, sh("ulimit -S -s 4096 && %s", run)).all, "\"cached\": true");
}

static const char *const passing_by[] = {"--no-cache", "--repeat 1", "--dump-dir dumps",
                                         "--time-passes"};

TEST_EACH(some_options_pass_it_by, passing_by) {
    put_kernels(1);
    karat(0, "update --no-cache");
    ck_assert_uint_eq(cached_in(0, passing_by[row]), 0);
    ck_assert_uint_eq(cached_in(0, ""), 0);
    ck_assert_uint_eq(cached_in(0, passing_by[row]), 0);
    ck_assert_uint_eq(cached_in(0, ""), 1);
}

static const char *const unrepeatable[] = {
    "constant char at[] = __TIME__;\n",
    "#define JOIN(a, b) a##b\nconstant char on[] = JOIN(__DA, TE__);\n",
    "//@ define: WHEN=__TIMESTAMP__\nconstant char at[] = WHEN;\n",
    "__asm__(\".in\" \"clude \\\"/dev/null\\\"\");\n",
    "kernel void other(void) { __asm__ volatile(\".incbin \\\"/dev/null\\\"\"); }\n",
};

TEST_EACH(what_reads_the_clock_or_a_hidden_file_is_not_kept, unrepeatable) {
    put_opencl(format("//@ targets: cpu\n%s", unrepeatable[row]));
    ck_assert_uint_eq(cached_in_rerun(0, "--no-golden"), 0);
}

TEST(a_validator_runs_each_time) {
    put_glsl("");
    put("karat.yaml", "validators: {spirv: [sh, -c, 'test ! -e $(echo c)ross', '{output}']}\n");
    karat(0, "update");
    put("cross", "");
    assert_has(karat(1, "run"), "invalid");
}

TEST(a_source_that_only_the_rules_read_counts) {
    put_glsl("");
    edit("fixtures/k.comp", "float square",
         "#extension GL_GOOGLE_cpp_style_line_directive : require\n#line 1 \"from.txt\"\n"
         "float square");
    put("from.txt", "a(\nb * b;\n}\nc(\nd;\ne = f(e);\n}\n");
    karat(0, "update");
    ck_assert_uint_eq(cached_in(0, ""), 1);
    put("from.txt", "a(\n");
    ck_assert_uint_eq(cached_in(1, ""), 0);
}

TEST(a_devices_profile_counts) {
    put_glsl("//@ device: card\n");
    put("karat.yaml", "devices: {card: {from: card.json}}\n");
    put("card.json",
        "{\"profiles\": {\"p\": {\"api-version\": \"1.3.0\", \"capabilities\": [\"c\"]}},"
        "\"capabilities\": {\"c\": {\"properties\": {\"VkPhysicalDeviceProperties\":"
        "{\"limits\": {\"maxComputeWorkGroupInvocations\": 64}}}}}}");
    ck_assert_uint_eq(cached_in_rerun(0, "--no-golden"), 1);
    edit("card.json", ": 64", ": 32");
    ck_assert_uint_eq(cached_in(1, "--no-golden"), 0);
}

TEST(cpath_counts) {
    put_opencl("//@ targets: cpu\n#include <found.h>\n");
    put("good/found.h", "\n");
    put("bad/found.h", "#error no\n");
    g_setenv("CPATH", "good", TRUE);
    ck_assert_uint_eq(cached_in_rerun(0, "--no-golden"), 1);
    g_setenv("CPATH", "bad", TRUE);
    karat(1, "run --no-golden");
}

static const struct {
    const char *keys;
    size_t cached;
} declarations[] = {
    {"", 0},
    {"    inputs: []\n", 1},
    {"    inputs: [run.sh]\n", 1},
    {"    inputs: [misspelt.sh]\n", 0},
};

TEST_EACH(an_external_compiler_is_kept_only_with_inputs, declarations) {
    put_script_suite(declarations[row].keys);
    put_script("a", "one");
    ck_assert_uint_eq(cached_in_rerun(0, "--no-golden"), declarations[row].cached);
}

static const char *const faults[] = {"kill -SEGV $$", "sleep 9", "exit 1", "exit 0"};

// The file is one that karat knows nothing of.
TEST_EACH(a_fault_is_never_kept, faults) {
    put_script_suite("    inputs: []\n");
    put_script("a", "one");
    put("fixtures/a.gen", format("//@ timeout: 2\nif [ -e .fault ]; then %s; fi\n%s", faults[row],
                                 get("fixtures/a.gen")));
    put(".fault", "");
    karat(1, "run --no-golden");
    remove(".fault");
    karat(0, "run --no-golden");
}

static const struct {
    const char *keys;
    const char *script; // whose output is in the artifact
    const char *change;
} hidden[] = {
    {"inputs: [lib]", "cat lib/*/*", "echo 2 >lib/deep/new"},
    {"inputs: [lib]", "cat lib/*/*", "echo 2 >lib/deep/one"},
    {"inputs: []\n    version: [sh, -c, 'echo 1.$(cat lib/*/one)']", "cat lib/*/one",
     "echo 2 >lib/deep/one"},
    {"inputs: []", "cat util.gen 2>/dev/null || : '\nimport a, util\n'", "echo 2 >util.gen"},
    {"inputs: []",
     "cat lib/deep/two.gen 2>/dev/null || : '\nfrom ..lib.deep import (\n a,\n two)\n'",
     "echo 2 >lib/deep/two.gen"},
    {"inputs: []", "cat lib/*/one || : '\n#include <lib/deep/one>\n'", "echo 2 >lib/deep/one"},
    {"inputs: []", "cat lib/*/t* 2>/dev/null || : '\n//@ include: ../lib\nimport deep.two\n'",
     "echo 2 >lib/deep/two.gen"},
};

TEST_EACH(what_a_compiler_may_have_read_counts, hidden) {
    put_script_suite(format("    %s\n", hidden[row].keys));
    put("lib/deep/one", "1\n");
    put("fixtures/a.gen",
        format("printf '#line 1\\nvoid k() {\\n  f(%%s);\\n}\\n' \"$(%s)\"\n", hidden[row].script));
    karat(0, "update");
    ck_assert_uint_eq(cached_in(0, ""), 1);
    assert_exit(0, sh("%s", hidden[row].change));
    ck_assert_uint_eq(cached_in(1, ""), 0);
}

TEST(a_program_earlier_on_the_path_counts) {
    put_script_suite("    inputs: []\n");
    edit("karat.yaml", "[sh, run.sh,", "[env, own-compiler,");
    put_script("a", "one");
    put_program("late/own-compiler", "exec sh run.sh \"$@\"");
    put_first_on_path("late");
    put_first_on_path("early");
    ck_assert_uint_eq(cached_in_rerun(0, "--no-golden"), 1);
    put_program("early/own-compiler", "exit 1");
    karat(1, "run --no-golden");
}

TEST(a_file_that_changes_during_the_compile_is_not_kept) {
    put_script_suite("    inputs: [word]\n");
    put("word", "old");
    put("fixtures/a.gen", "printf '#line 1\\nvoid k() {\\n  f(%s);\\n}\\n' $(cat word)\n"
                          "if [ -e .once ]; then rm .once; printf new >word; fi\n");
    put(".once", "");
    karat(0, "update");
    assert_has(karat(1, "run"), "f(new)");
}

static const char *const header_changes[] = {
    "echo '#error no' >far/sub/deep.h",
    "mkdir -p near/sub && echo '#error no' >near/sub/deep.h",
    "mkdir suite/fixtures/sub && echo '#error no' >suite/fixtures/sub/deep.h",
    "touch near/probed.h",
};

// The header is outside the suite, and no text has its name in quotes.
TEST_EACH(a_presets_headers_count_wherever_they_are, header_changes) {
    put("suite/karat.yaml", "compilers: {own: {preset: clang, inputs: []}}\n");
    put("suite/fixtures/k.cl", format("//@ compiler: own\n//@ targets: cpu\n"
                                      "//@ flags: -I../near -I../far\n"
                                      "#define QUOTE(name) #name\n#include QUOTE(sub/deep.h)\n%s",
                                      opencl_kernel));
    put("far/sub/deep.h", "#if __has_include(<probed.h>)\n#error no\n#endif\n");
    put("near/unused.h", "\n");
    const char *const run = "cd suite && karat run --no-golden --json -";
    assert_exit(0, sh("%s", run));
    assert_has(assert_exit(0, sh("%s", run)).out, "\"cached\": true");
    assert_exit(0, sh("%s", header_changes[row]));
    assert_has(assert_exit(1, sh("%s", run)).all, "error: no");
}

TEST(a_compiler_that_is_given_the_clock_is_not_kept) {
    put("karat.yaml", "compilers: {own: {preset: clang, inputs: []}}\n");
    put_opencl("//@ compiler: own\n//@ targets: cpu\n#include \"when.h\"\n");
    put("fixtures/when.h", "constant char at[] = __TIME__;\n");
    ck_assert_uint_eq(cached_in_rerun(0, "--no-golden"), 0);
}

TEST(another_ptxas_counts) {
    need_program("ptxas");
    need_program("nvdisasm");
    put_opencl("//@ targets: sass\n");
    put_first_on_path("early");
    ck_assert_uint_eq(cached_in_rerun(0, "--no-golden"), 1);
    put_program("early/ptxas", "exit 1");
    karat(1, "run --no-golden");
}

static const char *const damages[] = {
    ": >$file",
    "truncate -s -1 $file",
    "sed -i s/square/squarf/ $file",
    "rm $file && mkdir $file",
    "rm $file && mkfifo $file",
};

TEST_EACH(a_damaged_entry_is_a_miss, damages) {
    put_kernels(1);
    karat(0, "update");
    assert_exit(0,
                sh("file=$(find .karat/cache -type f) && test -f \"$file\" && %s", damages[row]));
    ck_assert_uint_eq(cached_in(0, ""), 0);
}

TEST(an_entry_under_anothers_name_is_a_miss) {
    put_kernels(2);
    edit("fixtures/k1.cl", "x * x", "x + x");
    karat(0, "update");
    assert_exit(0, sh("set -- $(find .karat/cache -type f) && mv $1 x && mv $2 $1 && mv x $2"));
    ck_assert_uint_eq(cached_in(0, ""), 0);
}

TEST(runs_share_the_folder) {
    put_kernels(8);
    karat(0, "update --no-cache");
    g_setenv("KARAT_CACHE_DIR", "shared", TRUE);
    assert_exit(0, sh("karat run & other=$!; karat run && wait $other"));
    ck_assert_uint_eq(cached_in(0, ""), 8);
    ck_assert_str_eq(sh("find shared -type f | wc -l").out, "8\n");
    ck_assert(!exists(".karat/cache"));
}

TEST(a_folder_that_cannot_be_written_costs_only_time) {
    put_kernels(1);
    karat(0, "update --no-cache");
    put("file", "");
    g_setenv("KARAT_CACHE_DIR", "file/cache", TRUE);
    ck_assert_uint_eq(cached_in_rerun(0, ""), 0);
    assert_lacks(karat(0, "run"), "cache");
}

TEST(its_size_is_bounded) {
    put_glsl(format("//@ sweep: A %s\n//@ sweep: B %s\n//@ golden: digest\n",
                    sh("seq -s' ' 20 | tr -d '\\n'").out, sh("seq -s' ' 20 | tr -d '\\n'").out));
    put(".karat/cache/00/notes.txt", "not karat's");
    g_setenv("KARAT_CACHE_MIB", "1", TRUE);
    karat(0, "update");
    const long kibibytes =
        strtol(sh("find .karat/cache -type f -exec du -kc {} + | tail -n 1").out, NULL, 10);
    ck_assert_int_gt(kibibytes, 100);
    ck_assert_int_le(kibibytes, 1024);
    ck_assert(exists(".karat/cache/00/notes.txt"));
    g_setenv("KARAT_CACHE_MIB", "much", TRUE);
    assert_has(karat(2, "run"), "KARAT_CACHE_MIB");
}

// The second file gets a copy of what clang's driver made for the first.
TEST(a_case_does_not_depend_on_the_one_before_it) {
    put("karat.yaml", "defaults: ['targets: cpu', 'debug: full', 'golden: code lines debug ir']\n");
    put("fixtures/a.cl", opencl_kernel);
    put("fixtures/sub/b.cl", format("constant char name[] = __FILE__ __BASE_FILE__;\n%s"
                                    "kernel void named(global char *to) { *to = name[*to]; }\n",
                                    opencl_kernel));
    karat(0, "update --no-cache sub/b.cl");
    karat(0, "update --no-cache a.cl");
    assert_has(karat(0, "run --no-cache -j1"), "2 passed");
}
