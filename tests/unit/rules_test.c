// The rules on made-up programs, for the shapes of source that they must judge.
#include "check/rules.h"
#include "tests/support/test.h"

#include "base/text.h"

static Program *program_of(const char *path, const char *text) {
    put(path, text);
    Program *program = program_new("program");
    program->embeds_includes = true;
    program->description = "SPIR-V";
    program_file(program, path);
    program_add_function(program, "k");
    return program;
}

static const Frame *frame_at(Program *program, uint32_t line, uint32_t column) {
    return program_frame(
        program,
        (Frame){.function = "k", .file = program->files->pdata[0], .line = line, .column = column});
}

static void emit(Program *program, Instruction instruction) {
    Function *function = program->functions->pdata[program->functions->len - 1];
    instruction.text = instruction.text ? instruction.text : "op";
    g_array_append_val(function->instructions, instruction);
}

// Each finding's check and first line.
static const char *findings_with(RuleInput input) {
    g_autoptr(Locator) locator = locator_new((const char *[]){".", NULL}, NULL);
    g_autoptr(GPtrArray) findings = findings_new();
    input.locator = locator;
    input.path = "k.out";
    rules_run(&input, findings);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_string_append_printf(text, "%s: %.*s\n", check_names[finding->check],
                               (int)strcspn(finding->message, "\n"), finding->message);
    }
    return keep(g_string_free(text, FALSE));
}

static const char *findings_of(const Program *program) {
    return findings_with((RuleInput){.program = program});
}

typedef struct Shape {
    const char *path;
    const char *text;
    const char *verdicts; // for each line, y if the thing may be there, n if not, . for either
} Shape;

static const Shape calls[] = {
    {"k.cl", "int f(int);\nx = 1;\ny = f(x);\nz = ff(x);\n", ".nyn"},
    {"k.cl", "int f(int);\ny = 1 +\n2 +\nf(a,\nb,\nc) +\n3;\n", ".ynynyn"},
    {"k.cl", "int f(int);\nx = 1; // f(x)\nputs(\"f(x)\");\n", ".nn"},
    {"k.cl", "int f(int);\n#define go(x) \\\n f(x)\ngo(\n1\n);\nx = 1;\n", ".yyyyyn"},
    {"k.cl", "int f(int);\n#define N 4\nx = N;\nOUTSIDE(x);\n", "..ny"},
    {"k.cu", "int f(int);\nauto p = &f;\np(1);\n", "..y"},
    {"k.cl", "void k() {\ny = f(x);\ny = pow(2, x);\n}\n", ".yy."},
    {"k.py", "def f(x):\n  pass\ny = (1 +\n  f(2))\nN = 1 # f(x)\n", "..yyn"},
    {"k.rs", "fn f() {}\nfn k<'a>() {\nf();\nx = 1;\nrun!(x);\n}\n", "..yny"},
    {"k.rs", "impl Op for P { fn f(self) {} }\nfn k() {\np + q;\n}\n", "..y"},
};

TEST_EACH(a_call_is_where_its_name_or_its_brackets_are, calls) {
    for (uint32_t line = 1; calls[row].verdicts[line - 1]; line++) {
        g_autoptr(Program) program = program_of(calls[row].path, calls[row].text);
        emit(program,
             (Instruction){.ops = OP_CALL, .callee = "f", .frame = frame_at(program, line, 0)});
        const char verdict = strstr(findings_of(program), "call-site") ? 'n' : 'y';
        ck_assert_msg(calls[row].verdicts[line - 1] == '.' ||
                          calls[row].verdicts[line - 1] == verdict,
                      "line %u", line);
    }
}

static const Shape declarations[] = {
    {"k.cl", "void k() {\nint v = 1;\nv = 2;\nw = v + 1;\nreturn v;\n\n}\n", "nynnnnn"},
    {"k.cl", "void k() {\nfloat a,\n*v;\ns.v = 1;\np->v = 1;\ng(v);\n}\n", "nyynnnn"},
    {"k.hlsl", "[numthreads(1, 1, 1)]\nvoid v(int a,\nint b)\n{\nx = 1;\n}\n", "yyyynn"},
    {"k.comp", "buffer B {\nint a;\n} v;\nint w;\n", "y.yn"},
    {"k.comp", "int w;\nuniform B\n{\nint a;\n} v[2];\n", "nyyny"},
    {"k.cl", "void k() {\nint v[] = {1,\n2};\nx = 1;\n}\n", "nyynn"},
    {"k.cl", "#define with(n) int n\nvoid k() {\nwith(v);\nv = 1;\n}\n", ".nyn"},
    {"k.py", "def k():\n  v = 1\n", ".y"},
};

TEST_EACH(a_declaration_is_in_the_statement_that_declares_it, declarations) {
    const Shape *shape = &declarations[row];
    for (uint32_t line = 1; shape->verdicts[line - 1]; line++) {
        g_autoptr(Program) program = program_of(shape->path, shape->text);
        const Declaration v = {DECLARATION_VARIABLE, "v", program->files->pdata[0], line, 0};
        g_array_append_val(program->declarations, v);
        const char verdict = strstr(findings_of(program), "declaration") ? 'n' : 'y';
        ck_assert_msg(shape->verdicts[line - 1] == '.' || shape->verdicts[line - 1] == verdict,
                      "line %u", line);
    }
}

TEST(only_the_sources_own_names_need_a_line) {
    g_autoptr(Program) program = program_of("k.comp", "int v = gl_Thing;\n");
    emit(program, (Instruction){.frame = frame_at(program, 1, 0)});
    const char *const names[] = {"v", "gl_Thing", "param", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_array_append_vals(program->declarations,
                            &(Declaration){.kind = DECLARATION_VARIABLE, .name = names[i]}, 1);
    ck_assert_str_eq(findings_of(program), "declaration: variable 'v' is declared at line 0\n");
}

TEST(a_member_needs_a_line_only_if_it_has_a_file) {
    g_autoptr(Program) program = program_of("k.rs", "struct S { v: u8 }\n");
    emit(program, (Instruction){.frame = frame_at(program, 1, 0)});
    Declaration member = {.kind = DECLARATION_MEMBER, .name = "v"};
    g_array_append_val(program->declarations, member);
    ck_assert_str_eq(findings_of(program), "");
    member.file = program->files->pdata[0];
    g_array_append_val(program->declarations, member);
    ck_assert_str_eq(findings_of(program), "declaration: member 'v' is declared at line 0\n");
}

TEST(the_order_of_a_functions_variables_is_no_change_of_code) {
    Program *programs[3];
    const char *const texts[][3] = {{"%a", "%b", "add"}, {"%b", "%a", "add"}, {"%a", "%b", "mul"}};
    for (size_t i = 0; i < 3; i++) {
        programs[i] = program_of("k.comp", "x = 1;\n");
        for (size_t j = 0; j < 3; j++)
            emit(programs[i], (Instruction){texts[i][j], j < 2 ? "OpVariable" : "op",
                                            .frame = frame_at(programs[i], 1, 0)});
    }
    ck_assert_str_eq(findings_with((RuleInput){programs[1], .undebugged = programs[0]}), "");
    assert_has(findings_with((RuleInput){programs[2], .undebugged = programs[0]}),
               "debug-changes-code");
    for (size_t i = 0; i < 3; i++)
        program_free(programs[i]);
}

static const struct {
    const char *preamble;
    bool differs;
} preambles[] = {
    {"OpDecorate %b SpecId 1\n%t = Type\n%a = Constant %t 1\n%b = Constant %t 2\n", false},
    {"OpDecorate %a SpecId 1\n%t = Type\n%a = Constant %t 1\n", true},
    {"%t = Other\n%a = Constant %t 1\n", true},
    {"OpDecorate %b BuiltIn WorkgroupSize\n%t = Type\n%a = Constant %t 1\n%b = Size\n", true},
};

TEST_EACH(a_constant_that_nothing_uses_is_no_change_of_code, preambles) {
    g_autoptr(Program) plain = program_of("k.comp", "x = 1;\n");
    g_autoptr(Program) program = program_of("k.comp", "x = 1;\n");
    g_string_assign(plain->preamble, "%t = Type\n%a = Constant %t 1\n");
    g_string_assign(program->preamble, preambles[row].preamble);
    emit(plain, (Instruction){.text = "store %a"});
    emit(program, (Instruction){"store %a", .frame = frame_at(program, 1, 0)});
    ck_assert_str_eq(findings_with((RuleInput){program, .undebugged = plain}),
                     preambles[row].differs ? "debug-changes-code: debug info changes the code\n"
                                            : "");
}

TEST(a_macro_of_the_command_line_may_hide_a_call) {
    g_autoptr(Program) program = program_of("k.cl", "int f(int);\ny = op(x);\n");
    emit(program, (Instruction){.ops = OP_CALL, .callee = "f", .frame = frame_at(program, 2, 0)});
    assert_has(findings_of(program), "call-site");
    g_autoptr(GPtrArray) defines = strings_new();
    strings_add_once(defines, "op=f");
    ck_assert_str_eq(findings_with((RuleInput){.program = program, .defines = defines}), "");
}

// The same code, with the line that "x = 1;" has and the column of its end.
static const struct {
    const char *text;
    uint32_t line;
    uint32_t end;
} layouts[] = {
    {"int f(int);\nx = 1;\n\ny = 2;\n", 2, 7},
    {"// note\n\nint f(int);\n    x = 1; // a long comment, wider than the bad column\n\ny = 2;", 4,
     11},
    {"\xef\xbb\xbfint f(int);\r\n\tx = 1; /* another long comment */\r\n/* c */\r\ny = 2;\r\n", 2,
     15},
};

TEST_EACH(first_lines_do_not_change_with_the_layout, layouts) {
    g_autoptr(Program) program = program_of("k.cl", layouts[row].text);
    const uint32_t line = layouts[row].line;
    emit(program, (Instruction){.frame = frame_at(program, line, layouts[row].end)});
    ck_assert_str_eq(findings_of(program), "");
    for (int twice = 0; twice < 2; twice++) {
        emit(program, (Instruction){.frame = frame_at(program, line, layouts[row].end + 1)});
        emit(program, (Instruction){.frame = frame_at(program, line + 1, 0)});
        emit(program, (Instruction){.frame = frame_at(program, line + 3 + twice, 0)});
        emit(program,
             (Instruction){.ops = OP_CALL, .callee = "f", .frame = frame_at(program, line, 1)});
        emit(program, (Instruction){.ops = OP_STORE});
        emit(program, (Instruction){.ops = OP_LOAD});
    }
    ck_assert_str_eq(
        findings_with((RuleInput){.program = program, .unoptimized = true}),
        "line-range: an instruction of 'k' has a column past the end of `k.cl: x = 1;`\n"
        "line-range: an instruction of 'k' is past the end of k.cl\n"
        "not-code: an instruction of 'k' is on a blank or comment line after `k.cl: x = 1;`\n"
        "unlocated: a store in 'k' has no line, after `k.cl: x = 1;`\n"
        "call-site: 'f' is called at `k.cl: x = 1;`, which holds no call of it\n");
}

TEST(line_ends_and_a_byte_order_mark_do_not_make_a_source_differ) {
    g_autoptr(Program) program = program_of("k.cl", "\xef\xbb\xbf"
                                                    "x = 1;\r\ny = 2;\r\n");
    emit(program, (Instruction){.frame = frame_at(program, 1, 0)});
    ProgramFile *file = program->files->pdata[0];
    const char *const texts[] = {"x = 1;\ny = 2;\n", "x = 1;\r\ny = 2;\r\n", get("k.cl")};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        file->text = texts[i];
        file->md5 = keep(g_compute_checksum_for_string(G_CHECKSUM_MD5, texts[i], -1));
        ck_assert_str_eq(findings_of(program), "");
    }
}

TEST(a_changed_source_is_one_finding) {
    g_autoptr(Program) program = program_of("k.cl", "\nx = 1;\n");
    emit(program, (Instruction){.frame = frame_at(program, 1, 0)});
    ProgramFile *file = program->files->pdata[0];
    file->md5 = keep(g_compute_checksum_for_string(G_CHECKSUM_MD5, "x = 1;\n", -1));
    ck_assert_str_eq(findings_of(program),
                     "source-text: the checksum of k.cl differs from the file\n");
    file->text = "x = 1;\n";
    ck_assert_str_eq(findings_of(program),
                     "source-text: the embedded text of k.cl differs from the file\n");
}

TEST(an_include_under_a_condition_need_not_be_embedded) {
    g_autoptr(Program) program =
        program_of("k.comp", "#if A\n#include \"a.h\"\n#endif\n# include \"b.h\"\nx = 1;\n");
    emit(program, (Instruction){.frame = frame_at(program, 5, 0)});
    ((ProgramFile *)program->files->pdata[0])->text = get("k.comp");
    ck_assert_str_eq(findings_of(program),
                     "source-text: the module embeds its source but leaves out b.h\n");
}

TEST(a_template_named_by_a_line_directive_is_not_held_against_the_compiler) {
    put("recipe.tmpl", "\n");
    g_autoptr(Program) program = program_of("k.cl", "#line 1 \"recipe.tmpl\"\nx = 1;\ny = 2;\n");
    Frame frame = {.function = "k", .file = program_file(program, "recipe.tmpl")};
    for (frame.line = 1; frame.line <= 2; frame.line++)
        emit(program, (Instruction){.frame = program_frame(program, frame)});
    ck_assert_str_eq(findings_of(program), "");
}

TEST(a_function_with_no_line_is_a_fault_only_if_the_source_has_it) {
    g_autoptr(Program) program = program_of("k.cl", "int mine(void);\nvoid k() { sin(1); }\n");
    emit(program, (Instruction){.frame = frame_at(program, 2, 0)});
    emit(program, (Instruction){.ops = OP_STORE | OP_HOUSEKEEPING});
    emit(program, (Instruction){.ops = OP_BRANCH});
    for (size_t i = 0; i < 2; i++) {
        program_add_function(program, i == 0 ? "sin" : "mine");
        emit(program, (Instruction){.ops = OP_LOAD});
    }
    ck_assert_str_eq(findings_of(program), "");
    ck_assert_str_eq(findings_with((RuleInput){.program = program, .unoptimized = true}),
                     "unlocated: a load in 'mine' has no line, at its start\n");
}

TEST_ROWS(the_copy_of_an_inlined_calls_argument_needs_no_line, 2) {
    g_autoptr(Program) program = program_of("k.cu", "f(x);\nvoid f(int a) { y = a; }\n");
    const Frame *call = frame_at(program, 1, 0);
    emit(program, (Instruction){.frame = call});
    emit(program, (Instruction){.ops = row ? OP_LOAD : OP_STORE});
    emit(program, (Instruction){.ops = OP_BRANCH, .frame = call});
    const Frame inlined = {"f", .file = call->file, .line = 2, .caller = call};
    emit(program, (Instruction){.frame = program_frame(program, inlined)});
    ck_assert_str_eq(findings_with((RuleInput){.program = program, .unoptimized = true}),
                     row ? "unlocated: a load in 'k' has no line, after `k.cu: f(x);`\n" : "");
}

TEST(a_kernel_that_only_returns_needs_no_line_but_needs_debug_info) {
    g_autoptr(Program) program = program_of("k.comp", "void main() {}\n");
    emit(program, (Instruction){.text = "OpReturn"});
    assert_has(findings_of(program), "no-lines");
    program->debug_data = "OpLine";
    ck_assert_str_eq(findings_of(program), "");
    emit(program, (Instruction){.ops = OP_STORE});
    assert_has(findings_of(program), "no-lines");
}

TEST(lines_that_mark_no_statement_take_no_breakpoint) {
    g_autoptr(Program) program = program_of("k.cl", "x = 1;\n");
    emit(program, (Instruction){.frame = frame_at(program, 1, 0)});
    emit(program, (Instruction){.is_statement = true});
    ck_assert_str_eq(findings_of(program), "");
    program->marks_statements = true;
    assert_has(findings_of(program), "no-statements: ");
    emit(program, (Instruction){.frame = frame_at(program, 1, 0), .is_statement = true});
    ck_assert_str_eq(findings_of(program), "");
}

TEST(what_no_validator_judged_is_a_warning) {
    g_autoptr(Program) program = program_of("k.cl", "x = 1;\n");
    emit(program, (Instruction){.frame = frame_at(program, 1, 0)});
    program->unvalidated = "version 9 is too new";
    ck_assert_str_eq(findings_of(program), "unvalidated: this SPIR-V could not be validated\n");
}

static const struct {
    uint32_t line;
    uint32_t column;
    const char *finding;
} range_ends[] = {
    {2, 7, ""},
    {1, 0, ""},
    {2, 9, "line-range: the end of a range of 'k' has a column past the end of `k.cl: y = 2;`\n"},
    {3, 1, "line-range: the end of a range of 'k' is past the end of k.cl\n"},
    {1, 2, "line-range: a range of 'k' ends before it starts\n"},
};

TEST_EACH(a_range_ends_in_its_file_and_after_its_start, range_ends) {
    g_autoptr(Program) program = program_of("k.cl", "x = 1;\ny = 2; // a comment\n");
    Frame frame = *frame_at(program, 1, 3);
    frame.end_line = range_ends[row].line;
    frame.end_column = range_ends[row].column;
    emit(program, (Instruction){.frame = program_frame(program, frame)});
    ck_assert_str_eq(findings_of(program), range_ends[row].finding);
}

static const struct {
    int64_t second;
    const char *finding;
} argument_numbers[] = {
    {2, ""},
    {1, "argument-number: 'a' and 'b' are both argument 1 of 'k'\n"},
    {3, "argument-number: 'b' is argument 3 of 'k', which has 2\n"},
};

TEST_EACH(each_argument_has_a_number_of_its_own, argument_numbers) {
    g_autoptr(Program) program = program_of("k.cl", "x = 1;\n");
    emit(program, (Instruction){.frame = frame_at(program, 1, 0)});
    Scope *function = program_add_scope(program, SCOPE_FUNCTION, "k", NULL);
    function->parameters = 2;
    program_add_variable(program, "a", function)->argument = 1;
    program_add_variable(program, "b", function)->argument = argument_numbers[row].second;
    program_add_variable(program, "c", program_add_scope(program, SCOPE_INLINED, "f", function))
        ->argument = 1;
    ck_assert_str_eq(findings_of(program), argument_numbers[row].finding);
}

TEST(only_a_global_may_be_outside_all_functions) {
    g_autoptr(Program) program = program_of("k.cl", "x = 1;\n");
    emit(program, (Instruction){.frame = frame_at(program, 1, 0)});
    const Scope *unit = program_add_scope(program, SCOPE_UNIT, NULL, NULL);
    program_add_variable(program, "g", unit)->is_global = true;
    program_add_variable(program, "v", program_add_scope(program, SCOPE_BLOCK, NULL, unit));
    program_add_variable(program, "w", program_add_scope(program, SCOPE_FUNCTION, "k", unit))
        ->stray_function = "f";
    ck_assert_str_eq(findings_of(program),
                     "variable-scope: the local variable 'v' is in no function\n"
                     "variable-scope: a record of 'w' in 'k' is under the scope of 'f'\n");
}

TEST(members_lie_in_their_composite_and_a_basic_name_means_one_type) {
    g_autoptr(Program) program = program_of("k.cl", "x = 1;\n");
    emit(program, (Instruction){.frame = frame_at(program, 1, 0)});
    Type *first = program_add_type(program, TYPE_BASIC, "int");
    Type *second = program_add_type(program, TYPE_BASIC, "int");
    Type *pair = program_add_type(program, TYPE_COMPOSITE, "Pair");
    first->bits = second->bits = 32;
    first->encoding = second->encoding = "signed";
    pair->bits = 64;
    g_array_append_vals(pair->members, &(Member){"b", first, 32, UNKNOWN}, 1);
    ck_assert_str_eq(findings_of(program), "");
    second->encoding = "unsigned";
    ck_assert_str_eq(findings_of(program),
                     "debug-type: the type 'int' is both signed and unsigned\n");
    first->bits = 64;
    ck_assert_str_eq(
        findings_of(program),
        "debug-type: the type 'int' has both 64 and 32 bits\n"
        "debug-type: the member 'b' of 64 bits at bit 32 lies outside 'Pair', which has 64\n");
}
