// The manual: its walk-through runs as it says, and its links lead somewhere.
#include "tests/e2e/samples.h"

// In a console block, each line after a command is a part of what it prints, up to any "…".
static size_t run_console(char **lines) {
    const char *printed = "";
    size_t commands = 0;
    for (; !g_str_equal(*lines, "```"); lines++) {
        if (!g_str_has_prefix(*lines, "$ ")) {
            const char *gap = strstr(*lines, "…");
            assert_has(printed, gap ? keep(g_strndup(*lines, (size_t)(gap - *lines))) : *lines);
            continue;
        }
        const Outcome outcome = sh("%s", *lines + strlen("$ "));
        const bool fails = strstr(outcome.all, " failed") && !strstr(outcome.all, " 0 failed");
        printed = assert_exit(fails ? 1 : 0, outcome).all;
        commands++;
    }
    return commands;
}

static void write_file(const char *name, char **lines) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (; !g_str_equal(*lines, "```"); lines++)
        g_string_append_printf(text, "%s\n", *lines);
    put(name, text->str);
}

TEST(the_walk_through_runs_as_it_says) {
    g_auto(GStrv) lines = g_strsplit(get(project_path("docs/walk-through.md")), "\n", -1);
    size_t commands = 0;
    for (char **line = lines; *line; line++) {
        if (g_str_equal(*line, "```console"))
            commands += run_console(line + 1);
        else if (g_str_has_prefix(*line, "```c "))
            write_file(*line + strlen("```c "), line + 1);
    }
    ck_assert_uint_ge(commands, 12);
}

// As GitHub names a heading's anchor.
static bool has_heading(const char *page, const char *anchor) {
    g_auto(GStrv) lines = g_strsplit(page, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (const char *at = *line + strspn(*line, "# "); **line == '#' && *at; at++)
            if (g_ascii_isalnum(*at) || strchr(" -_", *at))
                g_string_append_c(name, *at == ' ' ? '-' : g_ascii_tolower(*at));
        if (g_str_equal(name->str, anchor))
            return true;
    }
    return false;
}

TEST(each_link_of_the_manual_leads_somewhere) {
    const char *found =
        assert_exit(0, sh("cd %s && grep -oE '\\]\\([^): ]+\\)' *.md docs/*.md", project_path(".")))
            .out;
    g_auto(GStrv) links = g_strsplit(found, ")\n", -1);
    ck_assert_uint_gt(g_strv_length(links), 50);
    for (char **link = links; **link; link++) {
        g_auto(GStrv) parts = g_regex_split_simple(":\\]\\(|#", *link, 0, 0);
        const char *page = project_path(parts[0]);
        const char *target =
            *parts[1] ? keep(g_canonicalize_filename(parts[1], keep(g_path_get_dirname(page))))
                      : page;
        ck_assert_msg(exists(target) && (!parts[2] || has_heading(get(target), parts[2])), "%s",
                      *link);
    }
}
