// What is code in each language, and what its lines are called.
#include "tests/support/test.h"

#include "source/functions.h"
#include "source/system_headers.h"

static Source *source_of(const char *path, const char *text) {
    return source_from_text(path, NULL, text, strlen(text), NULL);
}

static const struct {
    const char *path;
    const char *text;
    const char *code; // of each line, with "|" after it
} codes[] = {
    {"k.py", "j = i // 4  # half\n# all\n", "j = i // 4||"},
    {"k.py", "def f():\n  \"\"\"a\n  b = 1\"\"\"\n  s = '#' # c\n", "def f():|||s = '#'|"},
    {"k.py", "s = \"\"\"a\n# b\"\"\" # c\nf(\n'x'\n)\n", "s = \"\"\"a|# b\"\"\"|f(|'x'|)|"},
    {"k.rs", "fn f<'a>(v: &'a u8) { // c\n'\"'; // d\n", "fn f<'a>(v: &'a u8) {|'\"';|"},
    {"k.rs", "/* a /* b */ c */ x; r#\"\"//\"#; // d\n", "x; r#\"\"//\"#;|"},
    {"k.wgsl", "/* a /* b */\n c */ let x = 1;\n", "|let x = 1;|"},
    {"k.cu", "n = 1'000; // it's\nR\"x(//)\"\n)x\"; // c\n", "n = 1'000;|R\"x(//)\"|)x\";|"},
    {"k.metal", "a; // b \\\nc;\nd;\n", "a;||d;|"},
    {"k.slang", "int/**/x = '\\''; /* a\n*/\n", "int x = '\\'';||"},
};

TEST_EACH(each_language_has_its_own_comments_and_literals, codes) {
    g_autoptr(Source) source = source_of(codes[row].path, codes[row].text);
    const char *all = "";
    for (uint32_t line = 1; line <= source_line_count(source); line++)
        all = format("%s%s|", all, source_line_code(source, line));
    ck_assert_str_eq(all, codes[row].code);
}

static const struct {
    const char *path;
    const char *text;
    const char *functions; // "+" marks one with variables
} definitions[] = {
    {"k.cl", "__attribute__((a(1))) kernel void k(global int *p) { if (*p) {} }", "k+ "},
    {"k.cl", "int t[] = {1};\nstruct S { int a; };\nvoid f(void) { g(); return; }", "f "},
    {"k.comp", "layout(binding = 0) buffer B { int v; };\nvoid main() { int i = v; }", "main+ "},
    {"k.comp", "void main() { v[0] = v[1] * w; }", "main "},
    {"k.hlsl", "[numthreads(1, 1, 1)] float4 main(uint i : ID) : OUT { return 0; }", "main+ "},
    {"k.cu", "namespace n { struct B { B(int) : v(1) {} int get() const { return v; } }; }",
     "B get "},
    {"k.cu", "template <> __launch_bounds__(8) void k<float>() { float *p = 0; }", "k+ "},
    {"k.py", "class C:\n  @jit(a)\n  def f():\n    if x:\n      y = 1\n\n  def g(): pass\n",
     "f+ g "},
    {"k.rs", "impl A for B { fn add(self) -> B { B(1) } }\nfn f() { g() }", "add+ f "},
    {"k.wgsl", "@compute fn main() { let x = 1; }", "main+ "},
};

TEST_EACH(functions_and_their_variables_are_found_by_their_tokens, definitions) {
    g_autoptr(Source) source = source_of(definitions[row].path, definitions[row].text);
    g_auto(Tokens) tokens = tokens_scan(source);
    g_autoptr(GArray) found = definitions_find(source, tokens.code);
    const char *all = "";
    for (guint i = 0; i < found->len; i++) {
        const Definition definition = g_array_index(found, Definition, i);
        const Token *name = token_at(tokens.code, definition.name);
        all = format("%s%.*s%s ", all, (int)name->length, name->text,
                     definition_has_variables(source, tokens.code, definition) ? "+" : "");
    }
    ck_assert_str_eq(all, definitions[row].functions);
}

TEST(a_line_is_counted_in_its_function_and_differs_from_its_twin_in_another) {
    g_autoptr(Source) source = source_of("k.cu", "void f() {\nx;\n}\nvoid k() {\nx;\nx;\ny;\n}\n");
    ck_assert_str_eq(keep(source_line_name(source, 5, "n::k<float>")), "x;");
    ck_assert_str_eq(keep(source_line_name(source, 6, "k")), "x;  #2");
    ck_assert_str_eq(keep(source_line_name(source, 2, "k")), "x;  (in f)");
    ck_assert_str_eq(keep(source_line_name(source, 6, NULL)), "x;  #2  (in k)");
    ck_assert_str_eq(keep(source_line_name(source, 7, NULL)), "y;");
}

TEST(long_lines_have_short_names_of_their_own) {
    const char *start = keep(g_strnfill(5000, 'x'));
    g_autoptr(Source) source = source_of("k.cl", format("%sa;\n%sb;\n", start, start));
    const char *first = keep(source_line_name(source, 1, NULL));
    ck_assert_uint_lt(strlen(first), 100);
    ck_assert_str_ne(first, keep(source_line_name(source, 2, NULL)));
    assert_lacks(keep(source_line_name(source, 2, NULL)), "#2");
}

TEST(many_lookups_find_what_the_first_ones_do) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 1; i <= 200; i++)
        g_string_append_printf(text, "o[%d]  =  1; // o[7] =\n", i);
    g_autoptr(Source) source = source_of("k.cl", text->str);
    uint32_t line = 0;
    for (uint32_t i = 1; i <= 200; i++) {
        ck_assert(source_find(source, format(" o[%u] = 1; ", i), &line, NULL));
        ck_assert_uint_eq(line, i);
    }
    ck_assert(!source_find(source, "o[201] =", &line, NULL));
    g_autoptr(GArray) all = source_lines_with(source, "] = 1");
    ck_assert_uint_eq(all->len, 200);
}

static const struct {
    const char *path;
    const char *project;
    bool is_system;
} paths[] = {
    {"/usr/local/cuda-13.0/bin/../targets/x86_64-linux/include/cuda_fp16.hpp", "/p", true},
    {"/p/.venv/lib/python3.12/site-packages/triton/language/core.py", "/p", true},
    {"/rustc/abc/library/core/src/ptr/mod.rs", NULL, true},
    {"/p/include/util.h", "/p", false},
    {"/other/project/a.cl", "/p", false},
    {"/usr/lib/suite/k.cl", "/usr/lib/suite", false},
    {"k.cl", "/v/site-packages/suite", false},
};

TEST_EACH(a_system_header_is_known_by_its_path, paths) {
    ck_assert_int_eq(is_system_path(paths[row].path, paths[row].project), paths[row].is_system);
}
