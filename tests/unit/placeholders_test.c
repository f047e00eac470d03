#include "base/text.h"
#include "compilers/external/placeholders.h"
#include "tests/support/test.h"

static const struct {
    const char *word;
    const char *arguments;
} expansions[] = {
    {"-arch={arch}", "-arch=sm_90"},
    {"{ARCH}-{arch}", "sm_90-sm_90"},
    {"{flags}", "-a b|{arch}"},
    {"-X{flags}", "-X-a b|-X{arch}"},
    {"--entry={entry}", ""},
    {"{{arch}}", "{arch}"},
    {"{\"a\":{arch}}", "{\"a\":sm_90}"},
    {"{} {1} {", "{} {1} {"},
};

TEST_EACH(placeholders_expand_to_arguments, expansions) {
    g_autoptr(GPtrArray) arch = strings_new();
    g_autoptr(GPtrArray) flags = strings_new();
    g_autoptr(GPtrArray) entry = strings_new();
    strings_add_once(arch, "sm_90");
    strings_add_once(flags, "-a b");
    strings_add_once(flags, "{arch}");
    GPtrArray *const values[PLACEHOLDER_TOTAL] = {
        [PLACEHOLDER_ARCH] = arch, [PLACEHOLDER_FLAGS] = flags, [PLACEHOLDER_ENTRY] = entry};
    g_autoptr(GPtrArray) arguments = strings_new();
    ck_assert(placeholders_check(expansions[row].word, NULL));
    placeholders_expand(expansions[row].word, values, arguments);
    ck_assert_str_eq(keep(strings_join(arguments, "|")), expansions[row].arguments);
}

TEST(placeholders_unknown_get_the_nearest_word) {
    g_autoptr(GError) error = NULL;
    ck_assert(!placeholders_check("{input}:{dump-dir}", &error));
    ck_assert_str_eq(error->message, "unknown placeholder 'dump-dir'; did you mean 'dump_dir'?");
}
