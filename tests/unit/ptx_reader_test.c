// What the PTX reader shows, refuses and counts.
#include "formats/format.h"
#include "tests/support/test.h"

#define HEAD ".version 8.0\n.target sm_90\n.address_size 64\n"
#define REGISTERS ".reg .b32 %r<4>; .reg .b64 %rd<4>; .reg .pred %p<2>;\n"

static Program *read_ptx(const char *text) {
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    g_autoptr(GError) error = NULL;
    Program *program = artifact_read(&(Artifact){.format = &ptx_format, .bytes = bytes}, &error);
    ck_assert_msg(program, "%s", error ? error->message : "");
    return program;
}

static const char *code_of(const char *text) {
    g_autoptr(Program) program = read_ptx(text);
    ck_assert_pstr_eq(program->invalid, NULL);
    return keep(program_code(program));
}

static const char whole[] =
    HEAD ".extern .func outside(.param .b32 a) .noreturn;\n"
         ".section .custom {\n.b8 7\n}\n"
         ".future 3;\n"
         ".entry k(.param .u64 p) .pragma \"nounroll\"; .minnctapersm 2\n{\n" REGISTERS
         "ld.param.u64 %rd1, [p];\n"
         "ld.global.u8 %r1, [%rd1];\n"
         "{ .reg .pred q; AGAIN: @q bra AGAIN; }\n"
         "{ .reg .pred q; @q bra AGAIN; AGAIN: }\n"
         "ret;\n.last 1;\n}\n";

static const char *const edits[][2] = {
    {".reg .b32", ".reg .f32"}, {"u8 %r1", "u8 %rd2"},
    {".b32 a", ".b64 a"},       {".noreturn", ""},
    {".b8 7", ".b8 8"},         {".future 3", ".future 4"},
    {"nounroll", "unroll"},     {"persm 2", "persm 3"},
    {".last 1", ".last 2"},     {".reg .pred q; A", ".reg .b32 q; A"},
};

TEST_EACH(ptx_code_shows_declarations_and_unknown_directives, edits) {
    put("k.ptx", whole);
    edit("k.ptx", edits[row][0], edits[row][1]);
    ck_assert_str_ne(code_of(get("k.ptx")), code_of(whole));
}

TEST(ptx_labels_belong_to_their_braces) {
    const char *code = code_of(whole);
    assert_has(code, "BB1:\n    @q bra BB1\n");
    assert_has(code, "    @q bra BB2\nBB2:\n");
}

static const char *const faults[][2] = {
    {".entry k(.param .u3 p) { ret; }", "unknown type .u3, on line 4"},
    {".file 1 \"k.cu\n", "no closing quote"},
    {".file k.cu\n", "a .file needs a number and a name"},
    {".global .i32 g;", "unknown type .i32"},
    {".global g;", "has no type"},
    {".entry k() {" REGISTERS "mov.b24 %r1, 0; }", "unknown type .b24, on line 5"},
    {".entry k() {" REGISTERS "mov.b32 %r4, 0; }", "the register '%r4' is not declared"},
    {".entry k() {" REGISTERS "@%p2 ret; }", "the register '%p2' is not declared"},
    {".entry k() { { .reg .b32 t; } mov.b32 t, 0; }", "the name 't' is not declared"},
    {".entry k() { bra OUT; }", "the name 'OUT' is not declared"},
    {".entry k() { A: A: ret; }", "the label 'A' is defined twice"},
    {".entry k() { ret; }\n.entry k() { ret; }", "'k' is defined twice"},
    {".file 1 \"k\"\n.entry k() {\n.loc 1 1\nret; }", "a .loc needs"},
    {".section .debug_info {\n.b64 $L__tmp9\n}", "names '$L__tmp9', which is not defined"},
    {".section .debug_info {\n.b32 .debug_loc+4\n}", "names '.debug_loc', which is not defined"},
    {".file 1 \"k\"\n.entry k() {\n.loc 1 1 1, function_name $L__s, inlined_at 1 2 1\nret; }",
     "names '$L__s'"},
    {".section .debug_info {\n.b8 255, 256\n}", "too large for '.b8 255, 256'"},
};

TEST_EACH(faulty_ptx_is_invalid, faults) {
    g_autoptr(Program) program = read_ptx(format(HEAD "%s\n", faults[row][0]));
    ck_assert_ptr_nonnull(program->invalid);
    assert_has(program->invalid, faults[row][1]);
}

TEST(a_word_that_ptxas_cuts_to_size_is_valid) {
    g_autoptr(Program) program =
        read_ptx(HEAD ".section .debug_loc {\n.b32 18446744073709551615\n}\n");
    ck_assert_pstr_eq(program->invalid, NULL);
}

static const struct {
    const char *instruction;
    uint32_t ops;
} instructions[] = {
    {"ld.acquire.sys.global.b32 %r1, [%rd1]", OP_LOAD | OP_ATOMIC},
    {"st.release.gpu.b32 [%rd1], %r1", OP_STORE | OP_ATOMIC},
    {"ld.volatile.b32 %r1, [%rd1]", OP_LOAD},
    {"div.s32 %r1, %r1, 3", 0},
    {"mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r1, %r2}, {%r1}, {%r1}, {%r1, %r2}", 0},
    {"tcgen05.mma.cta_group::1.kind::f16 [%r1], %rd1, %rd1, %r1, %p1", OP_FMUL | OP_FADD},
    {"mbarrier.arrive.shared.b64 _, [%r1]", OP_BARRIER},
    {"cp.async.bulk.prefetch.L2.global [%rd1], 16", 0},
};

TEST_EACH(ptx_instructions_have_op_classes, instructions) {
    g_autoptr(Program) program =
        read_ptx(format(HEAD ".entry k() {%s %s; }", REGISTERS, instructions[row].instruction));
    ck_assert_pstr_eq(program->invalid, NULL);
    ck_assert_uint_eq(function_instruction(program->functions->pdata[0], 0)->ops,
                      instructions[row].ops);
}

static const struct {
    const char *text;
    Figure figure;
    int64_t value; // of the last kernel
} figures[] = {
    {".entry a() { .shared .b8 t[99]; }\n.entry b() { .shared .b8 t[64]; }", FIGURE_SHARED_BYTES,
     64},
    {".entry k() { .shared .b32 a[16], b[4096]; }", FIGURE_SHARED_BYTES, 16448},
    {".entry k() { .shared .b8 a; .shared .f64 b; .shared .b8 c; .shared .f64 d; }",
     FIGURE_SHARED_BYTES, 32},
    {".extern .shared .align 4 .b8 more[];\n.entry k() { .shared .b8 a; }", FIGURE_SHARED_BYTES,
     16},
    {".entry k() .pragma \"nounroll\"; { .shared .b32 a[1024]; }", FIGURE_SHARED_BYTES, 4096},
    {".entry k() { .reg .b32 %r1, b, c; mov.b32 %r1, b; }", FIGURE_REGISTERS, 2},
    {".entry k(.param .u8 a, .param .u64 .ptr .align 1 b, .param .align 16 .b8 c[3])\n{ }",
     FIGURE_PARAM_BYTES, 19},
    {".entry k() {" REGISTERS "alloca.u64 %rd1, %rd2; }", FIGURE_LOCAL_BYTES, UNLIMITED},
    {".func g();\n.func f() { call g; }\n.func g() { call f; }\n.entry k() { call f; }",
     FIGURE_LOCAL_BYTES, UNLIMITED},
    {".func g() { .local .b8 a[8]; }\n.func f() { call g; }\n.entry k() { call f; call g; }",
     FIGURE_LOCAL_BYTES, 8},
};

TEST_EACH(ptx_kernels_have_their_figures, figures) {
    g_autoptr(Program) program = read_ptx(format(HEAD "%s\n", figures[row].text));
    const Kernel *kernel = program->kernels->pdata[program->kernels->len - 1];
    ck_assert_int_eq(kernel->figures[figures[row].figure], figures[row].value);
}

TEST(a_ptx_pointer_to_a_texture_is_an_image) {
    g_autoptr(Program) program = read_ptx(HEAD ".entry k(.param .u64 .ptr .texref t) { ret; }\n");
    const Kernel *kernel = program->kernels->pdata[0];
    ck_assert_pstr_eq(program->invalid, NULL);
    ck_assert_int_eq(((const Argument *)kernel->arguments->pdata[0])->kind, ARGUMENT_IMAGE);
}

TEST(a_ptx_bound_is_not_a_size) {
    g_autoptr(Program) program = read_ptx(HEAD ".entry k() .maxntid 32, 4 { ret; }\n");
    const Kernel *kernel = program->kernels->pdata[0];
    ck_assert(kernel->max_units == 128 && kernel->cube_dim[0] == UNKNOWN);
    ck_assert_int_eq(kernel->max_param_bytes, 4352);
}

static const char *const banners[] = {"", "// Generated by NVIDIA NVVM Compiler\n"};

TEST_EACH(ptx_has_the_inline_chains_of_its_dwarf, banners) {
    g_autoptr(Program) program =
        read_ptx(format("%s%s", banners[row], get(project_path("tests/data/ptx/triton.ptx"))));
    ck_assert(program->has_inline_chains && !program->invalid);
    g_autoptr(GString) chains = g_string_new(NULL);
    for (Cursor at = {.program = program}; cursor_next(&at);)
        for (const Frame *frame = at.instruction->frame; frame && at.instruction->ops & OP_FMUL;
             frame = frame->caller)
            g_string_append_printf(chains, " %u", frame->line);
    ck_assert_str_eq(chains->str, " 9 15 25");
}

TEST_EACH(ptx_whose_dwarf_was_left_out_has_no_chains, banners) {
    const char *text =
        format("%s" HEAD ".file 1 \"k\"\n.entry k() {\n.loc 1 1 1\nret; }\n", banners[row]);
    g_autoptr(Program) whole_truth = read_ptx(text);
    g_autoptr(Program) left_out = read_ptx(format("%s.section .debug_macinfo { }\n", text));
    ck_assert(whole_truth->has_inline_chains && !left_out->has_inline_chains);
}
