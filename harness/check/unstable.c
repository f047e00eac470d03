#include "check/unstable.h"

#include "base/bounds.h"
#include "base/diff.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "golden/outputs.h"

enum { DIFF_BYTES_SHOWN = 1500 };

static char *show_again(const Case *test, const Build *build, GError **error) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    g_autoptr(Scratch) scratch = self ? scratch_new(error) : NULL;
    if (!scratch)
        return NULL;
    g_autofree char *shown = g_build_filename(scratch->path, "shown", NULL);
    g_autofree char *id = g_strconcat(build_path(build), "@", test->key, NULL);
    g_autoptr(Process) process = process_run(
        &(Command){
            .arguments = (const char *[]){self, "show", "--kind=code,lines,interface", id, NULL},
            .environment = (const char *[]){"KARAT_DEBUG=", NULL},
            .folder = build->settings.root,
            .output_file = shown,
        },
        error);
    if (!process)
        return NULL;
    // A compile that fails now shows nothing, and its words make the difference plain.
    g_autofree char *text = file_read_text(shown, MAX_ARTIFACT_BYTES, "an artifact", error);
    return text ? g_strconcat(text, process_succeeded(process) ? "" : process->output->str, NULL)
                : NULL;
}

void unstable_check(const Case *test, Build *build, uint32_t times) {
    const char *path = build_path(build);
    g_autoptr(GString) first = g_string_new(NULL);
    build_append_outputs(
        build, output_bit(OUTPUT_CODE) | output_bit(OUTPUT_LINES) | output_bit(OUTPUT_INTERFACE),
        true, first);
    for (uint32_t time = 1; time <= times; time++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *again = show_again(test, build, &error);
        if (!again) {
            findings_add(build->findings, CHECK_MACHINE, path, 0, "%s", error->message);
            return;
        }
        if (!g_str_equal(again, first->str)) {
            g_autofree char *diff = diff_unified(first->str, again, 1);
            findings_add(build->findings, CHECK_UNSTABLE, path, 0,
                         "the same compile gives different output in a fresh process\n"
                         "repeat %u of %u:\n%.*s",
                         time, times, DIFF_BYTES_SHOWN, diff);
            return;
        }
    }
}
