#include "passes/changes.h"

#include "base/diff.h"

#define HEADING "=== "

enum { CONTEXT_LINES = 1 };

static char *code_of(const Function *function) {
    GString *code = g_string_new(NULL);
    if (function)
        function_append_code(function, code);
    return g_string_free(code, FALSE);
}

// A hunk's line numbers would change with every edit above it, so its function stands there.
static void append_diff(GString *out, const char *before, const char *after, const char *place) {
    g_autofree char *diff = diff_unified(before, after, CONTEXT_LINES);
    for (const char *line = diff; *line;) {
        const char *end = strchrnul(line, '\n');
        if (*line == '@')
            g_string_append_printf(out, "@@ %s\n", place);
        else
            g_string_append_c(g_string_append_len(out, line, end - line), '\n');
        line = end + (*end == '\n');
    }
}

void changes_append(GString *out, const char *pass, const Step *step) {
    const size_t start = out->len;
    g_string_append_printf(out, HEADING "%s\n", pass);
    const size_t empty = out->len;
    append_diff(out, step->preamble_before, step->preamble_after, "");
    for (guint i = 0; i < step->changes->len; i++) {
        const FunctionChange *change = &g_array_index(step->changes, FunctionChange, i);
        g_autofree char *before = code_of(change->before);
        g_autofree char *after = code_of(change->after);
        append_diff(out, before, after, (change->after ? change->after : change->before)->name);
    }
    if (out->len == empty)
        g_string_truncate(out, start);
}

static GStrv split_passes(const char *text) {
    g_autofree char *whole = g_strconcat("\n", text, NULL);
    return g_strsplit(g_strchomp(whole), "\n" HEADING, -1);
}

static bool same_pass(const char *left, const char *right) {
    return left && right && strncmp(left, right, strcspn(left, "\n") + 1) == 0;
}

char *changes_first_divergence(const char *expected, const char *actual) {
    g_auto(GStrv) old = split_passes(expected);
    g_auto(GStrv) now = split_passes(actual);
    // What stands before the first heading is no pass.
    char *const *left = old + (*old != NULL);
    char *const *right = now + (*now != NULL);
    while (*left && *right && g_str_equal(*left, *right))
        left++, right++;
    // The golden's pass is the one if it has stopped changing anything.
    const bool dropped =
        *left && !same_pass(*left, *right) && (!*right || same_pass(left[1], *right));
    const char *pass = dropped ? *left : *right;
    return pass ? g_strndup(pass, strcspn(pass, "\n")) : NULL;
}
