// `#line`, under conditions and macros.
#include "tests/support/test.h"

#include <inttypes.h>

#include "base/text.h"
#include "source/line_map.h"

static Source *source_of(const char *text) {
    return source_from_text("k.cl", NULL, text, strlen(text), NULL);
}

// What the line after the text may be called, when N is defined as 30. "?" is any line.
static const struct {
    const char *text;
    const char *numberings;
} texts[] = {
    {"a;\n", "2 "},
    {"  #  line /* c */ 010 // d\n", "10 "},
    {"# 7 \"a.rs\" 2\n#line 9\n", "a.rs:9 "},
    {"#line \\\n 5\nx;\n", "6 "},
    {"#line 20 + 2 * (3 - 1)\n", "24 "},
    {"#line 20 3\n", "20 "},
    {"#line N\n", "30 "},
    {"#define F \"f\"\n#define B N - 1\n#line B * 2 F\n", "f:28 "},
    {"#line 50\n\n#line __LINE__ \"f\"\n", "f:51 "},
    {"#line ELSEWHERE\n", "? "},
    {"#define A A\n#line A\n", "? "},
    {"#line 1 / 0\n", "? "},
    {"/*\n#line 9\n*/\n", "4 "},
    {"#define A \\\n#line 9\n", "3 "},
    {"#if 0\n#if 1\n#line 9\n#endif\n#endif\n", "6 "},
    {"#if N < 4\n#line 10\n#elif defined(N) || X\n#line 20\n#else\n#line 30\n#endif\n", "23 "},
    {"#undef N\n#ifndef N\n#line 10\n#endif\n", "11 "},
    {"#ifdef X\n#line 10\n#endif\n", "11 4 "},
    {"#ifdef X\n#line 10\n#endif\n#line 70\n", "70 "},
    {"#ifdef X\n#define N 1\n#endif\n#line N\n", "? "},
    {"#version 150\n#line 20\n", "21 "},
    {"#version 300 es\n#line 20\n", "20 "},
    {"#version 330\r\n#line 20\r\n", "20 "},
};

TEST_EACH(a_line_is_numbered_as_the_preprocessor_would, texts) {
    g_autoptr(Source) source = source_of(format("%slast;\n", texts[row].text));
    g_autoptr(GPtrArray) defines = strings_new();
    strings_add_once(defines, "N=30");
    LineMap *map = line_map_new(source, NULL, defines);
    g_autoptr(GArray) numberings = line_map_numberings(map, source_line_count(source));
    const char *all = "";
    for (guint i = 0; i < numberings->len; i++) {
        const Numbering one = g_array_index(numberings, Numbering, i);
        all = format("%s%s%s ", all, one.file ? format("%s:", one.file) : "",
                     one.number == UNKNOWN ? "?" : format("%" PRId64, one.number));
    }
    line_map_free(map);
    ck_assert_str_eq(all, texts[row].numberings);
}

TEST(a_number_leads_back_only_to_a_line_that_alone_has_it) {
    g_autoptr(Source) source = source_of("\n#line 1\na;\nb;\n#line 2\nc;\n");
    LineMap *map = line_map_new(source, NULL, NULL);
    ck_assert_uint_eq(line_map_physical(map, NULL, 1), 3);
    ck_assert_uint_eq(line_map_physical(map, NULL, 2), 0);
    line_map_free(map);
}

TEST(generated_text_has_only_its_own_macros) {
    g_autoptr(Source) source = source_of("#ifdef X\n#line 5\n#else\n#line 6\n#endif\n");
    g_autoptr(GArray) skipped = skipped_directives(source);
    ck_assert_uint_eq(skipped->len, 2);
    ck_assert_uint_eq(g_array_index(skipped, uint32_t, 1), 2);
}
