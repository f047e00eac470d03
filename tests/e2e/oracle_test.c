// karat's readers against other tools, and against artifacts whose lines are made wrong.
#include "tests/e2e/samples.h"

static GStrv reference_artifacts(const char *target_flags) {
    copy_in("fixtures", "fixtures");
    copy_in("karat.yaml", "karat.yaml");
    // Only a case that is refused, as its `error:` says, may give none.
    put("keep.sh",
        "file=$(echo \"$1\" | tr / _).out\n"
        "karat show \"$1\" --kind artifact >$file 2>$file.log\n"
        "[ $? -le 1 ] || exit 1\n"
        "[ ! -s $file ] || exec echo $file\n"
        "grep -q '@.* error:' \"fixtures/${1%@*}\" && karat run --no-golden \"$1\" >&2\n");
    put("cases", assert_exit(0, sh("karat list %s", target_flags)).out);
    const char *names =
        assert_exit(0, sh("grep -v '\\.none' cases | xargs -n1 -P2 sh keep.sh")).out;
    return g_strsplit(g_strchomp((char *)names), "\n", -1);
}

static const char *chain_of(const json_t *frames, const char *const keys[4]) {
    GString *chain = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        const json_int_t line = json_integer_value(json_object_get(frame, keys[1]));
        g_autofree char *file = g_path_get_basename(json_text_at(frame, keys[0]));
        // The symbolizer names the outermost frame only where it has DWARF for it.
        const char *function = i + 1 < json_array_size(frames) ? json_text_at(frame, keys[3]) : "";
        if (line != 0 || json_array_size(frames) > 1)
            g_string_append_printf(chain, "%s %s:%lld:%lld < ", function, file, line,
                                   json_integer_value(json_object_get(frame, keys[2])));
    }
    return keep(g_string_free(chain, FALSE));
}

static size_t compare_with_symbolizer(const char *object) {
    const json_t *rows = json_object_get(parse_json(karat(0, "lines --json %s", object)), "rows");
    g_autoptr(GString) addresses = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(rows); i++)
        g_string_append_printf(
            addresses, " %lld",
            json_integer_value(json_object_get(json_array_get(rows, i), "address")));
    const json_t *answers = parse_json(
        sh(KARAT_LLVM_BINDIR
           "/llvm-symbolizer --no-debuginfod --output-style=JSON --functions=short --obj=%s %s",
           object, addresses->str)
            .out);
    ck_assert_uint_eq(json_array_size(answers), json_array_size(rows));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *ours = chain_of(json_object_get(json_array_get(rows, i), "frames"),
                                    (const char *[]){"file", "line", "column", "function"});
        const char *theirs =
            chain_of(json_object_get(json_array_get(answers, i), "Symbol"),
                     (const char *[]){"FileName", "Line", "Column", "FunctionName"});
        ck_assert_msg(g_str_equal(ours, theirs),
                      "%s, instruction %zu: karat has %s and llvm-symbolizer %s", object, i, ours,
                      theirs);
    }
    return json_array_size(rows);
}

TEST(every_chain_of_the_reference_suite_is_llvm_symbolizers) {
    g_auto(GStrv) objects = reference_artifacts("--target amdgpu --target cpu");
    size_t instructions = 0;
    for (char **object = objects; *object; object++)
        instructions += compare_with_symbolizer(*object);
    ck_assert_uint_gt(instructions, 2000);
}

static const char *const stock_builds[] = {
    "--target=x86_64-linux-gnu -gdwarf-4 -c",
    "--target=aarch64-linux-gnu -gdwarf-5 -c",
    "-gdwarf-4 -shared -nostdlib -fPIC",
    "-gdwarf-5 -shared -nostdlib -fPIC",
};

TEST_EACH(the_chains_of_other_objects_are_too, stock_builds) {
    put("k.c", "static float square(float x) { return x * x; }\n"
               "static float twice(float x) {\n    return square(x) + 1;\n}\n"
               "void k(float *cells) {\n    cells[0] = twice(cells[1]);\n}\n");
    assert_exit(0, sh(KARAT_LLVM_BINDIR "/clang -O2 %s k.c -o k.o", stock_builds[row]));
    ck_assert_uint_gt(compare_with_symbolizer("k.o"), 3);
    assert_has(karat(0, "lines k.o --at 'x * x'"), "twice");
    karat(0, "verify k.o");
}

TEST(ptxas_assembles_all_the_ptx_of_the_reference_suite) {
    need_program("ptxas");
    g_auto(GStrv) files = reference_artifacts("--target nvptx");
    ck_assert_uint_gt(g_strv_length(files), 30);
    for (char **file = files; *file; file++)
        assert_exit(0, sh("ptxas -c -arch=sm_90 %s -o /dev/null", *file));
}

// Each compiles the file $1 to $2.
static const char *const compilers[][4] = {
    {"k.comp", "spirv", "glslangValidator -V -g -S comp $1 -o $2", "spirv"},
    {"k.comp", "spirv", "glslangValidator -V -g -gV -S comp $1 -o $2", "spirv"},
    {"k.cl", "elf",
     KARAT_LLVM_BINDIR
     "/clang --target=amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -O1 -gdwarf-4 -g1 -c $1 -o $2",
     "amdgpu:gfx1030"},
    {"k.cl", "elf",
     KARAT_LLVM_BINDIR "/clang --target=x86_64-linux-gnu -O1 -gdwarf-4 -g1 -c $1 -o $2", "cpu"},
    {"k.cl", "ptx",
     KARAT_LLVM_BINDIR "/clang --target=nvptx64-nvidia-cuda -march=sm_70 -nogpulib -O1 "
                       "--cuda-feature=+ptx78 "
                       "-gline-tables-only -S $1 -o $2",
     "nvptx:sm_70"},
    {"k.cl", "llvm",
     KARAT_LLVM_BINDIR "/clang --target=x86_64-linux-gnu -O1 -gdwarf-4 -g1 -emit-llvm -c $1 -o $2",
     "cpu"},
};

// The artifact is built from the source with one more line at its top, so every line is off by one.
TEST_EACH(lines_that_are_off_by_one_fail_the_golden_and_the_rules, compilers) {
    const char *name = compilers[row][0];
    const char *source = g_str_has_suffix(name, ".cl") ? opencl_kernel : glsl_kernel;
    put("build.sh", compilers[row][2]);
    put("karat.yaml", format("defaults: ['compiler: ready', 'targets: %s']\n"
                             "compilers:\n  ready: {command: [cp, artifact, '{output}'], output: "
                             "%s, validate: ['true']}\n",
                             compilers[row][3], compilers[row][1]));
    put(name, source);
    assert_exit(0, sh("sh build.sh %s artifact", name));
    karat(0, "update");
    const Outcome sound = sh("karat verify artifact");
    ck_assert_int_le(sound.status, 1);
    assert_has(sound.all, " in 1 artifact");
    assert_lacks(sound.all, "[line-range]");

    put(name, format("\n%s", source));
    assert_exit(0, sh("sh build.sh %s artifact", name));
    karat(0, "run");
    put(name, source);
    assert_has(karat(1, "run"), "the lines output differs");
    const char *findings = karat(1, "verify artifact");
    ck_assert_msg(strstr(findings, row == 0 ? "[source-text]" : "[line-range]") ||
                      strstr(findings, "[not-code]") || strstr(findings, "[call-site]"),
                  "%s", findings);
}

TEST(a_shift_between_two_lines_with_one_text_fails_the_golden) {
    put_script_suite("");
    put("fixtures/k.gen", "true\ntrue\nprintf '#line %s\\nvoid k() { store(1); }\\n' $LINE\n");
    assert_exit(0, sh("LINE=1 karat update"));
    assert_has(assert_exit(1, sh("LINE=2 karat run")).out, "+  true  #2");
}
