#include "check/verdict.h"

#include "base/files.h"
#include "base/text.h"

void verdict_weigh_rules(const Settings *settings, GPtrArray *findings) {
    for (guint i = findings->len; i-- > 0;) {
        Finding *finding = findings->pdata[i];
        if (settings->allowed & check_bit(finding->check))
            g_ptr_array_remove_index(findings, i);
        else if (settings->denied & check_bit(finding->check))
            finding->severity = SEVERITY_ERROR;
    }
}

static bool is_that_failure(const KnownBug *bug, const Finding *finding, const char *text) {
    if (finding->check != bug->check || finding->known ||
        (finding->severity != SEVERITY_ERROR && check_kind(bug->check) != WARNING_RULE))
        return false;
    if (bug->kind)
        return finding->file && g_str_equal(path_extension(finding->file), bug->kind);
    return !text || g_strstr_len(finding->message, (gssize)strcspn(finding->message, "\n"), text);
}

static bool excuse(const KnownBug *bug, const char *text, GPtrArray *findings) {
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (is_that_failure(bug, finding, text)) {
            finding->severity = SEVERITY_ERROR;
            finding->known = true;
            return true;
        }
    }
    return false;
}

static void apply_known_bug(const Directive *directive, uint64_t ran, GPtrArray *findings) {
    const KnownBug *bug = &directive->value.known_bug;
    // An expectation's failure quotes its text, and "x * x" is also a part of "x * x + 1".
    g_autofree char *quoted = bug->text ? g_strdup_printf("\"%s\"", bug->text) : NULL;
    if ((quoted && excuse(bug, quoted, findings)) || excuse(bug, bug->text, findings) ||
        !(ran & check_bit(bug->check)))
        return;
    const char *which = bug->kind ? bug->kind : quoted;
    findings_add(findings, CHECK_KNOWN_BUG, directive->origin.file, directive->origin.line,
                 "'%s%s%s' is marked as a known bug, and it passes: remove the directive, or "
                 "scope it to the cases that still fail",
                 check_names[bug->check], which ? " " : "", which ? which : "");
}

// Those that name their failure go first, so that no other takes it.
void verdict_apply_known_bugs(const Settings *settings, uint64_t ran, GPtrArray *findings) {
    for (int named = 1; named >= 0; named--) {
        for (guint i = 0; i < settings->known_bugs->len; i++) {
            const Directive *directive = settings->known_bugs->pdata[i];
            const KnownBug *bug = &directive->value.known_bug;
            if ((bug->text || bug->kind) == named)
                apply_known_bug(directive, ran, findings);
        }
    }
}

CaseResult *verdict_begin(const Case *test) {
    CaseResult *result = case_result_new(test->id, test->fixture->name);
    result->key = g_strdup(test->key);
    result->target = g_strconcat(test->axes.target->name, "-", test->axes.arch, NULL);
    return result;
}

void verdict_conclude(CaseResult *result, const GPtrArray *findings, const char *root) {
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const bool absolute = finding->file && g_path_is_absolute(finding->file);
        g_autofree char *file =
            absolute ? path_relative(finding->file, root) : g_strdup(finding->file);
        g_autofree char *message = path_strip_folder(finding->message, root);
        Finding *copy =
            findings_add(result->findings, finding->check, file, finding->line, "%s", message);
        copy->severity = finding->severity;
        copy->known = finding->known;
        if (finding->known)
            result->status = STATUS_KNOWN_BUG;
    }
    if (findings_fail(result->findings))
        result->status = STATUS_FAIL;
}

bool verdict_is_acceptable(const CaseResult *result) {
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        const bool of_golden = finding->check == CHECK_GOLDEN ||
                               finding->check == CHECK_MISSING_GOLDEN ||
                               finding->check == CHECK_STALE_GOLDEN;
        if (finding->severity == SEVERITY_ERROR && !finding->known && !of_golden)
            return false;
    }
    return result->status == STATUS_FAIL;
}
