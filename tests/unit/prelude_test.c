#include "compilers/llvm/prelude.h"
#include "tests/support/test.h"

#include "base/inputs.h"

static void look(G_GNUC_UNUSED void *data, const char *path) {
    inputs_note_file(path);
}

static ClangInput input_with(const char *const *arguments) {
    return (ClangInput){.arguments = arguments, .folder = keep(g_get_current_dir()), .look = look};
}

#define ARGUMENTS(option, file)                                                                    \
    ((const char *const[]){"clang", "--target=x86_64",                                             \
                           ("-resource-dir=" KARAT_CLANG_RESOURCE_DIR), option, "-xcl", file,      \
                           NULL})

static bool comes_to_have_one(ClangInput input) {
    for (int i = 0; i < 10; i++)
        if (prelude_find(&input))
            return true;
    return false;
}

TEST(a_command_line_that_comes_again_gets_a_prelude) {
    const ClangInput first = input_with(ARGUMENTS("-DA=1", "a.cl"));
    const ClangInput other_file = input_with(ARGUMENTS("-DA=1", "b.cl"));
    const ClangInput other_macro = input_with(ARGUMENTS("-DA=2", "a.cl"));
    ck_assert_ptr_null(prelude_find(&first));
    ck_assert(comes_to_have_one(first));
    ck_assert_ptr_nonnull(prelude_find(&other_file));
    ck_assert_ptr_null(prelude_find(&other_macro));
    prelude_give_up(&first);
    ck_assert(!comes_to_have_one(other_file));
}

TEST(a_header_that_shadows_clangs_ends_the_prelude) {
    const ClangInput input = input_with(ARGUMENTS("-O2", "a.cl"));
    ck_assert(comes_to_have_one(input));
    put("opencl-c-base.h", "typedef int uint;\n");
    ck_assert(!comes_to_have_one(input));
}

TEST(there_is_no_prelude_that_clang_warns_about) {
    ck_assert(!comes_to_have_one(input_with(ARGUMENTS("-D__clang__=2", "a.cl"))));
}
