// What every test file uses. A test registers itself, and runs in a process of its own, in a new
// empty working directory that is removed afterwards.
#pragma once

#include <check.h>
#include <stdbool.h>

#include "base/json.h"

void test_register(const TTest *test, int count);

#define TEST_ROWS(name, rows)                                                                      \
    static void name(int row);                                                                     \
    __attribute__((constructor)) static void register_##name(void) {                               \
        static const TTest test = {#name, name, __FILE__, __LINE__};                               \
        test_register(&test, rows);                                                                \
    }                                                                                              \
    static void name(G_GNUC_UNUSED int row)

#define TEST(name) TEST_ROWS(name, 1)
// Runs once for each entry of `table`, whose index is `row`.
#define TEST_EACH(name, table) TEST_ROWS(name, G_N_ELEMENTS(table))

// Strings, outcomes and JSON from the functions below live until the test ends.

// Hands over a string to be freed when the test ends.
const char *keep(char *text);
const char *format(const char *pattern, ...) G_GNUC_PRINTF(1, 2);

// The absolute path of a file of this project, such as "tests/data/faults/dual-issue/k.cl".
const char *project_path(const char *path);
// The absolute path of the karat that was built with these tests.
const char *karat_path(void);

// Writes a file, with its folders.
void put(const char *path, const char *text);
// Reads a file that must exist.
const char *get(const char *path);
bool exists(const char *path);
// Replaces text that the file must have.
void edit(const char *path, const char *old, const char *replacement);
// Copies a file or a folder of this project.
void copy_in(const char *project_file, const char *to);
json_t *parse_json(const char *text);

typedef struct Outcome {
    int status; // the exit code, or 128 plus the signal
    const char *out;
    const char *err;
    const char *all; // both
} Outcome;

// Runs a shell command in which `karat` is the one under test.
Outcome sh(const char *pattern, ...) G_GNUC_PRINTF(1, 2);

// Ends the test, which is named with `why` and counted as skipped.
G_NORETURN void skip_test(const char *why);
// Skips the test unless the program is on the PATH.
void need_program(const char *name);
// Skips the test unless `karat --version` has this text: "SPIRV-Tools 2023.1", "clang 22.".
void need_linked(const char *version);
// Skips the test under the address sanitizer.
void skip_if_sanitized(const char *why);

size_t count_of(const char *text, const char *part);

// These print the text when they fail.
#define assert_has(text, part) assert_has_at(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) assert_has_at(text, part, false, __FILE__, __LINE__)
// Returns the outcome: `assert_has(assert_exit(1, sh("karat run")).all, "…")`.
#define assert_exit(status, outcome) assert_exit_at(status, outcome, __FILE__, __LINE__)

void assert_has_at(const char *text, const char *part, bool wanted, const char *file, int line);
Outcome assert_exit_at(int status, Outcome outcome, const char *file, int line);
