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

void verdict_apply_known_bugs(const Settings *settings, uint64_t ran, GPtrArray *findings) {
    const GPtrArray *directives = settings->known_bugs;
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        const Check check = directive->value.known_bug.check;
        bool seen = false;
        for (guint j = 0; j < findings->len; j++) {
            Finding *finding = findings->pdata[j];
            if (finding->check == check &&
                (finding->severity == SEVERITY_ERROR || check_kind(check) == WARNING_RULE)) {
                finding->severity = SEVERITY_ERROR;
                finding->known = seen = true;
            }
        }
        if (!seen && ran & check_bit(check))
            findings_add(findings, CHECK_KNOWN_BUG, directive->origin.file, directive->origin.line,
                         "'%s' is marked as a known bug, and it passes: remove the directive, or "
                         "scope it to the cases that still fail",
                         check_names[check]);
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
