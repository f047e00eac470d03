// The man page, completion and the page of commands keep up with `--help`.
#include "base/text.h"
#include "tests/e2e/samples.h"

static const char *completions(const char *before, const char *word) {
    put("complete.sh",
        format(". '%s'; COMP_LINE='karat %s%s'; COMP_POINT=${#COMP_LINE}\n"
               "COMP_WORDS=(karat %s '%s'); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
               "_karat karat '%s' \"${COMP_WORDS[-2]}\"\n"
               "printf '%%s\\n' \"${COMPREPLY[@]}\"\n",
               project_path("packaging/karat.bash"), before, word, before, word, word));
    return assert_exit(0, sh("bash complete.sh")).out;
}

static char **words_of(const char *command) {
    return g_strsplit(g_strchomp((char *)assert_exit(0, sh("%s", command)).out), "\n", -1);
}

TEST(each_command_and_flag_is_in_the_man_page_and_completes) {
    const char *man =
        assert_exit(0, sh("'%s' karat 1 /doc | tr -d '\\\\'", project_path("packaging/make-man")))
            .out;
    g_auto(GStrv) commands = words_of("karat --help | awk '/^  [a-z]/ { print $1 }'");
    ck_assert(g_strv_contains((const char *const *)commands, "import-lit"));
    for (char **command = commands; *command; command++) {
        assert_has(man, format(".SS karat %s ", *command));
        assert_has(get(project_path("docs/commands.md")), format("`karat %s", *command));
        assert_has(completions("", ""), format("%s\n", *command));
        const char *offered = completions(format("%s ", *command), "--");
        g_auto(GStrv) flags = words_of(
            format("karat %s --help | grep -Eo '^  (-., )?--[a-z-]+' | sed 's/.* //'", *command));
        for (char **flag = flags; *flag; flag++) {
            assert_has(offered, format("%s\n", *flag));
            assert_has(man, g_str_has_prefix(*flag, "--help") ? "" : *flag);
        }
    }
}

// The words before the value, a command that succeeds if it is unknown, and one that is offered.
static const char *const values[][3] = {
    {"run --target ", "karat list --target %s 2>&1 | grep -q unknown", "sass"},
    {"verify --device ", "! karat device %s", "webgpu"},
    {"show --kind ", "karat show --kind %s k.cl 2>&1 | grep -q 'unknown kind'", "debug"},
};

TEST_EACH(each_value_that_completes_is_known, values) {
    const char *offered = completions(values[row][0], "");
    assert_has(offered, values[row][2]);
    assert_exit(0, sh("%s", keep(text_replace(values[row][1], "%s", "nonsense"))));
    g_auto(GStrv) words = g_strsplit(g_strchomp((char *)offered), "\n", -1);
    for (char **word = words; *word; word++)
        assert_exit(1, sh("%s", keep(text_replace(values[row][1], "%s", *word))));
}
