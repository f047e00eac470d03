#include "tests/support/test.h"

#include "source/language.h"
#include "source/stage.h"

static const struct {
    const char *path;
    const char *language;
    const char *stage;
} file_names[] = {
    {"a.comp", "glsl", "compute"},
    {"dir/A.FRAG", "glsl", "fragment"},
    {"a.rahit.glsl", "glsl", "any-hit"},
    {"a.vert.hlsl", "hlsl", "vertex"},
    {"a.hlsl", "hlsl", NULL},
    {"a.frag/b.hlsl", "hlsl", NULL},
    {"a.frag.cu", "cuda", NULL},
    {"frag.hlsl", "hlsl", NULL},
};

TEST_EACH(a_file_name_gives_the_language_and_the_stage, file_names) {
    ck_assert_str_eq(language_of(NULL, file_names[row].path)->name, file_names[row].language);
    ck_assert_pstr_eq(shader_stage_of(file_names[row].path), file_names[row].stage);
}

TEST(a_bare_glsl_file_is_an_include) {
    ck_assert_ptr_null(language_of(NULL, "common.glsl")->compiler);
    ck_assert_ptr_null(language_of(NULL, "frag.glsl")->compiler);
}

TEST(a_language_is_found_by_name_and_a_suites_own_wins) {
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func((GDestroyNotify)language_free);
    g_ptr_array_add(own, language_new("hip", (const char *[]){"dsl", NULL}, "--"));
    ck_assert_ptr_eq(language_named(own, "hip", NULL), own->pdata[0]);
    ck_assert_ptr_eq(language_named(own, "HLSL", NULL), language_of(NULL, "a.hlsl"));
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(language_named(own, "opncl", &error));
    assert_has(error->message, "did you mean 'opencl'?");
}
