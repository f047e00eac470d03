#include "formats/format.h"
#include "tests/support/test.h"

static Program *read_ir(const char *text, bool skip_variables, GError **error) {
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    return artifact_read(&(Artifact){&llvm_format, bytes, .skip_variables = skip_variables}, error);
}

static const char *code_of(const char *text) {
    g_autoptr(Program) program = read_ir(text, false, NULL);
    ck_assert_ptr_nonnull(program);
    return keep(program_code(program));
}

// `half` is inlined in `k`. Its parameter has a value for one instruction; `gone` never has one.
static const char described[] =
    "target triple = \"amdgcn-amd-amdhsa\"\n"
    "define amdgpu_kernel void @k(ptr %p) !dbg !4 {\n"
    "    #dbg_value(i32 -7, !10, !DIExpression(), !12)\n"
    "  %a = load float, ptr %p, !dbg !12\n"
    "    #dbg_value(float %a, !9, !DIExpression(), !13)\n"
    "  %b = fmul float %a, 0.5, !dbg !13\n"
    "    #dbg_value(float poison, !9, !DIExpression(), !13)\n"
    "  store float %b, ptr %p, !dbg !13\n"
    "  br label %end, !dbg !12, !llvm.loop !14\n"
    "end:\n"
    "  ret void, !dbg !12\n"
    "}\n"
    "!llvm.dbg.cu = !{!0}\n"
    "!llvm.module.flags = !{!2}\n"
    "!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)\n"
    "!1 = !DIFile(filename: \"k.cl\", directory: \"dir\")\n"
    "!2 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
    "!3 = !DISubroutineType(types: !{!7, !7})\n"
    "!4 = distinct !DISubprogram(name: \"k\", file: !1, line: 5, type: !3, unit: !0,\n"
    "    spFlags: DISPFlagDefinition, retainedNodes: !{!10, !11})\n"
    "!5 = distinct !DISubprogram(name: \"half\", file: !1, line: 1, type: !3, unit: !0,\n"
    "    spFlags: DISPFlagDefinition)\n"
    "!7 = !DIBasicType(name: \"float\", size: 32, encoding: DW_ATE_float)\n"
    "!8 = !DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)\n"
    "!9 = !DILocalVariable(name: \"x\", arg: 1, scope: !5, file: !1, line: 1, type: !7)\n"
    "!10 = !DILocalVariable(name: \"n\", scope: !4, file: !1, line: 6, type: !8)\n"
    "!11 = !DILocalVariable(name: \"gone\", scope: !4, file: !1, line: 6, type: !8)\n"
    "!12 = !DILocation(line: 7, column: 3, scope: !4)\n"
    "!13 = !DILocation(line: 2, column: 9, scope: !5, inlinedAt: !12)\n"
    "!14 = distinct !{!14, !12, !12}\n";

TEST(llvm_code_has_nothing_of_the_debug_info) {
    ck_assert_str_eq(code_of(described), "target triple = \"amdgcn-amd-amdhsa\"\n\n"
                                         "define amdgpu_kernel void @k(ptr %p)\n"
                                         "    %load1 = load float, ptr %p, align 4\n"
                                         "    %fmul1 = fmul float %load1, 5.000000e-01\n"
                                         "    store float %fmul1, ptr %p, align 4\n"
                                         "    br label %BB1\n"
                                         "BB1:\n"
                                         "    ret void\n");
}

TEST(llvm_instructions_have_their_inline_chains) {
    g_autoptr(Program) program = read_ir(described, true, NULL);
    ck_assert_pstr_eq(program->invalid, NULL);
    const Frame *frame = function_instruction(program->functions->pdata[0], 1)->frame;
    ck_assert_str_eq(format("%s %s:%u:%u < %s %u", frame->function, frame->file->path, frame->line,
                            frame->column, frame->caller->function, frame->caller->line),
                     "half dir/k.cl:2:9 < k 7");
    ck_assert_uint_eq(program->scopes->len + program->variables->len + program->types->len, 0);
}

TEST(llvm_variables_live_where_their_records_say) {
    g_autoptr(Program) program = read_ir(described, false, NULL);
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < program->variables->len; i++) {
        const Variable *variable = program->variables->pdata[i];
        g_string_append_printf(all, "%s %s in %s", keep(type_text(variable->type)), variable->name,
                               variable->scope->name);
        for (guint j = 0; j < variable->ranges->len; j++) {
            const LiveRange *range = &g_array_index(variable->ranges, LiveRange, j);
            g_string_append_printf(all, " %u-%u %s", range->first, range->end, range->detail);
        }
        g_string_append_c(all, '|');
    }
    ck_assert_str_eq(all->str, "int n in k 0-5 -7|int gone in k|float x in half 1-2 %load1|");
    const Variable *parameter = program->variables->pdata[2];
    ck_assert(parameter->argument == 1 && parameter->scope->kind == SCOPE_INLINED);
}

TEST(llvm_debug_fields_that_the_model_lacks_are_listed) {
    put("k.ll", described);
    edit("k.ll", "line: 5, ", "line: 5, scopeLine: 6, flags: DIFlagNoReturn, ");
    g_autoptr(Program) program = read_ir(get("k.ll"), false, NULL);
    ck_assert(g_ptr_array_find_with_equal_func(
        program->debug.others,
        "DISubprogram k: scopeLine a later one, flags DIFlagNoReturn, spFlags DISPFlagDefinition",
        g_str_equal, NULL));
}

static const char *const circles[][2] = {
    {"!13 = !DILocation(line: 2, column: 9, scope: !5, inlinedAt: !12)",
     "!13 = distinct !DILocation(line: 2, scope: !5, inlinedAt: !13)"},
    {"column: 3, scope: !4)", "scope: !20)\n!20 = distinct !DILexicalBlock(scope: !20)"},
};

TEST_EACH(llvm_debug_info_with_a_circle_is_invalid, circles) {
    put("k.ll", described);
    edit("k.ll", circles[row][0], circles[row][1]);
    g_autoptr(Program) program = read_ir(get("k.ll"), false, NULL);
    assert_has(program->invalid, "within itself");
}

static const char annotated[] =
    "target datalayout = \"e-p:64:64\"\n"
    "@g = global i32 0, !absolute_symbol !{i64 0, i64 256}\n"
    "declare i32 @f(ptr) willreturn\n"
    "define i32 @k(ptr %p) \"amdgpu-no-heap-ptr\" \"target-features\"=\"+cumode\"\n"
    "    !reqd_work_group_size !{i32 8, i32 1, i32 1} {\n"
    "  %a = load i32, ptr %p, !range !{i32 0, i32 64}, !tbaa !1\n"
    "  %b = call i32 @f(ptr %p) convergent\n"
    "  br label %next, !llvm.loop !3\n"
    "next:\n"
    "  ret i32 %a\n"
    "}\n"
    "!llvm.module.flags = !{!0}\n"
    "!llvm.ident = !{!5}\n"
    "!0 = !{i32 1, !\"wchar_size\", i32 4}\n"
    "!1 = !{!2, !2, i64 0}\n"
    "!2 = !{!\"int\", !{!\"root !1\"}, i64 0}\n"
    "!3 = distinct !{!3, !4}\n"
    "!4 = !{!\"llvm.loop.unroll.count\", i32 2}\n"
    "!5 = !{!\"clang 1\"}\n";

static const char *const edits[][2] = {
    {"p:64:64", "p:32:32"},     {"i64 256", "i64 128"},
    {"willreturn", "noreturn"}, {"no-heap-ptr", "no-queue-ptr"},
    {"+cumode", "-cumode"},     {"i32 8", "i32 16"},
    {"i32 64", "i32 32"},       {"convergent", "nounwind"},
    {"\"int\"", "\"float\""},   {"root !1", "root !2"},
    {"i32 2}", "i32 4}"},       {"i32 4}\n!1", "i32 2}\n!1"},
};

TEST_EACH(llvm_code_shows_metadata_and_attributes, edits) {
    put("k.ll", annotated);
    edit("k.ll", edits[row][0], edits[row][1]);
    ck_assert_str_ne(code_of(get("k.ll")), code_of(annotated));
}

TEST(llvm_metadata_has_no_numbers_of_the_module) {
    const char *code = code_of(annotated);
    assert_has(code, "!range !{i32 0, i32 64}");
    assert_has(code, "call i32 @f(ptr %p) #{convergent}\n");
    assert_has(code,
               "        !loop1 = distinct !{!loop1, !{!\"llvm.loop.unroll.count\", i32 2}}\n");
    assert_lacks(code, "clang 1");
}

static const struct {
    const char *call;
    uint32_t ops;
} calls[] = {
    {"float @llvm.fmuladd.f32(float 1.0, float 1.0, float 1.0)", OP_FMUL | OP_FADD},
    {"float @llvm.nvvm.mul.rn.f(float 1.0, float 1.0)", OP_FMUL},
    {"float @llvm.amdgcn.rcp.f32(float 1.0)", OP_FDIV},
    {"float @llvm.maximum.f32(float 1.0, float 1.0)", 0},
    {"i32 @llvm.nvvm.mul24.i(i32 1, i32 1)", 0},
    {"<4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 1.0, float 1.0, <4 x float> poison, i32 0, "
     "i32 0, i32 0)",
     OP_FMUL | OP_FADD},
    {"<4 x i32> @llvm.amdgcn.mfma.i32.4x4x4i8(i32 1, i32 1, <4 x i32> poison, i32 0, i32 0, i32 0)",
     0},
    {"i32 @llvm.nvvm.ldu.global.i.i32.p0(ptr null, i32 4)", OP_LOAD},
    {"void @llvm.amdgcn.s.wait.loadcnt(i16 0)", 0},
    {"void @llvm.amdgcn.s.barrier()", OP_BARRIER},
};

TEST_EACH(llvm_intrinsics_have_op_classes, calls) {
    g_autoptr(Program) program =
        read_ir(format("define void @k() {\ncall %s\nret void\n}\n", calls[row].call), false, NULL);
    ck_assert_uint_eq(function_instruction(program->functions->pdata[0], 0)->ops, calls[row].ops);
}

TEST(llvm_kernels_tell_a_bound_from_a_size) {
    g_autoptr(Program) program =
        read_ir("target triple = \"nvptx64\"\ndefine void @helper() { ret void }\n"
                "define ptx_kernel void @a() \"nvvm.maxntid\"=\"32,4\" { ret void }\n"
                "define ptx_kernel void @b() \"nvvm.reqntid\"=\"32,4\" { ret void }\n",
                false, NULL);
    ck_assert_uint_eq(program->kernels->len, 2);
    const Kernel *bounded = program->kernels->pdata[0];
    const Kernel *sized = program->kernels->pdata[1];
    ck_assert(bounded->max_units == 128 && bounded->cube_dim[0] == UNKNOWN);
    ck_assert(sized->max_units == UNKNOWN && sized->cube_dim[1] == 4 && sized->cube_dim[2] == 1);
}

TEST(llvm_that_is_broken_is_refused_or_invalid) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(read_ir("define void @k() {\n  ret vo", false, &error));
    assert_has(error->message, "bad or cut LLVM IR:2");
    g_autoptr(Program) program = read_ir(
        "define void @k() {\n%a = add i32 %b, 1\n%b = add i32 1, 1\nret void\n}\n", false, NULL);
    assert_has(program->invalid, "does not dominate");
}
