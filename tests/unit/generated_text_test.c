#include "formats/format.h"
#include "tests/support/test.h"

static Program *read_text(const char *text, GError **error) {
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    const Artifact artifact = {.format = &text_format, .bytes = bytes, .source_path = "main.src"};
    return text_format.read(&artifact, error);
}

// "function file:line" for each instruction.
static const char *places(const char *text) {
    g_autoptr(Program) program = read_text(text, NULL);
    ck_assert_ptr_nonnull(program);
    GString *all = g_string_new(NULL);
    for (Cursor at = {.program = program}; cursor_next(&at);) {
        const Frame *frame = at.instruction->frame;
        if (frame)
            g_string_append_printf(all, "%s %s:%u|", frame->function, frame->file->path,
                                   frame->line);
        else
            g_string_append(all, "-|");
    }
    return keep(g_string_free(all, FALSE));
}

static const struct {
    const char *text;
    const char *places;
} tables[] = {
    {"int a;\n#line 7 \"k.py\"\nvoid f()\n{\n\n a();\n#line 3\n b();\n}\n",
     "-|f k.py:7|-|f k.py:10|f k.py:3|-|"},
    {"\xEF\xBB\xBF # line 7 \"k.py\"\r\nint a;\r\nint b;", " k.py:7| k.py:8|"},
    {"# 4 \"a  b\\\\\\303\\251.h\" 1\nint a;\n", " a  b\\é.h:4|"},
    {"#line 2\nint a;\n#line 0\nint b;\nint c;\n", " main.src:2|-|-|"},
    {"#line 10 \"a\"\n#ifdef NEVER\n#line 500 \"b\"\n#endif\nint a;\n", " a:10| a:12| a:13|"},
    {"#define ON 1\n#if ON\n#line 5 \"b\"\n#endif\nint a;\n", "-|-| b:5| b:6|"},
    {"#line 2\n/*\n#line 9\n*/ int a;\n", " main.src:4|"},
    {"// #line 5 \"k\"\n@compute @workgroup_size(64)\nfn go(@builtin(x) i: u32) {\n}\n",
     "go k:5|go k:6|-|"},
    {"#line 1\nextern \"C\" {\n__global__ void __launch_bounds__(64) k() { f(\"}\");\ng(); }\n}\n",
     " main.src:1|k main.src:2|k main.src:3|-|"},
    {"#line 1\nlayout(binding = 0) buffer B {\nfloat x[];\n};\n", " main.src:1| main.src:2|-|"},
};

TEST_EACH(generated_text_is_placed_by_its_line_directives, tables) {
    ck_assert_str_eq(places(tables[row].text), tables[row].places);
}

TEST(generated_text_code_has_no_directives_or_comments) {
    g_autoptr(Program) program = read_text("#include <x>\n#line 4 \"/a/k\"\nvoid f() { // k:4\n"
                                           "\tif (a) {\n  say(\"a  b\");\n\n}\n}\n",
                                           NULL);
    ck_assert_str_eq(keep(program_code(program)),
                     "(top level):\n    #include <x>\n\nf:\n    void f() {\n        if (a) {\n"
                     "            say(\"a  b\");\n        }\n    }\n");
    ck_assert_str_eq(program->debug_data, "#line");
    g_autoptr(Program) plain = read_text("void f() {}\n// #line up\n", NULL);
    ck_assert_ptr_null(plain->debug_data);
}

static const struct {
    const char *statement;
    uint32_t ops;
} statements[] = {
    {"y = x * x;", OP_FMUL},
    {"out[i] = in[i] / 3.0f;", OP_STORE | OP_LOAD | OP_FDIV},
    {"out[i] += 1;", OP_STORE | OP_LOAD | OP_FADD},
    {"if (a[i] == -b) {", OP_BRANCH | OP_CONDITIONAL | OP_LOAD},
    {"return -f(p->q, \"a * b\");", OP_CALL},
    {"__syncthreads();", OP_BARRIER},
    {"atomicAdd((int *)p, 1);", OP_ATOMIC},
};

TEST_EACH(generated_text_lines_have_op_classes, statements) {
    g_autoptr(Program) program =
        read_text(format("int f() {\n%s\n", statements[row].statement), NULL);
    ck_assert_uint_eq(function_instruction(program->functions->pdata[0], 1)->ops,
                      statements[row].ops);
}

static const char *const broken[] = {"#line",        "#line x",           "#line 4x",
                                     "#line 4 a.rs", "#line 99999999999", "#line 3 \"a\\"};

TEST_EACH(generated_text_with_a_broken_directive_is_refused, broken) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(read_text(format("int a;\n%s\n", broken[row]), &error));
    assert_has(error->message, "line 2: ");
}

static const char *const spacings[][2] = {
    {"say(\"a  b\"); // why", "say(\"a b\"); // why"},
    {"c = ' ';", "c = '\t';"},
    {"say(/* why */ \"( a\");", "say(/* why */ \"(a\");"},
    {"say(R\"(a\n\n b)\");", "say(R\"(a\n b)\");"},
    {"say(R\"(a \nb)\");", "say(R\"(a\n b)\");"},
};

TEST_EACH(generated_text_keeps_the_spacing_of_literals_alone, spacings) {
    g_autoptr(Program) one = read_text(format("void f() {\n%s\n}\n", spacings[row][0]), NULL);
    g_autoptr(Program) other = read_text(format("void f() {\n%s\n}\n", spacings[row][1]), NULL);
    g_autoptr(Program) spaced =
        read_text(format("void  f( ) {\n\n\t%s  \n}\n", spacings[row][0]), NULL);
    ck_assert_str_ne(keep(program_code(one)), keep(program_code(other)));
    ck_assert_str_eq(keep(program_code(one)), keep(program_code(spaced)));
}
