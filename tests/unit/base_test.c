#include "tests/support/test.h"

#include "base/diff.h"
#include "base/files.h"
#include "base/text.h"

TEST(decoding_drops_a_bom_and_carriage_returns) {
    const char saved[] = "\xEF\xBB\xBFone\r\ntwo\xE9\r\n";
    ck_assert_str_eq(keep(text_decode(saved, sizeof saved - 1, "k.cl", NULL)), "one\ntwo\xE9\n");
}

static const char *const not_utf8[] = {"\xFF\xFEk\0", "\xFE\xFF\0k", "k\0l\0"};

TEST_EACH(decoding_refuses_utf16_and_nul, not_utf8) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(text_decode(not_utf8[row], 4, "k.cl", &error));
    assert_has(error->message, "save it as UTF-8");
}

TEST(printable_text_has_no_control_character) {
    ck_assert_str_eq(keep(text_printable("a\x1b[1m\t\xFF\n")), "a\\x1b[1m\t\xEF\xBF\xBD\n");
}

TEST(an_unknown_word_gets_the_nearest_or_the_list) {
    const char *const words[] = {"maps", "contains", NULL};
    assert_has(keep(word_unknown("directive", "mpas", words)), "did you mean 'maps'?");
    assert_has(keep(word_unknown("directive", "frobnicate", words)), "maps, contains");
}

TEST(relative_paths_climb_as_far_as_needed) {
    ck_assert_str_eq(keep(path_relative("/a/b/c", "/a")), "b/c");
    ck_assert_str_eq(keep(path_relative("/a/b", "/a/bc/d")), "../../b");
    ck_assert_str_eq(keep(path_relative("/x", "/a")), "../x");
    ck_assert_str_eq(keep(path_relative("/a", "/a")), ".");
}

TEST(a_diff_has_only_hunks) {
    ck_assert_str_eq(keep(diff_unified("a\nb\nc\n", "a\nx\nc\n", 0)), "@@ -2,1 +2,1 @@\n-b\n+x\n");
    ck_assert_str_eq(keep(diff_unified("a\n", "a\n", 3)), "");
}
