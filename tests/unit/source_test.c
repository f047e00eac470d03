#include "tests/support/test.h"

#include "source/locator.h"

static Source *source_of(const char *path, const char *text) {
    return source_from_text(path, NULL, text, strlen(text), NULL);
}

static const char kernel[] = "//@ maps: \"x * x\"\n"
                             "/* x * x\n"
                             "   x * x */\n"
                             "float y =\tx  *  x; // x * x\n"
                             "printf(\"// kept\");\n"
                             "y += 1;\n"
                             "y += 1;";

TEST(lookup_skips_comments_and_ignores_the_width_of_spaces) {
    g_autoptr(Source) source = source_of("k.cl", kernel);
    uint32_t line = 0;
    ck_assert(source_find(source, "x * x", &line, NULL));
    ck_assert_uint_eq(line, 4);
    ck_assert(source_find(source, "// kept", &line, NULL));
    ck_assert_uint_eq(line, 5);
}

static const struct {
    const char *text;
    const char *message;
} failed_lookups[] = {
    {"y += 1", "2 lines of k.cl have"},
    {"y += 1", "k.cl:7: y += 1;"},
    {"float y = x*x", "the nearest:\n  k.cl:4: float y = x * x;"},
    {"maps", "no line of k.cl"},
    {" ", "empty"},
};

TEST_EACH(a_failed_lookup_lists_the_candidates, failed_lookups) {
    g_autoptr(Source) source = source_of("k.cl", kernel);
    g_autoptr(GError) error = NULL;
    uint32_t line = 0;
    ck_assert(!source_find(source, failed_lookups[row].text, &line, &error));
    assert_has(error->message, failed_lookups[row].message);
}

static const char *const commented[] = {
    "f(a, b);",       "\t f(a, b); // c", "f(/* c */ a, b /* c */);",
    "f(a, /*c=*/b);", "f(a/**/, b);\r\n",
};

TEST_EACH(comments_leave_a_line_its_name, commented) {
    g_autoptr(Source) source = source_of("k.cl", commented[row]);
    ck_assert_str_eq(keep(source_line_name(source, 1, NULL)), "f(a, b);");
}

TEST(every_line_has_a_name_of_its_own) {
    g_autoptr(Source) source = source_of("k.cl", "\na;\na;\n\n\n");
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t line = 1; line <= 8; line++)
        ck_assert(g_hash_table_add(names, (char *)keep(source_line_name(source, line, NULL))));
}

// "^" marks the column, and is no part of the text.
static const struct {
    const char *text;
    const char *name;
} columns[] = {
    {"y = ^x * x;", "x"},
    {"y = x * ^x;", "x#2"},
    {"\t y=x/* x */*^x; // x\r\n", "x#2"},
    {"y = x * x^ ;", "after x#2"},
    {"y = x * x;^", "after ;"},
    {"y = x * x; ^// a comment", "(past the end)"},
    {"y = wi^dth;", "inside width"},
    {"^  y = 1;", "y"},
    {" ^ y = 1;", "before y"},
    {"// ^x", "(no code)"},
    {"f(^\"a literal that is far too long to show\");", "\"a literal that is far t..."},
};

TEST_EACH(a_column_is_named_by_its_token, columns) {
    const char *text = columns[row].text;
    const int before = (int)strcspn(text, "^");
    g_autoptr(Source) source =
        source_of("k.cl", format("x; /* x\nx */\n%.*s%s", before, text, text + before + 1));
    ck_assert_str_eq(keep(source_column_name(source, 3, (uint32_t)before + 1)), columns[row].name);
}

TEST(assembly_has_its_own_comments_and_long_strings) {
    g_autoptr(Source) source = source_of("k.spvasm", "OpSource \"a;\nb;\" ; c\n");
    ck_assert_str_eq(source_line_code(source, 2), "b;\"");
    ck_assert_str_eq(source_line_comment(source, 2), "; c");
}

TEST(the_locator_follows_line_directives_and_finds_moved_files) {
    put("src/k.cl", "a;\n#line 900\nb;\n#line 5 \"recipe.tmpl\"\nc;\n");
    g_autoptr(Program) program = program_new("program");
    g_autoptr(Locator) locator = locator_new((const char *[]){".", NULL}, NULL);
    const ProgramFile *moved = program_file(program, "/built/elsewhere/src/k.cl");
    ck_assert_str_eq(locator_name(locator, locator_place(locator, moved, 900)), "k.cl: b;");
    ck_assert_ptr_null(locator_place(locator, moved, 5).source);
    const Place template = locator_place(locator, program_file(program, "recipe.tmpl"), 5);
    ck_assert_str_eq(locator_name(locator, template), "recipe.tmpl:5");
}
