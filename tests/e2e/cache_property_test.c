// Whatever is edited, a run with the cache has the result of a run without.
#include "tests/e2e/samples.h"

static const char shader[] = "#version 450\n"
                             "#extension GL_GOOGLE_include_directive : require\n"
                             "#include \"gain.h\"\n"
                             "layout(local_size_x = 64) in;\n"
                             "layout(binding = 0) buffer Cells { float cells[]; };\n"
                             "void main() {\n"
                             "    cells[0] = gain(cells[1]) + BIAS + 10;\n"
                             "}\n";

static const char kernel[] = "//@ flags: -DFLAG=10\n"
                             "#include \"gain.h\"\n"
                             "#if __has_include(\"extra.h\")\n"
                             "#define EXTRA 3\n"
                             "#else\n"
                             "#define EXTRA 4\n"
                             "#endif\n"
                             "kernel void k(global float *cells) {\n"
                             "    cells[0] = gain(cells[1]) * EXTRA + BIAS + FLAG;\n"
                             "}\n";

// Its output has its script's words, the header that it finds, and two variables.
static const char generator[] = "header=fixtures/gain.h; [ -f $header ] || header=near/gain.h\n"
                                "[ -f $header ] || header=far/gain.h\n"
                                "printf '#line 1\\nvoid k() {\\n  f(10, %s, %s, %s);\\n}\\n' \\\n"
                                "    \"$(cksum <$header | cut -d' ' -f1)\" \"$2\" \"$SEEN\"\n";

static const char config[] =
    "defaults: ['include: ../near ../far', 'define: BIAS=10', 'device: card']\n"
    "devices: {card: {from: offline, max_units_per_cube: 1010}}\n"
    "overrides: [{match: '*.cl', directives: ['targets: cpu', 'debug: none lines']}]\n"
    "compilers:\n"
    "  own: {command: [sh, own.sh, '{input}', '${PLACED}'], output: text, extensions: [gen],\n"
    "        inputs: [own.sh]}\n";

static void put_header(const char *folder, int number) {
    put(format("%s/gain.h", folder),
        format("float gain(float x) {\n    return x * %d;\n}\n", number));
}

// Puts two other digits after the mark.
static void renumber(const char *path, const char *mark, int number) {
    const char *text = get(path);
    edit(path, format("%.*s", (int)strlen(mark) + 2, strstr(text, mark)),
         format("%s%d", mark, number));
}

static void toggle_header(const char *folder, int number) {
    if (remove(format("%s/gain.h", folder)) != 0)
        put_header(folder, number);
}

static void shadow_beside(int number) {
    toggle_header("fixtures", number);
}

static void shadow_in_earlier_folder(int number) {
    toggle_header("near", number);
}

static void edit_with_same_size_and_time(int number) {
    const char *folder = exists("fixtures/gain.h") ? "fixtures"
                         : exists("near/gain.h")   ? "near"
                                                   : "far";
    assert_exit(0, sh("touch -r %s/gain.h .time", folder));
    put_header(folder, number);
    assert_exit(0, sh("touch -r .time %s/gain.h", folder));
}

static void swap_folder(int number) {
    put_header(format("far%d", number), number);
    assert_exit(0, sh("ln -sfn far%d far", number));
}

static void break_header(G_GNUC_UNUSED int number) {
    put("near/gain.h", "float gain(\n");
}

static void toggle_probed_file(G_GNUC_UNUSED int number) {
    if (remove("near/extra.h") != 0)
        put("near/extra.h", "\n");
}

static void edit_shader(int number) {
    renumber("fixtures/k.comp", "BIAS + ", number);
}

static void edit_flag(int number) {
    renumber("fixtures/k.cl", "-DFLAG=", number);
}

static void edit_define(int number) {
    renumber("karat.yaml", "BIAS=", number);
}

static void edit_device(G_GNUC_UNUSED int number) {
    const bool is_large = strstr(get("karat.yaml"), "cube: 1010");
    edit("karat.yaml", is_large ? "cube: 1010" : "cube: 32", is_large ? "cube: 32" : "cube: 1010");
}

static void edit_compiler(int number) {
    renumber("own.sh", " f(", number);
}

static void set_placed_variable(int number) {
    g_setenv("PLACED", format("%d", number), TRUE);
}

static void set_seen_variable(int number) {
    g_setenv("SEEN", format("%d", number), TRUE);
}

static void edit_goldens(int number) {
    assert_exit(0, sh("for file in golden/*/*.code; do echo %d >>$file; done", number));
}

static void accept(G_GNUC_UNUSED int number) {
    sh("karat update -j1");
}

static void (*const edits[])(int number) = {
    shadow_beside,
    shadow_in_earlier_folder,
    swap_folder,
    edit_with_same_size_and_time,
    break_header,
    toggle_probed_file,
    edit_shader,
    edit_flag,
    edit_define,
    edit_device,
    edit_compiler,
    set_placed_variable,
    set_seen_variable,
    edit_goldens,
    accept,
};

// The cases, without what may differ.
static const char *result_of(const char *options, size_t *cached) {
    const Outcome outcome = sh("karat run -j1 --json - %s", options);
    ck_assert_msg(outcome.status <= 1, "%s", outcome.all);
    json_t *cases = json_object_get(parse_json(outcome.out), "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *one = json_array_get(cases, i);
        *cached += json_is_true(json_object_get(one, "cached"));
        json_object_del(one, "cached");
        json_object_del(one, "seconds");
    }
    return keep(json_dumps(cases, JSON_INDENT(1)));
}

static void put_suite(void) {
    put("karat.yaml", config);
    put("own.sh", generator);
    put("fixtures/k.comp", shader);
    put("fixtures/k.cl", kernel);
    put("fixtures/k.gen", "#include \"gain.h\"\n");
    put("near/unused.h", "\n");
    swap_folder(10);
    set_placed_variable(10);
    karat(0, "update -j1");
}

// The row is the seed. Each edit comes once in a random order, and then some at random.
TEST_ROWS(the_cache_never_changes_a_result, 3) {
    enum { EDITS = G_N_ELEMENTS(edits), STEPS = EDITS + 5 };
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)row);
    int order[STEPS];
    for (int i = 0; i < STEPS; i++) {
        const int other = g_rand_int_range(random, 0, i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i < EDITS ? i : g_rand_int_range(random, 0, EDITS);
    }
    put_suite();
    size_t cached = 0;
    size_t cached_without = 0;
    for (int step = 0; step < STEPS; step++) {
        edits[order[step]](11 + step);
        put("with", result_of("", &cached));
        put("without", result_of("--no-cache", &cached_without));
        const Outcome compared = sh("diff with without");
        ck_assert_msg(compared.status == 0, "step %d, edit %d:\n%.2000s", step, order[step],
                      compared.out);
    }
    ck_assert_uint_ge(cached, STEPS / 2);
    ck_assert_uint_eq(cached_without, 0);
}
