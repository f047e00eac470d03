#include "tests/mutants/changes.h"

#include "base/diff.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

static const char separators[] = " \t,():";

// The whole words that differ go between the marks.
static char *marked(const char *old, const char *fresh) {
    size_t start = 0;
    for (size_t i = 0; old[i] && old[i] == fresh[i]; i++)
        start = strchr(separators, old[i]) ? i + 1 : start;
    const size_t old_length = strlen(old);
    const size_t length = strlen(fresh);
    size_t tail = 0;
    for (size_t i = 1;
         i <= MIN(old_length, length) - start && old[old_length - i] == fresh[length - i]; i++)
        tail = strchr(separators, old[old_length - i]) ? i : tail;
    return g_strdup_printf("%.*s«%.*s→%.*s»%s", (int)start, old, (int)(old_length - tail - start),
                           old + start, (int)(length - tail - start), fresh + start,
                           old + old_length - tail);
}

void add_change(GPtrArray *changes, const char *place, const char *text) {
    g_ptr_array_add(changes, g_strdup_printf("%s: %s", place, text + strspn(text, " \t")));
}

void add_differences(GPtrArray *changes, const char *place, const char *before, const char *after) {
    g_autofree char *diff = diff_unified(before, after, 0);
    g_auto(GStrv) lines = g_strsplit(diff, "\n", -1);
    for (char **hunk = lines; *hunk && **hunk;) {
        char **old = hunk + 1;
        char **fresh = old;
        while (*fresh && **fresh == '-')
            fresh++;
        char **const old_end = fresh;
        while (old < old_end || (*fresh && **fresh == '+')) {
            g_autofree char *text = marked(old < old_end ? *old++ + 1 : "",
                                           *fresh && **fresh == '+' ? *fresh++ + 1 : "");
            add_change(changes, place, text);
        }
        hunk = fresh;
    }
}

void add_unseen(GPtrArray *changes, const char *place) {
    if (changes->len == 0)
        add_change(changes, place, "no tool shows it");
}

char *regex_replace(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

char *tool_output(const char *const *arguments, GBytes *bytes) {
    g_autoptr(Scratch) scratch = scratch_new(NULL);
    g_autofree char *path = g_build_filename(scratch->path, "in", NULL);
    file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Process) process =
        process_run(&(Command){.arguments = arguments, .folder = scratch->path}, &error);
    if (!process)
        g_error("%s", error->message);
    g_autofree char *text = g_utf8_make_valid(process->output->str, (gssize)process->output->len);
    g_autofree char *plain = regex_replace(text, " +// [0-9A-F]{12}:.*", "");
    return regex_replace(plain, "[ \t]+", " ");
}

void add_tool_differences(GPtrArray *changes, const char *place, const char *const *arguments,
                          GBytes *original, GBytes *mutant) {
    g_autofree char *before = tool_output(arguments, original);
    g_autofree char *after = tool_output(arguments, mutant);
    add_differences(changes, place, before, after);
}
