#include "check/unstable.h"

#include "base/bounds.h"
#include "base/diff.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

enum { DIFF_BYTES_SHOWN = 1500 };

// Empty if the compile fails now; `words` then say why.
static GBytes *compile_again(const Case *test, const Build *build, char **words, GError **error) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    g_autoptr(Scratch) scratch = self ? scratch_new(error) : NULL;
    if (!scratch)
        return NULL;
    g_autofree char *shown = g_build_filename(scratch->path, "shown", NULL);
    g_autofree char *id = g_strconcat(build_path(build), "@", test->key, NULL);
    const char *swapped = test->fixture->config->swapped;
    g_autoptr(Process) process = process_run(
        &(Command){
            .arguments = (const char *[]){self, "show", "--kind=artifact", id,
                                          swapped ? "--compiler" : NULL, swapped, NULL},
            .environment = (const char *[]){"KARAT_DEBUG=", NULL},
            .folder = build->settings.root,
            .output_file = shown,
        },
        error);
    if (!process)
        return NULL;
    *words = g_strdup(process->output->str);
    return file_read(shown, MAX_ARTIFACT_BYTES, "an artifact", error);
}

// A binary may keep the name of the temporary folder that karat gave its compiler.
static GBytes *without_scratch_names(GBytes *artifact) {
    static const char start[] = "/karat-";
    const size_t length = strlen("/karat-XXXXXX");
    size_t size = 0;
    const void *data = g_bytes_get_data(artifact, &size);
    char *copy = g_memdup2(data, size);
    for (char *at = copy;
         size > 0 && (at = memmem(at, size - (size_t)(at - copy), start, strlen(start))); at++)
        if ((size_t)(at - copy) + length < size && at[length] == '/')
            memset(at + strlen(start), 'X', length - strlen(start));
    return g_bytes_new_take(copy, size);
}

static char *printed(Artifact artifact, GBytes *bytes) {
    artifact.bytes = bytes;
    g_autoptr(GBytes) text =
        artifact.format->print ? artifact.format->print(&artifact) : g_bytes_ref(bytes);
    return text ? text_decode(g_bytes_get_data(text, NULL), g_bytes_get_size(text), "", NULL)
                : NULL;
}

static char *difference(const Artifact *artifact, GBytes *first, GBytes *again) {
    g_autofree char *before = printed(*artifact, first);
    g_autofree char *after = printed(*artifact, again);
    if (before && after && !g_str_equal(before, after))
        return diff_unified(before, after, 1);
    size_t sizes[2];
    const char *left = g_bytes_get_data(first, &sizes[0]);
    const char *right = g_bytes_get_data(again, &sizes[1]);
    size_t at = 0;
    while (at < MIN(sizes[0], sizes[1]) && left[at] == right[at])
        at++;
    return g_strdup_printf("the artifacts, of %zu and %zu bytes, differ first at byte %zu",
                           sizes[0], sizes[1], at);
}

void unstable_check(const Case *test, Build *build, uint32_t times) {
    const Artifact *artifact = &build->compiled->artifact;
    g_autoptr(GBytes) first = without_scratch_names(artifact->bytes);
    for (uint32_t time = 1; time <= times; time++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *words = NULL;
        g_autoptr(GBytes) bytes = compile_again(test, build, &words, &error);
        if (!bytes) {
            findings_add(build->findings, CHECK_MACHINE, build_path(build), 0, "%s",
                         error->message);
            return;
        }
        g_autoptr(GBytes) again = without_scratch_names(bytes);
        if (g_bytes_equal(first, again))
            continue;
        g_autofree char *diff =
            g_bytes_get_size(again) > 0 ? difference(artifact, first, again) : NULL;
        findings_add(build->findings, CHECK_UNSTABLE, build_path(build), 0,
                     "the same compile gives different output in a fresh process\n"
                     "repeat %u of %u:\n%.*s",
                     time, times, DIFF_BYTES_SHOWN, diff ? diff : words);
        return;
    }
}
