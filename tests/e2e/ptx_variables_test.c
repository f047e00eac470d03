#include "formats/format.h"
#include "tests/e2e/samples.h"

static const Variable *variable_named(const Program *program, const char *name) {
    for (guint i = 0; i < program->variables->len; i++)
        if (g_str_equal(((const Variable *)program->variables->pdata[i])->name, name))
            return program->variables->pdata[i];
    ck_abort_msg("no variable %s", name);
    return NULL;
}

// `cell` moves from one register to another, so it has a location list.
TEST(ptx_variables_are_in_the_registers_that_its_dwarf_names) {
    need_linked("clang 22.");
    put("fixtures/k.cl", "//@ targets: nvptx\n//@ debug: full\n"
                         "kernel void k(global volatile float *cells) {\n"
                         "    float cell = cells[0];\n    cells[1] = cell;\n"
                         "    cell = cell * cell;\n    cells[2] = cell;\n}\n");
    put("karat.yaml", "");
    karat(0, "show k.cl -k artifact > k.ptx");
    g_autoptr(Program) program = program_in("k.ptx");
    ck_assert_pstr_eq(program->invalid, NULL);
    const GArray *ranges = variable_named(program, "cell")->ranges;
    ck_assert_uint_eq(ranges->len, 2);
    const LiveRange *second = &g_array_index(ranges, LiveRange, 1);
    ck_assert_str_eq(g_array_index(ranges, LiveRange, 0).detail, "%ld2");
    ck_assert_str_eq(second->detail, "%mul1");
    assert_has(function_instruction(second->function, second->first - 1)->text, " %mul1, %ld2");
}

TEST(ptx_whose_dwarf_cannot_be_parsed_is_invalid) {
    copy_in("tests/data/ptx/triton.ptx", "k.ptx");
    edit("k.ptx", ".b32 145 ", ".b32 900 ");
    assert_has(karat(1, "verify k.ptx"), "not valid: DWARF");
}

static const char *const broken_links[][2] = {
    {"s|^\\.b8 16( +// DW_AT_stmt_list)|.b8 19\\1|", "has no DW_AT_stmt_list"},
    {"/\\.debug_info/,$s|^\\.b8 1( +// DW_AT_decl_file)|.b8 9\\1|",
     "a file that no .file declares"},
};

TEST_EACH(ptx_whose_dwarf_does_not_reach_its_lines_or_files_is_invalid, broken_links) {
    put_opencl("//@ targets: nvptx\n//@ debug: full\n");
    karat(0, "show k.cl -k assembly > k.ptx");
    assert_lacks(sh("karat verify k.ptx").all, "not valid");
    put("edit.sed", broken_links[row][0]);
    assert_exit(0, sh("sed -i -E -f edit.sed k.ptx"));
    assert_has(karat(1, "verify k.ptx"), broken_links[row][1]);
}
