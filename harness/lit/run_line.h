// A RUN line of a lit test, as far as karat can say the same: one of LLVM's tools on the test's own
// file, piped to FileCheck.
#pragma once

#include "source/source.h"

typedef enum LitTool {
    LIT_LLC,
    LIT_OPT,
    LIT_CLANG,
    LIT_CC1,
} LitTool;

typedef struct RunLine {
    LitTool tool;
    bool must_fail;       // `not`
    bool checks_messages; // FileCheck reads standard error, and not the output
    GPtrArray *flags;     // without the input and the output
    GPtrArray *prefixes;  // empty if nothing is piped to FileCheck
    GPtrArray *filecheck_options;
} RunLine;

typedef struct LitTest {
    GPtrArray *runs;       // of RunLine
    uint32_t conditionals; // RUN lines under `%if`, which lit runs only where it is set up to
    bool expects_failure;  // XFAIL
} LitTest;

// NULL, with the line and the reason as an ERROR_INPUT, if the file has a line that karat cannot
// express. A file that is no lit test has no `runs`.
LitTest *lit_test_read(const Source *source, GError **error);
void lit_test_free(LitTest *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitTest, lit_test_free)

// The value of the last "-NAME=VALUE" or "-NAME VALUE", with one dash or two; or NULL.
// With `take`, all of them leave the flags.
char *run_line_option(GPtrArray *flags, const char *name, bool take);
