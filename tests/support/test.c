// The test programs' `main`, and the helpers of test.h.
#include "tests/support/test.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

enum {
    // Only there to end a hang: no test is timed.
    TIMEOUT_SECONDS = 600,
    MESSAGE_BYTES = 16384,
};

typedef struct Registration {
    const TTest *test;
    int rows;
} Registration;

static GArray *registrations;
static GPtrArray *kept_strings;
static GPtrArray *kept_json;
static char *project_folder;
static char *build_folder;
static Scratch *run_folder;

void test_register(const TTest *test, int rows) {
    if (!registrations)
        registrations = g_array_new(FALSE, FALSE, sizeof(Registration));
    const Registration registration = {test, rows};
    g_array_append_val(registrations, registration);
}

const char *keep(char *text) {
    g_ptr_array_add(kept_strings, text);
    return text;
}

const char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = keep(g_strdup_vprintf(pattern, arguments));
    va_end(arguments);
    return text;
}

const char *project_path(const char *path) {
    return format("%s/%s", project_folder, path);
}

const char *karat_path(void) {
    return format("%s/karat", build_folder);
}

void put(const char *path, const char *text) {
    ck_assert_msg(file_write(path, text, strlen(text), NULL), "cannot write %s", path);
}

const char *get(const char *path) {
    char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return keep(text);
}

bool exists(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

void edit(const char *path, const char *old, const char *replacement) {
    const char *text = get(path);
    assert_has(text, old);
    put(path, keep(text_replace(text, old, replacement)));
}

void copy_in(const char *project_file, const char *to) {
    const char *target = keep(g_shell_quote(to));
    assert_exit(0, sh("mkdir -p \"$(dirname %s)\" && cp -RT --no-preserve=mode %s %s", target,
                      keep(g_shell_quote(project_path(project_file))), target));
}

json_t *parse_json(const char *text) {
    json_error_t problem;
    json_t *value = json_loads(text, 0, &problem);
    ck_assert_msg(value, "not JSON (%s):\n%.4000s", problem.text, text);
    g_ptr_array_add(kept_json, value);
    return value;
}

Outcome sh(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *command[] = {"/bin/sh", "-c", keep(g_strdup_vprintf(pattern, arguments)), NULL};
    va_end(arguments);
    char *out = NULL;
    char *err = NULL;
    int status = 0;
    ck_assert(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDIN_FROM_DEV_NULL, NULL, NULL,
                           &out, &err, &status, NULL));
    return (Outcome){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = keep(out),
        .err = keep(err),
        .all = format("%s%s", out, err),
    };
}

bool have_program(const char *name) {
    g_autofree char *path = g_find_program_in_path(name);
    if (!path)
        fprintf(stderr, "note: %s is not on the PATH, so its test is left out\n", name);
    return path != NULL;
}

size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, part)); at += strlen(part))
        count++;
    return count;
}

void assert_has_at(const char *text, const char *part, bool wanted, const char *file, int line) {
    if (!text || (strstr(text, part) != NULL) != wanted)
        _ck_assert_failed(file, line, "", "%s \"%.1000s\" in:\n%.8000s",
                          wanted ? "missing" : "unwanted", part, text ? text : "(null)");
}

Outcome assert_exit_at(int status, Outcome outcome, const char *file, int line) {
    if (outcome.status != status)
        _ck_assert_failed(file, line, "", "exit %d, not %d:\n%.8000s", outcome.status, status,
                          outcome.all);
    return outcome;
}

static void enter_new_folder(void) {
    kept_strings = g_ptr_array_new();
    kept_json = g_ptr_array_new();
    char *folder = (char *)format("%s/test-XXXXXX", run_folder->path);
    ck_assert(g_mkdtemp(folder) && chdir(folder) == 0);
}

// The tests must give the same results inside a CI job, or in a shell set up for debugging.
static void prepare_environment(void) {
    static const char *const names[] = {"KARAT_DEBUG",
                                        "KARAT_DUMP_DIR",
                                        "NO_COLOR",
                                        "GITHUB_ACTIONS",
                                        "GITHUB_WORKSPACE",
                                        "GITHUB_STEP_SUMMARY",
                                        "CI_NODE_INDEX",
                                        "CI_NODE_TOTAL",
                                        "TEST_SHARD_INDEX",
                                        "TEST_TOTAL_SHARDS",
                                        "TEST_SHARD_STATUS_FILE",
                                        "XML_OUTPUT_FILE",
                                        "TEST_UNDECLARED_OUTPUTS_DIR"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_unsetenv(names[i]);
    project_folder = g_get_current_dir();
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    build_folder = g_canonicalize_filename("../..", program);
    g_autofree char *path = g_strconcat(build_folder, ":", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
}

// Run from the project's folder. An argument picks the tests whose file or name contains it.
int main(int argc, char **argv) {
    prepare_environment();
    run_folder = scratch_new(NULL);
    if (!run_folder || !registrations)
        return EXIT_FAILURE;
    check_set_max_msg_size(MESSAGE_BYTES);
    Suite *suite = suite_create(argv[0]);
    TCase *group = tcase_create("all");
    tcase_set_timeout(group, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(group, enter_new_folder, NULL);
    for (guint i = 0; i < registrations->len; i++) {
        const Registration *entry = &g_array_index(registrations, Registration, i);
        if (argc < 2 || strstr(entry->test->file, argv[1]) || strstr(entry->test->name, argv[1]))
            tcase_add_loop_test(group, entry->test, 0, entry->rows);
    }
    suite_add_tcase(suite, group);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    scratch_free(run_folder);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
