#include "tests/support/test.h"

#include <sys/wait.h>

#include "base/files.h"
#include "base/text.h"
#include "tests/support/runner.h"

static GPtrArray *kept_strings;
static GPtrArray *kept_json;
static const char *project_folder;
static const char *build_folder;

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

void need_program(const char *name) {
    if (!keep(g_find_program_in_path(name)))
        skip_test(format("%s is not on the PATH", name));
}

void need_linked(const char *version) {
    if (!strstr(assert_exit(0, sh("karat --version")).out, version))
        skip_test(format("it is about %s, which karat is not linked with", version));
}

void skip_if_sanitized(G_GNUC_UNUSED const char *why) {
#ifdef __SANITIZE_ADDRESS__
    skip_test(why);
#endif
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

void test_begin(const char *project, const char *build) {
    project_folder = project;
    build_folder = build;
    kept_strings = g_ptr_array_new();
    kept_json = g_ptr_array_new();
}
