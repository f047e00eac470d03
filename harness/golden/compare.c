#include "golden/compare.h"

#include "base/diff.h"
#include "base/files.h"
#include "golden/digest_compare.h"
#include "golden/golden.h"
#include "golden/lines_text.h"
#include "golden/old_format.h"
#include "golden/outputs.h"
#include "golden/rename.h"
#include "golden/toolchain.h"
#include "passes/changes.h"

enum { CONTEXT_LINES = 3 };

// The golden's line of the first change, from "@@ -a,b +c,d @@" and the context after it.
static uint32_t first_changed_line(const char *diff) {
    uint32_t line = (uint32_t)g_ascii_strtoull(diff + strlen("@@ -"), NULL, 10);
    for (const char *at = strchr(diff, '\n'); at && at[1] == ' '; at = strchr(at + 1, '\n'))
        line++;
    return MAX(line, 1);
}

static void describe_difference(Build *build, CaseResult *result, OutputKind kind,
                                Difference *difference, const char *expected) {
    const char *actual = difference->actual;
    difference->diff = diff_unified(expected, actual, CONTEXT_LINES);
    difference->only_findings =
        kind == OUTPUT_LINES && lines_text_same_but_warnings(expected, actual);
    if (kind == OUTPUT_INTERFACE)
        result->moved = interface_moved_figures(expected, actual);
    g_autofree char *pass =
        kind == OUTPUT_PASSES ? changes_first_divergence(expected, actual) : NULL;
    findings_add(build->findings, CHECK_GOLDEN, difference->path,
                 first_changed_line(difference->diff), "the %s output differs from its golden%s%s",
                 difference->kind,
                 difference->only_findings ? " in its warnings"
                 : pass                    ? ", first at the pass "
                                           : "",
                 pass ? pass : "");
}

static void compare(const Case *test, Build *build, CaseResult *result, OutputKind kind) {
    const Config *config = test->fixture->config;
    const char *actual = build_output(build, kind);
    g_autofree char *path = case_golden_path(test, kind);
    g_autofree char *detail = NULL;
    const GoldenState state = golden_compare(path, actual ? actual : "", &detail);
    g_autofree char *renamed =
        state == GOLDEN_DIFFERENT && actual && (kind == OUTPUT_CODE || kind == OUTPUT_IR)
            ? rename_to_match(detail, actual)
            : NULL;
    if (state == GOLDEN_SAME || (renamed && g_str_equal(renamed, detail)))
        return;
    g_autofree char *shown = path_relative(path, config->root);
    Difference *difference = differences_add(result->differences, output_names[kind], shown);
    difference->actual = renamed ? g_steal_pointer(&renamed) : g_strdup(actual ? actual : "");
    if (state == GOLDEN_MISSING)
        findings_add(build->findings, CHECK_MISSING_GOLDEN, shown, 0, "there is no %s golden",
                     output_names[kind]);
    else if (state == GOLDEN_UNREADABLE)
        findings_add(build->findings, CHECK_GOLDEN, shown, 0, "%s", detail);
    else
        describe_difference(build, result, kind, difference, detail);
}

void case_compare_goldens(const Case *test, Build *build, CaseResult *result) {
    const bool sound = build_is_sound(build);
    const uint32_t kinds = sound ? build->settings.goldens : 0;
    result->compared = sound;
    if (kinds && build->settings.digest) {
        digest_compare(test, build, result);
        return;
    }
    for (OutputKind kind = 0; kind < OUTPUT_TOTAL; kind++)
        if (kinds & output_bit(kind))
            compare(test, build, result, kind);
    if (result->differences->len > 0 && toolchain_has_old_format(test->fixture->config))
        old_format_judge(test, build, result);
}
