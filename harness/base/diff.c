#include "base/diff.h"

#include <git2.h>
#include <glib.h>
#include <stdbool.h>

static int append_hunk(G_GNUC_UNUSED const git_diff_delta *delta, const git_diff_hunk *hunk,
                       void *out) {
    g_string_append_printf(out, "@@ -%d,%d +%d,%d @@\n", hunk->old_start, hunk->old_lines,
                           hunk->new_start, hunk->new_lines);
    return 0;
}

static int append_line(G_GNUC_UNUSED const git_diff_delta *delta,
                       G_GNUC_UNUSED const git_diff_hunk *hunk, const git_diff_line *line,
                       void *out) {
    // The other origins are the "\ No newline at end of file" notes, which have no marker.
    if (strchr(" +-", line->origin))
        g_string_append_c(out, line->origin);
    g_string_append_len(out, line->content, (gssize)line->content_len);
    return 0;
}

char *diff_unified(const char *before, const char *after, uint32_t context_lines) {
    if (g_str_equal(before, after))
        return g_strdup("");
    // Starting libgit2 costs as much as a small compile, so a run with no difference never does.
    static bool started;
    if (!started)
        started = git_libgit2_init() > 0;

    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_PATIENCE | GIT_DIFF_FORCE_TEXT;
    options.context_lines = context_lines;
    GString *out = g_string_new(NULL);
    if (git_diff_buffers(before, strlen(before), NULL, after, strlen(after), NULL, &options, NULL,
                         NULL, append_hunk, append_line, out) != 0)
        g_string_assign(out, "@@ the texts differ, and libgit2 could not compare them @@\n");
    return g_string_free(out, FALSE);
}
