#include "formats/format.h"
#include "tests/support/test.h"

#define HEAD ".version 8.0\n.target sm_90, debug\n.file 1 \"dir\" \"k.cu\"\n"

static Program *read_ptx(const char *text, GError **error) {
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    return artifact_read(&(Artifact){.format = &ptx_format, .bytes = bytes}, error);
}

TEST(ptx_code_has_stable_names_and_no_debug_records) {
    g_autoptr(Program) program = read_ptx(
        HEAD ".entry k() {\r\n.reg .b32 %r<9>; .reg .pred %p<2>;\n.loc 1 3 1\n$L__tmp0:\n"
             "mov.u32 %r7, %tid.x; /* a ; comment */\n$L__BB4_2: add.s32 %r3,\n %r7, 1; // more\n"
             "ld.shared::cta.v2.b32 {%r1, %r2}, [%r3];\n{ setp.eq.s32 %p1, %r1, 0; @!%p1 bra "
             "$L__BB4_2; }\nret;\n}\n",
        NULL);
    ck_assert_str_eq(keep(program_code(program)),
                     ".target sm_90\n\n.entry k()\n"
                     "    .reg .b32 %r<>\n"
                     "    .reg .pred %p<>\n"
                     "    mov.u32 %mov1, %tid.x\n"
                     "BB1:\n"
                     "    add.s32 %add1, %mov1, 1\n"
                     "    ld.shared::cta.v2.b32 {%ld1, %ld2}, [%add1]\n"
                     "    {\n"
                     "    setp.eq.s32 %setp1, %ld1, 0\n"
                     "    @!%setp1 bra BB1\n"
                     "    }\n"
                     "    ret\n");
    const Instruction *branch = function_instruction(program->functions->pdata[0], 4);
    ck_assert_uint_eq(branch->ops, OP_BRANCH | OP_CONDITIONAL);
    ck_assert_str_eq(branch->frame->file->path, "dir/k.cu");
    ck_assert_uint_eq(function_instruction(program->functions->pdata[0], 1)->ops, 0);
}

TEST(ptx_kernels_have_what_the_text_tells_and_no_more) {
    g_autoptr(Program) program =
        read_ptx(HEAD ".extern .func (.param .b32 r) outside(.param .b32 a);\n"
                      ".shared .align 4 .b8 tile[64];\n.shared .f32 unused[9];\n"
                      ".entry k(.param .u64 k_param_0, .param .u64 k_param_1, .param .f32 "
                      "k_param_2)\n.reqntid 8, 4\n{\n"
                      ".local .align 4 .b8 __local_depot3[16];\n.reg .b64 %rd<4>;\n"
                      "ld.param.u64 %rd1, [k_param_0]; cvta.to.global.u64 %rd2, %rd1;\n"
                      "mov.u64 %rd3, tile; call.uni (r), outside, (a);\n}\n",
                 NULL);
    const Kernel *kernel = program->kernels->pdata[0];
    Argument *const *arguments = (Argument *const *)kernel->arguments->pdata;
    ck_assert(arguments[0]->kind == ARGUMENT_BUFFER && arguments[1]->kind == ARGUMENT_UNKNOWN);
    ck_assert(arguments[2]->kind == ARGUMENT_SCALAR && arguments[2]->type.element == ELEMENT_F32);
    ck_assert(kernel->cube_dim[0] == 8 && kernel->cube_dim[1] == 4 && kernel->cube_dim[2] == 1);
    ck_assert_int_eq(kernel->figures[FIGURE_SHARED_BYTES], 64);
    ck_assert_int_eq(kernel->figures[FIGURE_LOCAL_BYTES], 16);
    ck_assert_int_eq(kernel->figures[FIGURE_REGISTERS], 3);
    ck_assert_int_eq(kernel->figures[FIGURE_VGPRS], UNKNOWN);
    ck_assert_str_eq(kernel->imports->pdata[0], "outside");
}

static const char *const broken[][2] = {
    {HEAD ".entry k() { ret;", "cut"},
    {HEAD ".entry k(", "cut"},
    {HEAD "}", "line 4"},
    {HEAD ".entry k() {\n.loc 2 1 1\nret; }", "no .file declares"},
    {HEAD "ret;", "outside every function"},
    {".target sm_90\n", "not PTX"},
};

TEST_EACH(broken_ptx_is_refused_with_its_cause, broken) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(read_ptx(broken[row][0], &error));
    assert_has(error->message, broken[row][1]);
}
