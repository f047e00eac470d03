#include "golden/old_format.h"

#include "base/bounds.h"
#include "base/files.h"
#include "golden/golden.h"
#include "golden/instructions.h"
#include "golden/outputs.h"

static const Difference *difference_of(const CaseResult *result, OutputKind kind) {
    for (guint i = 0; i < result->differences->len; i++) {
        const Difference *difference = result->differences->pdata[i];
        if (g_str_equal(difference->kind, output_names[kind]))
            return difference;
    }
    return NULL;
}

static Finding *finding_of(const Build *build, const Difference *difference) {
    for (guint i = build->findings->len; i-- > 0;) {
        Finding *finding = build->findings->pdata[i];
        if (g_strcmp0(finding->file, difference->path) == 0)
            return finding;
    }
    g_assert_not_reached();
}

static bool has_old_instructions(const Case *test, Build *build, const Difference *difference,
                                 OutputKind kind) {
    g_autofree char *path = case_golden_path(test, kind);
    g_autofree char *stored = file_read_text(path, MAX_ARTIFACT_BYTES, "a golden", NULL);
    if (!stored)
        return false;
    g_autofree char *old = golden_clean(stored);
    const char *fresh = build_output(build, kind);
    g_autofree char *change = instructions_first_change(
        old, fresh ? fresh : "", kind == OUTPUT_CODE ? build->program : NULL);
    if (change)
        finding_append(finding_of(build, difference),
                       "by more than its old format, first here:\n%s", change);
    return !change;
}

// The best witness of the instructions decides. `lines` has their mnemonics, but its text has
// changed too, so only an equal one proves anything.
static bool is_unchanged(const Case *test, Build *build, const CaseResult *result) {
    static const OutputKind witnesses[] = {OUTPUT_CODE, OUTPUT_IR, OUTPUT_LINES, OUTPUT_LOG};
    for (size_t i = 0; i < G_N_ELEMENTS(witnesses); i++) {
        const OutputKind kind = witnesses[i];
        const Difference *difference = difference_of(result, kind);
        if (!(build->settings.goldens & output_bit(kind)))
            continue;
        if (!difference || difference->only_findings)
            return true;
        return (kind == OUTPUT_CODE || kind == OUTPUT_IR) &&
               has_old_instructions(test, build, difference, kind);
    }
    for (guint i = 0; i < result->differences->len; i++)
        if (!((const Difference *)result->differences->pdata[i])->diff)
            return false;
    return true;
}

void old_format_judge(const Case *test, Build *build, CaseResult *result) {
    if (!is_unchanged(test, build, result))
        return;
    g_clear_pointer(&result->moved, json_decref);
    for (guint i = 0; i < result->differences->len; i++) {
        Difference *difference = result->differences->pdata[i];
        Finding *finding = finding_of(build, difference);
        difference->only_format = true;
        g_free(finding->message);
        finding->message = g_strdup_printf(
            "the %s golden needs `karat migrate`: the case has its old instructions, in goldens of "
            "an earlier format",
            difference->kind);
    }
}
