// Assertions for the Check framework that fail with karat's own messages.
#ifndef KARAT_CHECK_H
#define KARAT_CHECK_H

#include <check.h>
#include <karat/karat.h>
#include <stdlib.h>
#include <string.h>

// Check drops a message of more than 4 KiB.
#define KARAT_MESSAGE_FORMAT "%.3500s"

// For any call that takes `&karat_error` as its error and gives false, 0 or NULL on failure:
//     ck_assert_karat(program = karat_program_compile("k.cl", "amdgpu", &karat_error));
#define ck_assert_karat(call)                                                                      \
    do {                                                                                           \
        char *karat_error = NULL;                                                                  \
        if (!(call))                                                                               \
            ck_abort_msg(KARAT_MESSAGE_FORMAT, karat_error ? karat_error : #call " failed");       \
    } while (0)

// No rule has a finding.
#define ck_assert_karat_verifies(program)                                                          \
    ck_assert_karat(karat_program_verify((program), &karat_error))

#define ck_assert_karat_expects(program, expectation)                                              \
    ck_assert_karat(karat_program_expect((program), (expectation), &karat_error))

// With KARAT_UPDATE=1 in the environment, this writes the golden instead.
#define ck_assert_karat_golden(program, kind, path)                                                \
    ck_assert_karat(karat_check_golden((program), (kind), (path), &karat_error))

static inline bool karat_check_golden(KaratProgram *program, const char *kind, const char *path,
                                      char **error) {
    const char *update = getenv("KARAT_UPDATE");
    const char *text = karat_program_text(program, kind, error);
    if (text && update && strcmp(update, "1") == 0)
        return karat_golden_update(path, text, error);
    return text && karat_golden_compare(path, text, error);
}

#endif
