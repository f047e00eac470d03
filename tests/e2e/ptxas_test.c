// karat's view of PTX beside that of NVIDIA's own tools.
#include <inttypes.h>

#include "formats/format.h"
#include "tests/e2e/samples.h"

enum { MODULES = 25, KERNELS = 20, FUNCTIONS = 4, GLOBALS = 6 };

static const char *pick(GRand *random, const char *const *words, size_t count) {
    return words[g_rand_int_range(random, 0, (gint32)count)];
}

#define PICK(random, ...)                                                                          \
    pick(random, (const char *const[]){__VA_ARGS__},                                               \
         G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))

static void append_shared(GString *out, GRand *random, const char *name) {
    g_string_append_printf(
        out, ".shared %s %s %s%s", PICK(random, "", "", ".align 8", ".align 16", ".align 0x40"),
        PICK(random, ".b8", ".b8", ".u16", ".f32", ".f64", ".v2 .b16", ".v4 .f32"), name,
        PICK(random, "", "[3]", "[0x11]", "[2][5]", " [ 7 ]"));
}

static void append_use(GString *out, const char *name) {
    g_string_append_printf(out, "mov.u32 %%r1, %s; st.volatile.shared.u32 [%%r1], %%r1;\n", name);
}

// Each function has the same names, as nothing but its own scope tells them apart.
static void append_body(GString *out, GRand *random, int functions) {
    g_string_append(out, "{\n.reg .b32 %r<2>;\n");
    for (int i = g_rand_int_range(random, 0, 4); i > 0; i--) {
        const bool is_nested = g_rand_boolean(random);
        g_string_append(out, is_nested ? "{ " : "");
        append_shared(out, random, format("own%d", i));
        const bool has_second = g_rand_boolean(random);
        g_string_append(out, has_second ? format(", second%d[3];\n", i) : ";\n");
        if (has_second)
            append_use(out, format("second%d", i));
        if (g_rand_int_range(random, 0, 4) > 0)
            append_use(out, format("own%d", i));
        g_string_append(out, is_nested ? "}\n" : "");
    }
    for (int i = g_rand_int_range(random, 0, 3); i > 0; i--)
        append_use(out, format("global%d", g_rand_int_range(random, 0, GLOBALS)));
    for (int i = g_rand_int_range(random, 0, 3); i > 0 && functions > 0; i--)
        g_string_append_printf(out, "call f%d;\n", g_rand_int_range(random, 0, functions));
    g_string_append(out, "ret;\n}\n");
}

static const char *random_module(GRand *random) {
    GString *out = g_string_new(".version 8.0\n.target sm_80\n.address_size 64\n");
    g_string_append(out, PICK(random, "", "", ".extern .shared .align 4 .b8 more[];\n",
                              ".extern .shared .align 128 .b8 more[];\n"));
    for (int i = 0; i < GLOBALS; i++) {
        g_string_append(out, PICK(random, "", "", ".visible ", ".weak "));
        append_shared(out, random, format("global%d", i));
        g_string_append(out, ";\n");
    }
    for (int i = 0; i < FUNCTIONS; i++) {
        g_string_append_printf(out, "%s.func f%d()\n", PICK(random, "", ".visible ", ".weak "), i);
        append_body(out, random, i);
    }
    for (int i = 0; i < KERNELS; i++) {
        g_string_append_printf(out, "%s.entry k%d(.param .u8 first", PICK(random, "", ".visible "),
                               i);
        for (int j = g_rand_int_range(random, 0, 4); j > 0; j--)
            g_string_append_printf(out,
                                   PICK(random, ", .param .u16 p%d", ", .param .f64 p%d",
                                        ", .param .u64 .ptr .global .align 1 p%d",
                                        ", .param .align 16 .b8 p%d[19]", ", .param .b32 p%d[3]"),
                                   j);
        append_body(g_string_append(out, ")\n"), random, FUNCTIONS);
    }
    return keep(g_string_free(out, FALSE));
}

// The number before `unit` in what ptxas says of a kernel; 0 if it names none.
static int64_t reported(const char *report, const char *kernel, const char *unit) {
    g_autoptr(GRegex) regex =
        g_regex_new(format("entry function '%s'.*?Used [^\\n]*?(?:(\\d+) %s|\\n)", kernel, unit),
                    G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    ck_assert_msg(g_regex_match(regex, report, 0, &match), "%s", report);
    g_autofree char *number = g_match_info_fetch(match, 1);
    return number ? g_ascii_strtoll(number, NULL, 10) : 0;
}

TEST_ROWS(ptx_figures_are_those_of_ptxas, MODULES) {
    // On sm_80 the parameters follow these bytes in the first constant bank.
    enum { RESERVED_CONSTANT_BYTES = 0x160 };
    need_program("ptxas");
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)row);
    put("k.ptx", random_module(random));
    const char *report = assert_exit(0, sh("ptxas -v -arch=sm_80 k.ptx -o k.cubin")).all;
    g_autoptr(Program) program = program_in("k.ptx");
    ck_assert(program && !program->invalid && program->kernels->len == KERNELS);
    for (guint i = 0; i < KERNELS; i++) {
        const Kernel *kernel = program->kernels->pdata[i];
        const int64_t shared = reported(report, kernel->name, "bytes smem");
        ck_assert_msg(kernel->figures[FIGURE_SHARED_BYTES] == shared,
                      "%s: %" PRId64 ", and ptxas says %" PRId64, kernel->name,
                      kernel->figures[FIGURE_SHARED_BYTES], shared);
        ck_assert_int_eq(kernel->figures[FIGURE_PARAM_BYTES] + RESERVED_CONSTANT_BYTES,
                         reported(report, kernel->name, "bytes cmem"));
    }
}

static Program *judged(const char *text) {
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    return artifact_read(&(Artifact){&ptx_format, bytes, .uses_installed_tools = true}, NULL);
}

TEST(an_installed_ptxas_judges_the_ptx_that_it_knows) {
    need_program("ptxas");
    const char *rest = ".address_size 64\n.entry k() { .reg .b16 %h; mov.b32 %h, 1; ret; }\n";
    g_autoptr(Program) wrong = judged(format(".version 7.0\n.target sm_50\n%s", rest));
    ck_assert(wrong->invalid && wrong->validator);
    assert_has(wrong->invalid, "line 4");
    assert_has(wrong->validator, "ptxas 1");
    g_autoptr(Program) newer = judged(format(".version 99.0\n.target sm_90\n%s", rest));
    ck_assert(!newer->invalid && !newer->validator);
    g_autoptr(Program) right = judged(get(project_path("tests/data/ptx/triton.ptx")));
    ck_assert(!right->invalid && right->validator);
}
