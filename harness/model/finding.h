// A finding is what a check has to say. It is data: reporters decide how it looks.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/json.h"

typedef enum CheckKind {
    FATAL_RULE,   // fails a case
    WARNING_RULE, // stands at the end of the `lines` golden
    NOT_A_RULE,
} CheckKind;

#define CHECKS(X)                                                                                  \
    X(INVALID, "invalid", FATAL_RULE)                                                              \
    X(NO_LINES, "no-lines", FATAL_RULE)                                                            \
    X(NO_STATEMENTS, "no-statements", FATAL_RULE)                                                  \
    X(NO_VARIABLES, "no-variables", FATAL_RULE)                                                    \
    X(STRAY_DEBUG, "stray-debug", FATAL_RULE)                                                      \
    X(UNVALIDATED, "unvalidated", WARNING_RULE)                                                    \
    X(UNKNOWN_FILE, "unknown-file", WARNING_RULE)                                                  \
    X(LINE_RANGE, "line-range", WARNING_RULE)                                                      \
    X(NOT_CODE, "not-code", WARNING_RULE)                                                          \
    X(DECLARATION, "declaration", WARNING_RULE)                                                    \
    X(UNLOCATED, "unlocated", WARNING_RULE)                                                        \
    X(CALL_SITE, "call-site", WARNING_RULE)                                                        \
    X(VARIABLE_SCOPE, "variable-scope", WARNING_RULE)                                              \
    X(ARGUMENT_NUMBER, "argument-number", WARNING_RULE)                                            \
    X(DEBUG_TYPE, "debug-type", WARNING_RULE)                                                      \
    X(SOURCE_TEXT, "source-text", WARNING_RULE)                                                    \
    X(DEBUG_CHANGES_CODE, "debug-changes-code", WARNING_RULE)                                      \
    X(UNSTABLE, "unstable", WARNING_RULE)                                                          \
    X(TARGET, "target", NOT_A_RULE)                                                                \
    X(DIRECTIVE, "directive", NOT_A_RULE)                                                          \
    X(COMPILE, "compile", NOT_A_RULE)                                                              \
    X(CRASH, "crash", NOT_A_RULE)                                                                  \
    X(TIMEOUT, "timeout", NOT_A_RULE)                                                              \
    X(DEVICE, "device", NOT_A_RULE)                                                                \
    X(GOLDEN, "golden", NOT_A_RULE)                                                                \
    X(MISSING_GOLDEN, "missing-golden", NOT_A_RULE)                                                \
    X(STALE_GOLDEN, "stale-golden", NOT_A_RULE)                                                    \
    X(MAPS, "maps", NOT_A_RULE)                                                                    \
    X(UNMAPPED, "unmapped", NOT_A_RULE)                                                            \
    X(VARIABLE, "variable", NOT_A_RULE)                                                            \
    X(CONTAINS, "contains", NOT_A_RULE)                                                            \
    X(ABSENT, "absent", NOT_A_RULE)                                                                \
    X(COUNT, "count", NOT_A_RULE)                                                                  \
    X(FILECHECK, "filecheck", NOT_A_RULE)                                                          \
    X(ERROR, "error", NOT_A_RULE)                                                                  \
    X(BUDGET, "budget", NOT_A_RULE)                                                                \
    X(KNOWN_BUG, "known-bug", NOT_A_RULE)                                                          \
    X(DUMP, "dump", NOT_A_RULE)                                                                    \
    X(MACHINE, "machine", NOT_A_RULE)

typedef enum Check {
#define X(id, name, kind) CHECK_##id,
    CHECKS(X)
#undef X
        CHECK_TOTAL
} Check;

// Indexed by Check, and NULL-terminated.
extern const char *const check_names[];
CheckKind check_kind(Check check);

static inline uint64_t check_bit(Check check) {
    return UINT64_C(1) << check;
}

typedef enum Severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
} Severity;

typedef struct Finding {
    Check check;
    Severity severity;
    // The first line stands alone. A rule's first line goes into the `lines` golden, so it has no
    // line number, column, address, raw id or folder in it; later lines may.
    char *message;
    char *file;    // NULL if there is none
    uint32_t line; // 0 if there is none
    bool known;    // a `known-bug` directive expects it
} Finding;

// An array that owns its Findings.
GPtrArray *findings_new(void);

// Adds a finding and returns it: a warning for a WARNING_RULE, else an error.
Finding *findings_add(GPtrArray *findings, Check check, const char *file, uint32_t line,
                      const char *format, ...) G_GNUC_PRINTF(5, 6);

// The first finding of that check, or NULL.
const Finding *findings_find(const GPtrArray *findings, Check check);

// Whether any is an error that no `known-bug` expects.
bool findings_fail(const GPtrArray *findings);

// Adds a line to the message.
void finding_append(Finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);

const char *severity_name(Severity severity);
json_t *findings_to_json(const GPtrArray *findings);
// Adds what findings_to_json wrote. False if the JSON has another shape.
bool findings_from_json(GPtrArray *findings, const json_t *array);
