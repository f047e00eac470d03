#include "base/files.h"
#include "passes/changes.h"
#include "passes/dump.h"
#include "passes/trace.h"
#include "tests/support/test.h"

static GBytes *never_wanted(G_GNUC_UNUSED void *data) {
    ck_abort_msg("the contents were built");
    return NULL;
}

TEST(without_a_dump_no_contents_are_built) {
    g_autoptr(Trace) off = trace_new(&(TraceOptions){0});
    ck_assert_ptr_null(trace_observer(off));
    observer_file(trace_observer(off), "module.ll", never_wanted, NULL);
    g_autoptr(Trace) timed = trace_new(&(TraceOptions){.time_passes = true});
    observer_file(trace_observer(timed), "module.ll", never_wanted, NULL);
}

TEST(no_dump_name_escapes_overflows_or_collides) {
    const char *long_name = keep(g_strnfill(400, 'x'));
    const char *const names[] = {"a/b",
                                 "a_b",
                                 "a<b",
                                 "..",
                                 "../../up",
                                 "",
                                 "/",
                                 "mine",
                                 "\xff\n",
                                 format("%s1", long_name),
                                 format("%s2", long_name)};
    put("dumps/mine/notes", "not karat's");
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            Dump *dump = dump_open("dumps", names[i]);
            g_autoptr(GBytes) bytes = g_bytes_new("x", 1);
            dump_file(dump, names[i], bytes);
            ck_assert(dump_close(dump, NULL));
        }
    }
    g_autoptr(GPtrArray) folders = folder_list("dumps", NULL);
    ck_assert_uint_eq(folders->len, G_N_ELEMENTS(names) + 1);
    ck_assert_str_eq(sh("ls -A").out, "dumps\n");
    ck_assert_str_eq(sh("ls -A dumps/mine").out, "notes\n");
}

static const char *const divergences[][3] = {
    {"=== a\n+1\n=== b\n+2\n", "=== a\n+1\n=== b\n+3\n", "b"},
    {"=== a\n+1\n=== c\n+2\n", "=== a\n+1\n=== b\n+5\n=== c\n+2\n", "b"},
    {"=== a\n+1\n=== b\n+5\n=== c\n+2\n", "=== a\n+1\n=== c\n+2\n", "b"},
    {"=== a\n+1\n=== b\n+5\n", "=== a\n+1\n", "b"},
    {"", "=== a\n+1\n", "a"},
};

TEST_EACH(the_first_divergence_is_the_pass_that_changed_came_or_went, divergences) {
    ck_assert_str_eq(keep(changes_first_divergence(divergences[row][0], divergences[row][1])),
                     divergences[row][2]);
}
