// The cubin reader, on a cubin that is kept with nvdisasm's listing of it.
#include "base/files.h"
#include "base/text.h"
#include "tests/support/parsers.h"
#include "tests/support/test.h"

// The listing's `old` text is replaced.
static Program *read_edited(const char *old, const char *replacement, GError **error) {
    g_autoptr(GBytes) bytes =
        file_read(project_path("tests/data/parsers/sass/inlined"), G_MAXINT, "a cubin", NULL);
    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    const char *listing = memmem(text->str, text->len, "== listing", strlen("== listing"));
    assert_has(listing, old);
    const char *edited = keep(text_replace(listing, old, replacement));
    g_string_append(g_string_truncate(text, (size_t)(listing - text->str)), edited);
    return parser_read_cubin((const uint8_t *)text->str, text->len, error);
}

TEST(a_cubin_has_its_kernel_and_its_named_inline_chains) {
    g_autoptr(Program) program = read_edited("EXIT", "EXIT", NULL);
    ck_assert_str_eq(program->cpu, "sm_90");
    const Kernel *kernel = kernels_find(program->kernels, "scale");
    ck_assert_int_eq(kernel->figures[FIGURE_PARAM_BYTES], 16);
    ck_assert_int_eq(kernel->figures[FIGURE_STACK], 0);
    ck_assert_int_gt(kernel->figures[FIGURE_REGISTERS], 4);
    uint32_t calls = 0;
    for (Cursor at = {.program = program}; cursor_next(&at);) {
        const Frame *frame = at.instruction->frame;
        ck_assert_str_eq(frame->function, frame->caller ? "triple" : "scale");
        calls |= frame->caller ? 1U << frame->caller->line : 0;
    }
    ck_assert_uint_eq(calls, 1U << 7 | 1U << 8);
    ck_assert(g_str_has_suffix(keep(program_code(program)), "    EXIT\n"));
}

static const struct {
    const char *instruction;
    uint32_t ops;
} classes[] = {
    {"@!P1 BRA `(.L_x_0)", OP_BRANCH | OP_CONDITIONAL},
    {"@P0 EXIT", OP_BRANCH | OP_CONDITIONAL},
    {"REDG.E.ADD.STRONG.GPU [R2.64], R5", OP_ATOMIC},
    {"REDUX.SUM UR4, R0", 0},
    {"HMMA.16816.F32 R4, R8, R12, R4", OP_FMUL | OP_FADD},
    {"IMMA.16816.S8.S8 R4, R8.ROW, R12.COL, R4", 0},
    {"HFMA2.MMA R5, -RZ, RZ, 0, 0", 0},
    {"HFMA2.MMA R5, R0, R5, -RZ", OP_FMUL},
    {"HFMA2.BF16_V2 R17, R0, R9, -RZ.H0_H0", OP_FMUL},
    {"HFMA2.MMA R15, R8, 1, 1, R15", OP_FADD},
    {"HFMA2 R15, R8, R9, R15", OP_FMUL | OP_FADD},
    {"HADD2.F32 R13, -RZ, R2.H0_H0", 0},
    {"FADD R15, -R0, -RZ", 0},
    {"BRA.U !UP1, `(.L_x_0)", OP_BRANCH | OP_CONDITIONAL},
    {"BRA `(.L_x_0)", OP_BRANCH},
    {"MUFU.RCP R1, R0", OP_FDIV},
    {"BAR.SYNC 0x0", OP_BARRIER},
    {"STS [R3], R4", OP_STORE},
};

TEST_EACH(a_sass_instruction_has_its_classes, classes) {
    g_autoptr(Program) program =
        read_edited("LDC R1, c[0x0][0x28]", classes[row].instruction, NULL);
    ck_assert_uint_eq(function_instruction(program->functions->pdata[0], 0)->ops, classes[row].ops);
}

TEST(a_listing_that_lacks_a_section_is_refused) {
    g_autoptr(GError) error = NULL;
    ck_assert(!read_edited(".section", ".other", &error));
    assert_has(error->message, "out of place");
}
