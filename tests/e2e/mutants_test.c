// The quick part of `make mutants`.
#include "tests/mutants/mutants.h"
#include "tests/support/test.h"

static const char *const format_names[] = {"spirv", "elf", "ptx", "llvm", "text"};

TEST_EACH(each_mutant_that_passes_is_on_the_list_of_what_goldens_ignore, format_names) {
    const Campaign campaign = {project_path("."), .seed = 1, .count = 60, .stride = 7,
                               .only = format_names[row]};
    g_autoptr(GString) report = g_string_new(NULL);
    ck_assert_msg(campaign_run(&campaign, report), "%.3000s", report->str);
}

static const char *score_in(const char *folder, const char *only) {
    const Campaign campaign = {folder, .seed = 1, .count = 30, .stride = 1, .only = only};
    put(format("%s/karat.yaml", folder), "");
    put(format("%s/fixtures/k.cl", folder), "//@ targets: amdgpu nvptx\n//@ debug: full\n"
                                            "kernel void k(global int *p) { p[0] = p[1]; }\n");
    GString *report = g_string_new(NULL);
    campaign_run(&campaign, report);
    return keep(g_string_free(report, FALSE));
}

static const char *const formats_with_paths[] = {"elf", "ptx", "llvm"};

TEST_EACH(a_seed_gives_the_same_mutants_in_any_checkout, formats_with_paths) {
    const char *here = keep(g_get_current_dir());
    const char *score = score_in(format("%s/a", here), formats_with_paths[row]);
    assert_has(score, " 1       30 ");
    ck_assert_str_eq(score_in(format("%s/a-much/longer-path", here), formats_with_paths[row]),
                     score);
}

TEST(the_manual_has_each_row_of_that_list) {
    const char *page = get(project_path("docs/goldens.md"));
    for (const Ignored *entry = ignored; entry->format; entry++)
        assert_has(page, format("\n| %s | ", entry->what));
}

TEST(a_change_to_code_is_not_on_that_list) {
    ck_assert_ptr_nonnull(ignored_find(&ptx_format, "module: .version «7.8→7.9»"));
    ck_assert_ptr_null(ignored_find(&ptx_format, "module: .reg «.b32→.b16» %r<2>;"));
    ck_assert_ptr_null(ignored_find(&spirv_format, "module: %5 = OpFSub %1 «%2→%3» %4"));
    ck_assert_ptr_null(ignored_find(&elf_format, ".rodata: no tool shows it"));
    ck_assert_ptr_null(ignored_find(&llvm_format, "module: !3 = !{i32 0, i32 «64→32»}"));
}
